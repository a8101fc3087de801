// acc-gcc, acc-g++ and acc-gfortran: one program, whose file name says which
// compiler it wraps.

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "runtime/base/status.h"
#include "runtime/base/version.h"
#include "tools/wrappers/command_line.h"
#include "tools/wrappers/compile.h"
#include "tools/wrappers/driver.h"

namespace libacc {
namespace {

using Path = std::filesystem::path;

struct Wrapper {
  const char* compiler;
  const char* setting;
  Language language;
};

constexpr Wrapper kWrappers[] = {{"gcc", "LIBACC_CC", Language::kC},
                                 {"g++", "LIBACC_CXX", Language::kCxx},
                                 {"gfortran", "LIBACC_FC", Language::kFortran}};

constexpr char kHelp[] = R"(Usage: acc-$0 [OPTION]... FILE...

Runs $0 with the flags that build an OpenACC program on libacc, and makes each
`update` of a multi-dimensional, strided or component section move exactly the
elements that it names.

  --acc-no-lowering  leave `update` directives to the compiler
  --acc-show         print the compiler's command and run nothing
  --help             print this text
  --version          print the compiler's version, then libacc's

Every other option goes to the compiler.

$1 names the compiler (default: $0).
LIBACC_PREFIX names the folder that holds libacc's include/ and lib/ (default:
the one above this program's).
)";

std::string Setting(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

// GCC refuses options for a target that it was not configured with.
bool OffloadsToNvptx(const std::string& compiler) {
  const absl::StatusOr<Outcome> outcome = Run({compiler, "-v"});
  if (!outcome.ok()) return false;
  const std::string& text = outcome->errors;
  const size_t list = text.find("OFFLOAD_TARGET_NAMES=");
  return text.find("nvptx-none", list) < text.find('\n', list);
}

// -wrapper splits its value at commas, so such a path goes by a descriptor.
std::string PathForGcc(const std::string& self) {
  if (self.find(',') == std::string::npos) return self;
  return absl::StrCat("/proc/self/fd/", open(self.c_str(), O_PATH));
}

absl::StatusOr<int> Print(const std::string& text) {
  RETURN_IF_ERROR(WriteFile("-", text));
  return EXIT_SUCCESS;
}

absl::StatusOr<int> Drive(const Wrapper& wrapper, const Path& self,
                          Words command) {
  const std::string compiler = Setting(wrapper.setting, wrapper.compiler);
  command.front() = compiler;
  const bool show = std::erase(command, "--acc-show") > 0;
  const bool lower = std::erase(command, "--acc-no-lowering") == 0;
  const CommandLine parsed(command, CommandLine::Program::kDriver);
  if (parsed.Has({"--help"})) {
    return Print(absl::Substitute(kHelp, wrapper.compiler, wrapper.setting));
  }
  if (parsed.Has({"--version"})) {
    // Build systems recognise the compiler by the first line.
    ASSIGN_OR_RETURN(Outcome outcome, Run({compiler, "--version"}));
    absl::StrAppend(&outcome.output, "acc-", wrapper.compiler, " (libacc) ",
                    kVersion, "\n");
    return outcome.Replay();
  }
  if (const auto* unknown = parsed.Last({"--acc-*"})) {
    return absl::InvalidArgumentError(
        absl::StrCat("unknown option ", unknown->word,
                     ", or in a response file; see --help"));
  }
  if (lower && parsed.Has({"-wrapper"})) {
    return absl::InvalidArgumentError(
        "lowering needs GCC's -wrapper for itself: add --acc-no-lowering. (Or "
        "does " +
        std::string(wrapper.setting) + " name a wrapper?)");
  }
  const Words words = AddFlags(
      command,
      {.language = wrapper.language,
       .prefix = Setting("LIBACC_PREFIX", self.parent_path().parent_path()),
       .lowering_program = lower ? PathForGcc(self) : "",
       .offloads_to_nvptx = Links(command) && OffloadsToNvptx(compiler)});
  if (show) return Print(ForShell(words) + "\n");
  return Become(words);
}

absl::StatusOr<int> Main(const Words& words) {
  if (words.size() > 2 && words[1] == kStepFlag) {
    return RunStep({words.begin() + 2, words.end()});
  }
  std::error_code error;
  const Path self = std::filesystem::read_symlink("/proc/self/exe", error);
  for (const Wrapper& wrapper : kWrappers) {
    if (self.filename() == absl::StrCat("acc-", wrapper.compiler)) {
      return Drive(wrapper, self, words);
    }
  }
  return absl::InvalidArgumentError(
      "this program's file must be named acc-gcc, acc-g++ or acc-gfortran; "
      "for another name, make a symbolic link");
}

}  // namespace
}  // namespace libacc

int main(int argc, char** argv) {
  const absl::StatusOr<int> exit_code = libacc::Main({argv, argv + argc});
  if (exit_code.ok()) return *exit_code;
  const std::string message(exit_code.status().message());
  // A fault in the source starts with its position, where editors look for it.
  if (absl::IsFailedPrecondition(exit_code.status())) {
    std::fprintf(stderr, "%s\n", message.c_str());
  } else {
    std::fprintf(stderr, "%s: error: %s\n", program_invocation_short_name,
                 message.c_str());
  }
  return EXIT_FAILURE;
}
