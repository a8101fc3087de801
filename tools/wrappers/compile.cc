#include "tools/wrappers/compile.h"

#include <filesystem>
#include <utility>

#include "runtime/base/status.h"
#include "tools/wrappers/c_source.h"
#include "tools/wrappers/command_line.h"
#include "tools/wrappers/compile_fortran.h"

namespace libacc {
namespace {

absl::StatusOr<int> CompileC(const CommandLine& command, Language language,
                             Input input) {
  // This run also writes the dependency file, if one is wanted.
  ASSIGN_OR_RETURN(
      Outcome preprocessed,
      Run(command.Without({"-o", "--output-pch*", "-P", "-C", "-CC"})
              .ToWords({"-E"})));
  const std::string text = std::exchange(preprocessed.output, "");
  std::optional<std::string> lowered;
  if (preprocessed.exit_code == 0) {
    ASSIGN_OR_RETURN(lowered, LowerCSource(text, language));
  }
  if (!lowered && input == Input::kFile) return Become(command.ToWords());

  if (const int exit_code = preprocessed.Replay()) return exit_code;
  return Become(
      command
          .Without({"-M*", "-finput-charset=*", "-fdirectives-only"})
          // For a precompiled header, GCC refuses the name "-".
          .WithInput("/proc/self/fd/0")
          // Comments and macros, now gone, are what silences these warnings.
          .ToWords({}, {"-fpreprocessed", "-Wno-implicit-fallthrough",
                        "-Wno-tautological-compare"}),
      lowered ? *lowered : text);
}

std::optional<Language> LanguageOf(const std::filesystem::path& program) {
  if (program.filename() == "cc1") return Language::kC;
  if (program.filename() == "cc1plus") return Language::kCxx;
  if (program.filename() == "f951") return Language::kFortran;
  return std::nullopt;
}

}  // namespace

absl::StatusOr<int> RunStep(const Words& words) {
  const std::optional<Language> language = LanguageOf(words.front());
  if (!language) return Become(words);
  const CommandLine command(words, CommandLine::Program::kCompilerProper);
  const auto* openacc = command.Last({"-fopenacc", "-fno-openacc"});
  // What -E writes is lowered when it is compiled.
  if (openacc == nullptr || openacc->word != "-fopenacc" ||
      command.Has({"-E", "--help*"}) || command.inputs().empty()) {
    return Become(words);
  }
  const std::string path = command.inputs().front();
  std::error_code missing;
  const Input input = path == "-" || std::filesystem::is_other(path, missing)
                          ? Input::kStream
                          : Input::kFile;
  if (missing) return Become(words);
  return language == Language::kFortran ? CompileFortran(command, input)
                                        : CompileC(command, *language, input);
}

}  // namespace libacc
