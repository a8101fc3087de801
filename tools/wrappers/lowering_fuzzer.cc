// Any text is lowered or refused, and lowering moves no later line.

#include <cstdint>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "tools/wrappers/c_source.h"
#include "tools/wrappers/fortran_source.h"

namespace libacc {
namespace {

Position EndOf(std::string_view text, Position position) {
  while (!text.empty()) position.Advance(TakeLine(text));
  return position;
}

void CheckEnd(std::string_view lowered, std::string_view original) {
  const Position actual = EndOf(lowered, {"a"});
  const Position expected = EndOf(original, {"a"});
  if (actual.file != expected.file || actual.line != expected.line) {
    std::abort();
  }
}

void LowerAsC(const std::string& text, Language language) {
  const auto lowered = LowerCSource(text, language);
  if (lowered.ok() && lowered->has_value()) CheckEnd(**lowered, text);
}

void LowerAsFortran(const std::string& text, const SourceForm& form) {
  auto source = FortranSource::Read({"a", text}, form, [](const std::string&) {
    return SourceFile{"b", "!$acc update self(a(::2))\n"};
  });
  if (!source.ok()) return;
  std::string probe;  // It names every guess.
  do {
    CheckEnd(source->Lower().text, text);
    probe = source->Lower(Audience::kProbe).text;
  } while (source->GuessAgain(probe));
}

}  // namespace
}  // namespace libacc

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using libacc::Language;
  const std::string text(data, data + size);
  const std::string marker = "# 1 \"a\"\n\n";
  const std::string c = marker + "#pragma acc update " + text;
  const std::string fortran = marker + "!$acc update " + text;
  libacc::LowerAsC(c, Language::kC);
  libacc::LowerAsC(c, Language::kCxx);
  libacc::LowerAsFortran(fortran, {.openmp = true});
  libacc::LowerAsFortran(fortran, {.fixed = true});
  for (const char* start :
       {"call acc_update_self(", "call acc_attach(", "l = acc_is_present("}) {
    const std::string call = absl::StrCat(marker, "      ", start, text);
    libacc::LowerAsFortran(call, {});
    libacc::LowerAsFortran(call, {.fixed = true});
  }
  return 0;
}
