// Directives may come from headers and macros, so the source pass reads the
// preprocessor's output, and the compiler then reads the source pass's.

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "runtime/base/status.h"
#include "tools/installed/compiler/driver/step.h"
#include "tools/installed/compiler/driver/target_macros.h"
#include "tools/installed/compiler/source/c_source.h"
#include "tools/installed/compiler/source/position.h"

namespace libacc::driver {
namespace {

bool IsPreprocessed(const CommandLine& command) {
  return command.Has({"-fpreprocessed"}) && !command.Has({"-fdirectives-only"});
}

// False only if no directive can arise from the source.
bool MayHaveDirectives(const CommandLine& command) {
  const auto mentions_pragma = [](const std::string& text) {
    return absl::StrContains(text, "ragma");
  };
  const absl::StatusOr<std::string> text = ReadFile(command.inputs().front());
  return !text.ok() || mentions_pragma(*text) ||
         absl::StrContains(*text, "include") ||
         absl::StrContains(*text, "import") ||
         command.Has({"-include*", "-imacros*"}) ||
         std::ranges::any_of(command.ValuesOf("-D"), mentions_pragma);
}

// The run also writes the dependency file, if one is wanted.
absl::StatusOr<Outcome> Preprocess(const Compilation& compilation) {
  const CommandLine& command = compilation.command;
  if (IsPreprocessed(command)) {
    const std::string path = command.inputs().front();
    ASSIGN_OR_RETURN(std::string text, ReadFile(path));
    if (std::string_view rest = text;
        !source::ParseLineMarker(source::TakeLine(rest))) {
      text.insert(0, source::Position{path}.LineMarker());
    }
    return Outcome{.output = std::move(text)};
  }
  CommandLine preprocessor = command.Without(
      {"-o", "--output-pch*", "-P", "-C", "-CC", "-dM", "-dN", "-dI", "-dU",
       "-fpch-preprocess", "-ftime-report*", "-fmem-report"});
  // Beside -fpreprocessed, this option asks for macros to be expanded.
  if (!command.Has({"-fpreprocessed"})) {
    preprocessor = preprocessor.Without({"-fdirectives-only"});
  }
  preprocessor = {preprocessor.ToWords({"-E"}),
                  CommandLine::Program::kCompilerProper};
  ASSIGN_OR_RETURN(Outcome outcome, Run(preprocessor.ToWords()));
  if (compilation.language != source::Language::kC || compilation.is_stream) {
    return outcome;
  }
  ASSIGN_OR_RETURN(const std::optional<std::string> text,
                   DefineTargetMacros(preprocessor, outcome.output));
  if (!text) return outcome;
  return PreprocessInstead(preprocessor, *text);
}

// GCC keeps these quiet at a comment or inside a macro, and both are gone.
Words OptionsForPreprocessedText(source::Language language) {
  Words options = {"-fpreprocessed",           "-Wno-address",
                   "-Wno-duplicated-branches", "-Wno-implicit-fallthrough",
                   "-Wno-logical-op",          "-Wno-tautological-compare",
                   "-Wno-type-limits",         "-Wno-unused-macros"};
  if (language == source::Language::kC) {
    options.emplace_back("-Wno-duplicate-decl-specifier");
  }
  return options;
}

}  // namespace

absl::StatusOr<int> CompileC(const Compilation& compilation) {
  const CommandLine& command = compilation.command;
  if (!compilation.is_stream && !MayHaveDirectives(command)) {
    return compilation.Become(command);
  }
  ASSIGN_OR_RETURN(Outcome preprocessed, Preprocess(compilation));
  const std::string text = std::exchange(preprocessed.output, "");
  if (preprocessed.exit_code != 0) {
    // The compiler reports the fault, or finds a header that is only
    // precompiled.
    if (!compilation.is_stream) return compilation.Become(command);
    return preprocessed.Replay();
  }
  ASSIGN_OR_RETURN(source::Rewritten rewritten,
                   source::RewriteC(text, compilation.language));
  compilation.Warn(rewritten.warnings);
  if (!rewritten.text && !compilation.is_stream) {
    return compilation.Become(command);
  }

  preprocessed.Replay();
  if (rewritten.text && command.Has({"-fexec-charset=*"})) {
    rewritten.text = source::EscapeMarkers(*rewritten.text);
  }
  ASSIGN_OR_RETURN(const std::string path,
                   MakeFileInMemory(rewritten.text ? *rewritten.text : text));
  return compilation.Become(
      command.Without({"-M*", "-H", "-finput-charset=*", "-fdirectives-only"})
          .WithInput(path),
      OptionsForPreprocessedText(compilation.language));
}

}  // namespace libacc::driver
