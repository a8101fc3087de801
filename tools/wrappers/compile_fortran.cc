#include "tools/wrappers/compile_fortran.h"

#include <unistd.h>

#include <filesystem>
#include <functional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "runtime/base/status.h"
#include "tools/wrappers/fortran_source.h"

namespace libacc {
namespace {

using Path = std::filesystem::path;

SourceForm FormOf(const CommandLine& command, const Path& source) {
  SourceForm form{.openmp = command.Has({"-fopenmp", "-fopenmp-simd"})};
  const std::string suffix = absl::AsciiStrToLower(source.extension().string());
  const auto* chosen = command.Last({"-ffixed-form", "-ffree-form"});
  form.fixed = chosen != nullptr ? chosen->word == "-ffixed-form"
                                 : suffix == ".f" || suffix == ".for" ||
                                       suffix == ".ftn" || suffix == ".fpp";
  for (const std::string& length : command.ValuesOf("-ffixed-line-length-")) {
    // "none", or a length that gfortran will refuse.
    if (!absl::SimpleAtoi(length, &form.fixed_line_length) ||
        form.fixed_line_length < 7) {
      form.fixed_line_length = 0;
    }
  }
  return form;
}

// With -fpreprocessed, gfortran takes the source's name from its first line.
std::string NameOf(const CommandLine& command, std::string_view text) {
  const std::optional<Position> marker = ParseMarker(TakeLine(text));
  if (marker && command.Has({"-fpreprocessed"})) return marker->file;
  const std::string path = command.inputs().front();
  return path == "-" ? "<stdin>" : path;
}

std::optional<SourceFile> FindInclude(const CommandLine& command,
                                      const Path& source,
                                      const std::string& name) {
  Words folders = {source.parent_path()};
  for (const char* option : {"-I", "-J"}) {
    const Words more = command.ValuesOf(option);
    folders.insert(folders.end(), more.begin(), more.end());
  }
  for (const std::string& folder : folders) {
    const Path path = Path(folder) / name;
    if (std::error_code error; !is_regular_file(path, error)) continue;
    if (auto text = ReadFile(path); text.ok()) return SourceFile{path, *text};
  }
  return std::nullopt;
}

// Since its messages are captured, f951 can't see the terminal for itself.
Words ColourOption() {
  const char* terminal = std::getenv("TERM");
  if (!isatty(STDERR_FILENO) || terminal == nullptr ||
      std::string_view(terminal) == "dumb") {
    return {};
  }
  return {"-fdiagnostics-color=always"};
}

std::string ForMake(const std::string& path) {
  return absl::StrReplaceAll(
      path, {{" ", "\\ "}, {"\t", "\\\t"}, {"#", "\\#"}, {"$", "$$"}});
}

// BLOCK is from Fortran 2008.
bool LacksBlocks(const CommandLine& command) {
  const auto* standard = command.Last({"-std=*"});
  return standard != nullptr &&
         (standard->word == "-std=f95" || standard->word == "-std=f2003");
}

// Compiles text in the place of the source file.
//
// f951 writes dependencies only while it preprocesses, and the text has been
// through that. So f951 is given a stub, with the source's base name, that only
// INCLUDEs the text; and the two names are put right in what it writes.
class StandIn {
 public:
  StandIn(const CommandLine& command, Input input, std::string source,
          const SourceForm& form, std::string preprocessor_warnings,
          const Path& folder)
      : command_(command),
        input_(input),
        form_(form),
        preprocessor_warnings_(std::move(preprocessor_warnings)),
        source_(std::move(source)),
        stub_(folder / Path(source_).filename()),
        body_(folder / "libacc-lowered.inc"),
        rules_(folder / "libacc-lowered.d") {}

  // Tries translations until one compiles. The options `first` lead the others.
  absl::StatusOr<Outcome> Compile(FortranSource source, const Words& first) {
    ASSIGN_OR_RETURN(Outcome outcome, CompileProgram(source, first));
    if (outcome.exit_code == 0) return outcome;
    bool has_changed = false;
    while (true) {
      ASSIGN_OR_RETURN(const Outcome probe, Probe(source, first));
      if (!source.GuessAgain(probe.errors)) break;
      has_changed = true;
    }
    return has_changed ? CompileProgram(source, first) : outcome;
  }

 private:
  absl::StatusOr<Outcome> CompileProgram(const FortranSource& source,
                                         const Words& first) {
    const FortranSource::Lowered lowered = source.Lower();
    if (!lowered.differs && input_ == Input::kFile) {
      return Run(command_.ToWords(first));
    }
    ASSIGN_OR_RETURN(Outcome outcome, CompileText(lowered, first, {}));
    // gfortran 15 and later warn even of a section of an assumed-size array.
    if (lowered.differs &&
        absl::StrContains(outcome.errors, "to an assumed-rank dummy")) {
      ASSIGN_OR_RETURN(outcome,
                       CompileText(lowered, first, {"-Wno-surprising"}));
    }
    outcome.errors.insert(0, preprocessor_warnings_);
    if (outcome.exit_code != 0) return outcome;
    if (const std::optional<std::string> rules_file = RulesFile()) {
      RETURN_IF_ERROR(CopyRules(*rules_file, source.files()));
    }
    outcome.errors += lowered.warnings;
    return outcome;
  }

  absl::StatusOr<Outcome> Probe(const FortranSource& source,
                                const Words& first) {
    const FortranSource::Lowered lowered = source.Lower(Audience::kProbe);
    if (!lowered.differs) return Outcome{};
    return CompileText(
        lowered, first,
        {"-fsyntax-only", "-w", "-fmax-errors=0", "-Wno-fatal-errors"});
  }

  absl::StatusOr<Outcome> CompileText(const FortranSource::Lowered& lowered,
                                      Words first, Words last) {
    RETURN_IF_ERROR(WriteFile(stub_, "      include 'libacc-lowered.inc'\n"));
    RETURN_IF_ERROR(WriteFile(body_, lowered.text));
    const Path folder = Path(source_).parent_path();
    if (std::error_code error; is_directory(folder, error)) {
      first.push_back("-I" + folder.string());
    } else if (folder.empty()) {
      first.push_back("-I.");
    }
    last.push_back(form_.fixed ? "-ffixed-form" : "-ffree-form");
    last.push_back(absl::StrCat("-fdebug-prefix-map=", stub_, "=", source_));
    if (lowered.differs && LacksBlocks(command_)) last.push_back("-std=f2008");
    if (RulesFile()) last.insert(last.end(), {"-MF", rules_});
    return Run(
        command_.Without({"-fpreprocessed", "-include", "-imacros", "-MF"})
            .WithInput(stub_)
            .ToWords(first, last));
  }

  // Where the command wants its dependencies.
  std::optional<std::string> RulesFile() const {
    if (!command_.Has({"-M", "-MM", "-MD", "-MMD"})) return std::nullopt;
    const auto* option = command_.Last({"-MF"});
    if (option == nullptr) option = command_.Last({"-MD", "-MMD"});
    return option != nullptr ? option->value : "-";
  }

  absl::Status CopyRules(const std::string& destination,
                         const Words& files) const {
    ASSIGN_OR_RETURN(const std::string rules, ReadFile(rules_));
    std::string prerequisites;
    std::string phony_rules;
    for (const std::string& file : files) {
      if (file == source_ || file == command_.inputs().front()) continue;
      absl::StrAppend(&prerequisites, " ", ForMake(file));
      absl::StrAppend(&phony_rules, ForMake(file), ":\n");
    }
    return WriteFile(
        destination,
        absl::StrReplaceAll(rules, {{ForMake(stub_), ForMake(source_)},
                                    {ForMake(body_) + ":\n", phony_rules},
                                    {ForMake(body_), prerequisites}}));
  }

  const CommandLine& command_;
  const Input input_;
  const SourceForm form_;
  const std::string preprocessor_warnings_;
  const std::string source_;
  const std::string stub_;
  const std::string body_;
  const std::string rules_;
};

// The source as f951's parser will see it.
absl::StatusOr<Outcome> Preprocess(const CommandLine& command) {
  if (command.Has({"-cpp=*"})) {
    return Run(command.Without({"-o", "-M*", "-P"}).ToWords({}, {"-E"}));
  }
  ASSIGN_OR_RETURN(std::string text, ReadFile(command.inputs().front()));
  return Outcome{.output = std::move(text)};
}

// GCC's interfaces take some calls that libacc's can't, such as one with a
// polymorphic variable or with GCC's keywords. `compile` takes leading options.
absl::StatusOr<int> WithEitherInterface(
    const CommandLine& command, const FortranSource& source,
    const std::string& name,
    const std::function<absl::StatusOr<Outcome>(const Words&)>& compile) {
  Words first = ColourOption();
  ASSIGN_OR_RETURN(const Outcome outcome, compile(first));
  const Words folders = command.ValuesOf("-fintrinsic-modules-path");
  if (outcome.exit_code == 0 || !source.mentions_openacc() || folders.empty()) {
    return outcome.Replay();
  }
  first.push_back("-I" + folders.back());
  absl::StatusOr<Outcome> second = compile(first);
  if (!second.ok() || second->exit_code != 0) return outcome.Replay();
  absl::StrAppend(
      &second->errors, name,
      ": note: compiled with GCC's OpenACC interfaces, since libacc's refuse "
      "it (--acc-no-lowering shows where). Its routines get a temporary copy "
      "of a section with gaps\n");
  return second->Replay();
}

}  // namespace

absl::StatusOr<int> CompileFortran(const CommandLine& command, Input input) {
  ASSIGN_OR_RETURN(Outcome preprocessed, Preprocess(command));
  const std::string text = std::exchange(preprocessed.output, "");
  if (preprocessed.exit_code != 0) return preprocessed.Replay();
  const std::string name = NameOf(command, text);
  const SourceForm form = FormOf(command, name);
  const auto read = [&](Ambition ambition) {
    return FortranSource::Read(
        {name, text}, form,
        [&](const std::string& file) {
          return FindInclude(command, name, file);
        },
        ambition);
  };
  // A later standard has more intrinsics, which hide the program's procedures.
  const Ambition ambition =
      LacksBlocks(command) ? Ambition::kEssential : Ambition::kAll;
  ASSIGN_OR_RETURN(const FortranSource source, read(ambition));
  const bool is_plain = !source.Lower(Audience::kProbe).differs;
  if (input == Input::kFile && is_plain && !source.mentions_openacc()) {
    return Become(command.ToWords());
  }

  ASSIGN_OR_RETURN(const std::string folder, MakeTemporaryFolder());
  const absl::Cleanup remove_folder = [&] {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  };
  StandIn stand_in(command, input, name, form, preprocessed.errors, folder);
  return WithEitherInterface(
      command, source, name,
      [&](const Words& first) -> absl::StatusOr<Outcome> {
        ASSIGN_OR_RETURN(Outcome outcome, stand_in.Compile(source, first));
        if (outcome.exit_code == 0 || is_plain ||
            ambition == Ambition::kEssential) {
          return outcome;
        }
        // No guess is to blame, as when a warning is an error.
        ASSIGN_OR_RETURN(FortranSource essential, read(Ambition::kEssential));
        ASSIGN_OR_RETURN(outcome,
                         stand_in.Compile(std::move(essential), first));
        if (outcome.exit_code == 0) {
          absl::StrAppend(&outcome.errors, name,
                          ": note: gfortran refuses this source when it is "
                          "fully lowered, so attach, detach, acc_is_present "
                          "and updates of whole arrays are left to it\n");
        }
        return outcome;
      });
}

}  // namespace libacc
