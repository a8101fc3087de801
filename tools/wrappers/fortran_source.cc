#include "tools/wrappers/fortran_source.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "tools/wrappers/fortran_calls.h"
#include "tools/wrappers/fortran_update.h"

namespace libacc {
namespace {

using Lines = std::span<const std::string_view>;

std::vector<std::string_view> SplitLines(std::string_view text) {
  // gfortran accepts a byte order mark only at the start of a file.
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) {
    text.remove_prefix(kByteOrderMark.size());
  }
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(TakeLine(text));
  return lines;
}

std::optional<std::string> ClausesOf(const JoinedLine& directive) {
  constexpr char kName[] = "update";
  const auto text = absl::StripLeadingAsciiWhitespace(directive.text);
  if (!absl::StartsWithIgnoreCase(text, kName)) return std::nullopt;
  return std::string(text.substr(sizeof(kName) - 1));
}

}  // namespace

// Fills a FortranSource from a file and the files that it includes.
class FortranSource::Reader {
 public:
  Reader(FortranSource& source, const IncludeFinder& find_include)
      : source_(source), find_include_(find_include) {}

  absl::Status AddFile(const SourceFile& file) {
    open_files_.push_back(file.path);
    source_.mentions_openacc_ |=
        absl::StrContains(absl::AsciiStrToLower(file.text), "openacc");
    Position position{file.path};
    text() += position.Marker();
    const std::vector<std::string_view> lines = SplitLines(file.text);
    for (size_t at = 0; at < lines.size();) {
      NoteFile(position.file);
      ASSIGN_OR_RETURN(const size_t count,
                       AddNext(Lines(lines).subspan(at), position));
      at += count;
    }
    open_files_.pop_back();
    return absl::OkStatus();
  }

 private:
  std::string& text() { return source_.pieces_.back().text; }

  void NoteFile(const std::string& name) {
    // The preprocessor also writes markers for <built-in> and for its folder.
    if (name.starts_with('<') || name.ends_with("//")) return;
    std::vector<std::string>& files = source_.files_;
    if (std::ranges::find(files, name) == files.end()) files.push_back(name);
  }

  // Returns how many lines it took, and advances `position` past them.
  absl::StatusOr<size_t> AddNext(Lines lines, Position& position) {
    if (const auto directive = ReadDirective(lines, source_.form_)) {
      if (const auto clauses = ClausesOf(*directive)) {
        lines = lines.first(directive->lines.back() + 1);
        RETURN_IF_ERROR(AddUpdate(*clauses, *directive, lines, position));
        return lines.size();
      }
    }
    if (!IncludedName(lines[0], source_.form_)) {
      if (const auto code = ReadStatements(lines, source_.form_)) {
        lines = lines.first(code->lines.back() + 1);
        const std::vector<Statements> rewritten = RewriteCalls(code->text);
        AddChoice({rewritten.begin(), rewritten.end()}, *code, lines, position);
        return lines.size();
      }
    }
    position.Advance(lines[0]);
    ASSIGN_OR_RETURN(const bool spliced, SpliceInclude(lines[0]));
    text() += spliced ? position.Marker() : std::string(lines[0]) + "\n";
    return 1;
  }

  // Copies `lines`, with those of `joined` left empty.
  static std::string Blank(const JoinedLine& joined, Lines lines) {
    std::string text;
    for (size_t i = 0; i < lines.size(); ++i) {
      if (!std::ranges::binary_search(joined.lines, i)) text += lines[i];
      text += '\n';
    }
    return text;
  }

  absl::Status AddUpdate(const std::string& clauses, const JoinedLine& joined,
                         Lines lines, Position& position) {
    const auto directive = ParseUpdate(clauses, Language::kFortran);
    if (!directive.ok()) return position.Blame(directive.status());
    std::vector<absl::StatusOr<Statements>> guesses;
    for (const TypeGuess guess : kTypeGuesses) {
      guesses.push_back(LowerFortranUpdate(*directive, position, guess));
    }
    AddChoice(guesses, joined, lines, position);
    return absl::OkStatus();
  }

  // A guess without statements keeps the lines.
  absl::StatusOr<std::string> Write(const absl::StatusOr<Statements>& guess,
                                    const JoinedLine& joined, Lines lines,
                                    const Position& position) const {
    if (!guess.ok()) return position.Blame(guess.status());
    if (guess->empty()) return Blank({}, lines);
    std::string text;
    for (const std::string& statement : *guess) {
      text += WriteStatement(statement, position, source_.form_);
    }
    return text + position.Marker() + Blank(joined, lines);
  }

  void AddChoice(const std::vector<absl::StatusOr<Statements>>& guesses,
                 const JoinedLine& joined, Lines lines, Position& position) {
    Choice choice;
    for (const auto& guess : guesses) {
      auto translation = Write(guess, joined, lines, position);
      if (std::ranges::count(choice.translations, translation) == 0) {
        choice.translations.push_back(std::move(translation));
      }
    }
    for (const std::string_view line : lines) {
      choice.positions.push_back(position);
      position.Advance(line);
    }
    if (std::ranges::all_of(guesses, [](const auto& guess) {
          return guess.ok() && guess->empty();
        })) {
      text() += Blank({}, lines);
      return;
    }
    source_.pieces_.back().choice = std::move(choice);
    source_.pieces_.emplace_back();
  }

  // gfortran reports a file that is missing or includes itself.
  absl::StatusOr<bool> SpliceInclude(std::string_view line) {
    const std::optional<std::string> name = IncludedName(line, source_.form_);
    const std::optional<SourceFile> file =
        name ? find_include_(*name) : std::nullopt;
    if (!file || std::ranges::count(open_files_, file->path) > 0) return false;
    const size_t old_pieces = source_.pieces_.size();
    const size_t old_length = text().size();
    RETURN_IF_ERROR(AddFile(*file));
    if (source_.pieces_.size() > old_pieces) return true;
    text().resize(old_length);
    return false;
  }

  FortranSource& source_;
  const IncludeFinder& find_include_;
  std::vector<std::string> open_files_;
};

absl::StatusOr<FortranSource> FortranSource::Read(
    const SourceFile& file, const SourceForm& form,
    const IncludeFinder& find_include) {
  FortranSource source(form);
  RETURN_IF_ERROR(Reader(source, find_include).AddFile(file));
  return source;
}

absl::StatusOr<std::string> FortranSource::Lower() const {
  std::string output;
  for (const auto& [text, choice] : pieces_) {
    output += text;
    if (!choice) continue;
    const auto& translation = choice->translations[choice->guess];
    RETURN_IF_ERROR(translation.status());
    output += *translation;
  }
  return output;
}

bool FortranSource::GuessAgain(std::string_view diagnostics) {
  bool any = false;
  for (auto& [text, choice] : pieces_) {
    if (choice && choice->guess + 1 < choice->translations.size() &&
        choice->IsNamedIn(diagnostics)) {
      ++choice->guess;
      any = true;
    }
  }
  return any;
}

bool FortranSource::Choice::IsNamedIn(std::string_view diagnostics) const {
  return std::ranges::any_of(positions, [&](const Position& position) {
    return diagnostics.find(absl::StrCat(position.file, ":", position.line,
                                         ":")) != std::string_view::npos;
  });
}

}  // namespace libacc
