// f951 compiles the source pass's output from a file in memory.

#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "runtime/base/status.h"
#include "tools/installed/compiler/driver/step.h"
#include "tools/installed/compiler/source/fortran_source.h"

namespace libacc::driver {
namespace {

using Path = std::filesystem::path;

// Whether the last of the options is none that starts with -fno-.
bool IsOn(const CommandLine& command, CommandLine::Names options) {
  const auto* last = command.Last(options);
  return last != nullptr && !last->word.starts_with("-fno-");
}

source::SourceForm FormOf(const CommandLine& command, const Path& source) {
  const std::string suffix = absl::AsciiStrToLower(source.extension().string());
  const auto* chosen = command.Last({"-ffixed-form", "-ffree-form"});
  const auto* d_lines = command.Last({"-fd-lines-as-*"});
  source::SourceForm form = {
      .fixed = chosen != nullptr ? chosen->word == "-ffixed-form"
                                 : source::IsOneOf(suffix, ".f .for .ftn .fpp"),
      .openmp = IsOn(command, {"-fopenmp", "-fno-openmp"}) ||
                IsOn(command, {"-fopenmp-simd", "-fno-openmp-simd"}),
      .d_lines_are_code = d_lines != nullptr && d_lines->word.ends_with("code"),
      .continued_includes = IsOn(
          command, {"-fdec", "-fno-dec", "-fdec-include", "-fno-dec-include"})};
  constexpr size_t kFixedLength = 72;
  constexpr size_t kShortestLength = 7;
  if (form.fixed) form.line_length = kFixedLength;
  for (const std::string& length : command.ValuesOf(
           form.fixed ? "-ffixed-line-length-" : "-ffree-line-length-")) {
    // "none", or a length that gfortran will refuse.
    if (!absl::SimpleAtoi(length, &form.line_length) ||
        form.line_length < kShortestLength) {
      form.line_length = 0;
    }
  }
  return form;
}

// With -fpreprocessed, gfortran takes the source's name from its first line.
std::string NameOf(const CommandLine& command, std::string_view text) {
  const auto marker = source::ParseLineMarker(source::TakeLine(text));
  if (marker && command.Has({"-fpreprocessed"})) return marker->file;
  const std::string path = command.inputs().front();
  return path == "-" ? "<stdin>" : path;
}

std::optional<source::SourceFile> FindInclude(const CommandLine& command,
                                              const Path& source,
                                              const std::string& name) {
  Words folders = {source.parent_path()};
  Append(folders, command.ValuesOf("-I"));
  Append(folders, command.ValuesOf("-J"));
  for (const std::string& folder : folders) {
    const Path path = Path(folder) / name;
    if (std::error_code error; !is_regular_file(path, error)) continue;
    if (auto text = ReadFile(path); text.ok()) return {{path, *text}};
  }
  return std::nullopt;
}

// BLOCK is from Fortran 2008.
bool PredatesBlocks(const CommandLine& command) {
  const auto* standard = command.Last({"-std=*"});
  return standard != nullptr &&
         (standard->word == "-std=f95" || standard->word == "-std=f2003");
}

// NVIDIA's preprocessor takes `  #ifdef`, and gfortran's wants the # in
// column 1. Returns the mended source, if it needs that.
std::optional<std::string> UnindentPreprocessorLines(
    const Compilation& compilation) {
  const CommandLine& command = compilation.command;
  const std::string path = command.inputs().front();
  if (!command.Has({"-cpp=*"}) || compilation.is_stream ||
      FormOf(command, path).fixed) {
    return std::nullopt;
  }
  const std::string text = ReadFile(path).value_or("");
  std::string mended;
  bool has_changed = false;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = source::TakeLine(rest);
    const std::string_view trimmed = source::Trim(line);
    if (trimmed.starts_with('#') && !line.starts_with('#') &&
        source::IsOneOf(
            source::LeadingName(source::Trim(trimmed.substr(1))),
            "if ifdef ifndef elif else endif define undef include")) {
      line = trimmed;
      has_changed = true;
    }
    absl::StrAppend(&mended, line, "\n");
  }
  return has_changed ? std::optional(mended) : std::nullopt;
}

// The source as f951's parser will see it.
absl::StatusOr<Outcome> Preprocess(const CommandLine& command,
                                   const std::optional<std::string>& mended) {
  if (!command.Has({"-cpp=*"})) {
    ASSIGN_OR_RETURN(std::string text, ReadFile(command.inputs().front()));
    return Outcome{.output = std::move(text)};
  }
  Words words = command.Without({"-o", "-M*", "-P"}).ToWords({}, {"-E"});
  if (!mended) return Run(words);
  words.emplace_back("-ffree-form");
  return PreprocessInstead({words, CommandLine::Program::kCompilerProper},
                           *mended);
}

// Where the command wants its dependencies.
std::optional<std::string> RulesFile(const CommandLine& command) {
  if (!command.Has({"-M", "-MM", "-MD", "-MMD"})) return std::nullopt;
  const auto* option = command.Last({"-MF"});
  if (option == nullptr) option = command.Last({"-MD", "-MMD"});
  return option != nullptr ? option->value : "-";
}

std::string ForMake(const std::string& path) {
  return absl::StrReplaceAll(
      path, {{" ", "\\ "}, {"\t", "\\\t"}, {"#", "\\#"}, {"$", "$$"}});
}

// The rewritten source, ready to compile.
struct Body {
  Path name;
  std::string path;
  Words files;  // That it was read from.
  Words options;
};

// f951 writes dependencies only if it preprocesses, and the body has been
// through that. So f951 gets a stub that INCLUDEs the body, and the two names
// are put right in what it writes.
absl::StatusOr<int> CompileWithRules(const Compilation& compilation, Body body,
                                     const std::string& rules_file) {
  const CommandLine& command = compilation.command;
  ASSIGN_OR_RETURN(
      const std::string stub,
      MakeFileInMemory(absl::StrCat("      include '", body.path, "'\n")));
  ASSIGN_OR_RETURN(const std::string rules_path, MakeFileInMemory(""));
  Words first = compilation.first_options;
  first.push_back("-I" + (Path(".") / body.name).parent_path().string());
  Append(body.options,
         {"-MF", rules_path,
          absl::StrCat("-fdebug-prefix-map=", stub, "=", body.name.string())});
  ASSIGN_OR_RETURN(
      const Outcome outcome,
      Run(command.Without({"-fpreprocessed", "-include", "-imacros", "-MF"})
              .WithInput(stub)
              .ToWords(first, body.options)));
  if (const int exit_code = outcome.Replay()) return exit_code;

  std::string prerequisites;
  std::string phony_rules;
  for (const std::string& file : body.files) {
    if (file == body.name) continue;
    absl::StrAppend(&prerequisites, " ", ForMake(file));
    absl::StrAppend(&phony_rules, ForMake(file), ":\n");
  }
  ASSIGN_OR_RETURN(const std::string rules, ReadFile(rules_path));
  RETURN_IF_ERROR(WriteFile(
      rules_file,
      absl::StrReplaceAll(rules, {{stub, ForMake(body.name)},
                                  {Path(stub).filename().string() + ".o",
                                   ForMake(body.name.stem()) + ".o"},
                                  {body.path + ":\n", phony_rules},
                                  {body.path, prerequisites}})));
  return EXIT_SUCCESS;
}

// gfortran would list the interfaces of libacc's module too, and refuse some.
// So a run of its own prints the program's, and its errors are left to the
// next.
absl::StatusOr<int> CompileWithPrototypes(Compilation compilation) {
  ASSIGN_OR_RETURN(Outcome listing,
                   Run(compilation.command.Without({"-o", "-fopenacc", "-M*"})
                           .ToWords(compilation.first_options,
                                    {"-fsyntax-only", "-fmax-errors=0", "-o",
                                     "/dev/null"})));
  std::string own;
  for (std::string_view rest = listing.output; !rest.empty();) {
    const std::string_view line = source::TakeLine(rest);
    std::string_view name =
        line.substr(0, std::min(line.find(" ("), line.find(" /*")));
    name.remove_prefix(name.find_last_of(" *") + 1);
    if (!name.starts_with("acc_") && !name.starts_with("accx_"))
      absl::StrAppend(&own, line, "\n");
  }
  Outcome{.output = own}.Replay();
  compilation.command = compilation.command.Without({"-fc-prototypes"});
  return CompileFortran(compilation);
}

}  // namespace

absl::StatusOr<int> CompileFortran(const Compilation& compilation) {
  const CommandLine& command = compilation.command;
  if (command.Has({"-fc-prototypes"}) && !compilation.is_stream) {
    return CompileWithPrototypes(compilation);
  }
  const std::optional<std::string> mended =
      UnindentPreprocessorLines(compilation);
  ASSIGN_OR_RETURN(Outcome preprocessed, Preprocess(command, mended));
  const std::string text = std::exchange(preprocessed.output, "");
  if (preprocessed.exit_code != 0) return preprocessed.Replay();
  const std::string name = NameOf(command, text);
  const source::FortranOptions options = {FormOf(command, name),
                                          PredatesBlocks(command),
                                          compilation.offloads_do_concurrent};
  ASSIGN_OR_RETURN(
      const source::Rewritten rewritten,
      RewriteFortran({name, text}, options, [&](const std::string& file) {
        return FindInclude(command, name, file);
      }));
  if (!rewritten.text && !mended && !compilation.is_stream) {
    return compilation.Become(command);
  }

  preprocessed.Replay();
  compilation.Warn(rewritten.warnings);
  const std::string heading = source::Position{name}.LineMarker();
  Body body = {
      .name = name,
      .files = rewritten.files,
      .options = {options.form.fixed ? "-ffixed-form" : "-ffree-form"}};
  // With -fpreprocessed, gfortran takes the source's name from the first line,
  // and loses a character of the second unless that is a line marker too.
  ASSIGN_OR_RETURN(
      body.path, MakeFileInMemory(absl::StrCat(heading, heading,
                                               rewritten.text.value_or(text))));
  // A marker's calls would draw these, and gfortran keeps no line quiet.
  Append(body.options, {"-Wno-array-temporaries", "-Wno-conversion-extra",
                        "-Wno-implicit-interface", "-Wno-implicit-procedure"});
  // The plugin knows array temporaries by their calls of malloc and free.
  body.options.emplace_back("-fno-stack-arrays");
  if (rewritten.has_blocks && options.predates_blocks) {
    body.options.emplace_back("-std=f2008");
  }
  if (const std::optional<std::string> rules_file = RulesFile(command)) {
    return CompileWithRules(compilation, std::move(body), *rules_file);
  }
  body.options.emplace_back("-fpreprocessed");
  return compilation.Become(
      command
          .Without({"-cpp=*", "-M*", "-P", "-C", "-CC", "-H", "-dD", "-dI",
                    "-dM", "-dN", "-dU"})
          .WithInput(body.path),
      body.options);
}

}  // namespace libacc::driver
