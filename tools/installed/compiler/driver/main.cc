// acc-gcc, acc-g++ and acc-gfortran: one program, whose file name says which
// compiler it wraps. driver.h, step.h and offload_link.h tell its three roles.

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "runtime/base/status.h"
#include "runtime/base/version.h"
#include "tools/installed/compiler/driver/command_line.h"
#include "tools/installed/compiler/driver/driver.h"
#include "tools/installed/compiler/driver/nvidia_flags.h"
#include "tools/installed/compiler/driver/offload_link.h"
#include "tools/installed/compiler/driver/plugin.h"
#include "tools/installed/compiler/driver/step.h"

namespace libacc::driver {
namespace {

using Path = std::filesystem::path;
using source::Language;

struct Wrapper {
  const char* compiler;
  const char* setting;
  Language language;
};

constexpr Wrapper kWrappers[] = {{"gcc", "LIBACC_CC", Language::kC},
                                 {"g++", "LIBACC_CXX", Language::kCxx},
                                 {"gfortran", "LIBACC_FC", Language::kFortran}};

constexpr char kHelp[] = R"(Usage: acc-$0 [OPTION]... FILE...

Runs $0 with the flags and the plugin that build an OpenACC program on libacc.

  --acc-report         tell what becomes of each construct (or -Minfo=accel)
  --acc-do-concurrent  offload `do concurrent` loops (or -stdpar=gpu)
  --acc-no-lowering    leave every directive to the compiler, with no plugin
  --acc-show           print the compiler's command and run nothing
  --acc-build-id       print the name of the compiler's folder of plugins
  --help               print this text
  --version            print the compiler's version, then libacc's

The options of NVIDIA's compilers are translated. Every other option goes to the
compiler.

$1 is the compiler's command (default: $0).
LIBACC_PREFIX names the folder that holds libacc's include/ and lib/ (default:
the one above this program's).
)";

// The setting may have several words, as in "ccache gcc", or be a path with a
// blank.
Words CompilerOf(const Wrapper& wrapper) {
  const std::string command = Setting(wrapper.setting, wrapper.compiler);
  const Words words = SplitResponseFile(command);
  return words.empty() || access(command.c_str(), X_OK) == 0 ? Words{command}
                                                             : words;
}

absl::StatusOr<Outcome> Ask(Words compiler, const char* option) {
  compiler.emplace_back(option);
  return Run(compiler);
}

// GCC refuses options for a target that it was not configured with.
bool OffloadsToNvptx(const Words& compiler) {
  const absl::StatusOr<Outcome> outcome = Ask(compiler, "-v");
  if (!outcome.ok()) return false;
  const std::string& text = outcome->errors;
  const size_t list = text.find("OFFLOAD_TARGET_NAMES=");
  return text.find("nvptx-none", list) < text.find('\n', list);
}

// The value of -wrapper. It takes the step's flags out of `command`.
std::string TakeStep(std::string self, Words& command) {
  // GCC splits the value at commas, so such a path goes by a descriptor.
  if (self.find(',') != std::string::npos) {
    self = absl::StrCat("/proc/self/fd/", open(self.c_str(), O_PATH));
  }
  std::string step = absl::StrCat(self, ",", kStepFlag);
  for (const char* flag : {kReportFlag, kConcurrentFlag}) {
    if (std::erase(command, flag) > 0) absl::StrAppend(&step, ",", flag);
  }
  return std::erase(command, "--acc-no-lowering") == 0 ? step : "";
}

absl::StatusOr<int> Print(const std::string& text) {
  RETURN_IF_ERROR(WriteFile("-", text));
  return EXIT_SUCCESS;
}

// Build systems recognise the compiler by the first line.
absl::StatusOr<int> PrintVersion(const Wrapper& wrapper) {
  ASSIGN_OR_RETURN(Outcome outcome, Ask(CompilerOf(wrapper), "--version"));
  absl::StrAppend(&outcome.output, "acc-", wrapper.compiler, " (libacc) ",
                  kVersion, "\n");
  return outcome.Replay();
}

absl::Status CheckOptions(const CommandLine& command, const Wrapper& wrapper,
                          bool has_step) {
  if (const auto* unknown = command.Last({"--acc-*"})) {
    return absl::InvalidArgumentError(
        absl::StrCat("unknown option ", unknown->word,
                     ", or in a response file; see --help"));
  }
  if (command.Has({"-static", "-static-pie"}) && Links(command.ToWords())) {
    return absl::InvalidArgumentError(
        "libacc is a shared library, so link without -static; "
        "-static-libgfortran and -static-libstdc++ work");
  }
  // pkg-config's and CMake's flags have libacc's own, which does as well.
  const auto* other = command.Last({"-wrapper"});
  if (has_step && other != nullptr &&
      (other->value.value_or("").find(kStepFlag) == std::string::npos)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "acc-", wrapper.compiler,
        " needs GCC's -wrapper for itself: add --acc-no-lowering"));
  }
  return absl::OkStatus();
}

absl::StatusOr<int> Drive(const Wrapper& wrapper, const Path& self,
                          const std::string& prefix, const Words& words) {
  const Words compiler = CompilerOf(wrapper);
  if (Path(compiler.back()).filename() == self.filename()) {
    return absl::InvalidArgumentError(
        absl::StrCat(wrapper.setting, " must name GCC, and not this wrapper"));
  }
  ASSIGN_OR_RETURN(Words command,
                   TranslateNvidiaFlags(words, wrapper.language));
  const bool shows = std::erase(command, "--acc-show") > 0;
  const std::string step = TakeStep(self, command);
  const CommandLine parsed(command, CommandLine::Program::kDriver);
  if (parsed.Has({"--help"})) {
    return Print(absl::Substitute(kHelp, wrapper.compiler, wrapper.setting));
  }
  if (parsed.Has({"--version"})) return PrintVersion(wrapper);
  if (parsed.Has({"--acc-build-id"})) {
    ASSIGN_OR_RETURN(const std::string build_id, BuildIdOf(compiler));
    return Print(build_id + "\n");
  }
  RETURN_IF_ERROR(CheckOptions(parsed, wrapper, !step.empty()));

  // The step that is asked for here replaces any that the user gives.
  if (!step.empty() && parsed.Has({"-wrapper"})) {
    command = parsed.Without({"-wrapper"}).ToWords();
  }
  command = AddFlags(command, {.language = wrapper.language,
                               .prefix = prefix,
                               .step = step,
                               .offloads_to_nvptx = Links(command) &&
                                                    OffloadsToNvptx(compiler)});
  command.erase(command.begin());
  command.insert(command.begin(), compiler.begin(), compiler.end());
  if (shows) return Print(ForShell(command) + "\n");
  return Become(command);
}

absl::StatusOr<int> Main(const Words& words) {
  if (Path(words.front()).filename() == "mkoffload") {
    return StandInForMkoffload(words);
  }
  std::error_code error;
  const Path self = std::filesystem::read_symlink("/proc/self/exe", error);
  const std::string prefix =
      Setting("LIBACC_PREFIX", self.parent_path().parent_path());
  if (words.size() > 1 && words[1] == kStepFlag) {
    return RunStep({words.begin() + 2, words.end()}, prefix);
  }
  for (const Wrapper& wrapper : kWrappers) {
    if (self.filename() == absl::StrCat("acc-", wrapper.compiler)) {
      return Drive(wrapper, self, prefix, words);
    }
  }
  return absl::InvalidArgumentError(
      "this program's file must be named acc-gcc, acc-g++ or acc-gfortran; "
      "for another name, make a symbolic link");
}

}  // namespace
}  // namespace libacc::driver

int main(int argc, char** argv) {
  const absl::StatusOr<int> exit_code =
      libacc::driver::Main({argv, argv + argc});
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
