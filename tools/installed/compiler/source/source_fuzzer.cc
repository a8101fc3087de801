// Any text is rewritten or refused, and rewriting moves no later line. Bytes
// above 127 stand for words, so that the fuzzer soon writes directives.

#include <cstdint>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tools/installed/compiler/source/c_source.h"
#include "tools/installed/compiler/source/fortran_source.h"

namespace libacc::source {
namespace {

constexpr std::string_view kWords =
    "\n#pragma acc |\n!$acc |\n!$acc end |parallel |kernels |serial |loop |"
    "data |host_data |enter |exit |update |wait|init |set |declare |routine|"
    "atomic |cache(|copy(|create(zero:|self(|private(|reduction(+:|if(|async|"
    "gang|vector|seq |auto |collapse(force:|tile(|num_gangs(|device_type(|"
    "nvidia|devnum:|queues:|bind(|link(|a[0:n]|a(1:n,:)|/b/|\nfor(i=0;;)|"
    "\nvoid f(){|template<|namespace |struct |auto f=[]|\n      do i=1,2|"
    "\n      do concurrent(i=1:2|local_init(|\n      end do|\n      end|"
    "\n      module m|\n      contains|\n      pure subroutine f|"
    "\n      interface|\n      common /b/|\n      real,parameter::|"
    "\n      call acc_copyin(|\n      x=acc_is_present(|\n      include 'b'";

std::string Expand(std::span<const uint8_t> bytes) {
  static const auto& words =
      *new std::vector<std::string>(absl::StrSplit(kWords, '|'));
  std::string text;
  for (const uint8_t byte : bytes) {
    if (byte < 128) {
      text += static_cast<char>(byte);
    } else {
      text += words[(byte - 128) % words.size()];
    }
  }
  return text;
}

// Of the line that says `last_line`.
Position PositionOfLastLine(std::string_view text) {
  Position position = {"a"};
  Position last;
  while (!text.empty()) {
    const std::string_view line = TakeLine(text);
    if (line == "! last_line") last = position;
    position.Advance(line);
  }
  return last;
}

void Check(const absl::StatusOr<Rewritten>& rewritten, std::string_view text) {
  if (rewritten.ok() && rewritten->text &&
      PositionOfLastLine(*rewritten->text) != PositionOfLastLine(text)) {
    std::abort();
  }
}

void RewriteInEachLanguage(const std::string& body) {
  const std::string text = absl::StrCat("# 1 \"a\"\n", body, "\n! last_line\n");
  Check(RewriteC(text, Language::kC), text);
  Check(RewriteC(text, Language::kCxx), text);
  const auto find_include = [](const std::string&) {
    return SourceFile{"b", "!$acc update self(a(::2))\n"};
  };
  Check(
      RewriteFortran({"a", text},
                     {.form = {.openmp = true}, .offloads_do_concurrent = true},
                     find_include),
      text);
  Check(RewriteFortran({"a", text},
                       {.form = {.fixed = true, .line_length = 72},
                        .predates_blocks = true},
                       find_include),
        text);
}

}  // namespace
}  // namespace libacc::source

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  libacc::source::RewriteInEachLanguage(libacc::source::Expand({data, size}));
  return 0;
}
