#include "tools/wrappers/fortran_source.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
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

// 0 if there is none.
int LeadingNumber(const std::string& text) {
  const auto digits = absl::StripLeadingAsciiWhitespace(text);
  int number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

// One guess, whose last answer keeps the line.
Translator FirstOf(std::vector<Statements> rewritings) {
  if (rewritings.empty()) return {};
  rewritings.emplace_back();
  return {{rewritings.size()}, [=](std::span<const size_t> answers, Audience) {
            Translation translation;
            translation.Add(rewritings[answers[0]], 0);
            return translation;
          }};
}

// The file that a probe's statement claims to be from.
std::string ProbeName(size_t piece, size_t guess) {
  return absl::StrCat("libacc-guess-", piece, "-", guess, ".probe");
}

}  // namespace

// Fills a FortranSource from a file and the files that it includes.
class FortranSource::Reader {
 public:
  Reader(FortranSource& source, const IncludeFinder& find_include,
         Ambition ambition)
      : source_(source), find_include_(find_include), ambition_(ambition) {}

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

  // Too many names, and from any scope: gfortran refuses a wrong one.
  void NoteOptionalNames(const std::string& statements) {
    std::string text = absl::AsciiStrToLower(statements);
    // In fixed form, no blank follows the keyword.
    const std::string separated =
        absl::StrReplaceAll(text, {{"optional", " "}});
    if (separated == text) return;
    for (const absl::string_view name : absl::StrSplit(
             text.append(" " + separated), absl::ByAnyChar(" \t,:;()*["))) {
      optional_names_.emplace(name);
    }
  }

  // Too many labels, as well.
  void NoteLoopEnds(const std::string& statements) {
    const std::string text = absl::AsciiStrToLower(statements);
    for (size_t at = 0; (at = text.find("do", at)) != std::string::npos;) {
      at += 2;
      if (const int label = LeadingNumber(text.substr(at))) {
        loop_ends_.insert(label);
      }
    }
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
        NoteOptionalNames(code->text);
        NoteLoopEnds(code->text);
        // A block can't end a DO loop, as a labelled call can.
        AddChoice(loop_ends_.contains(LeadingNumber(code->text))
                      ? Translator{}
                      : FirstOf(RewriteCalls(code->text, ambition_)),
                  *code, lines, position);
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
    auto translator =
        LowerFortranUpdate(*directive, position, optional_names_, ambition_);
    if (!translator.ok()) return position.Blame(translator.status());
    AddChoice(*std::move(translator), joined, lines, position);
    return absl::OkStatus();
  }

  void AddChoice(Translator translator, const JoinedLine& joined, Lines lines,
                 Position& position) {
    const std::vector<size_t> answers(translator.answer_counts.size());
    if (answers.empty()) {
      text() += Blank({}, lines);
    } else {
      source_.pieces_.back().choice = {std::move(translator), answers, position,
                                       Blank({}, lines), Blank(joined, lines)};
      source_.pieces_.emplace_back();
    }
    for (const std::string_view line : lines) position.Advance(line);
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
  const Ambition ambition_;
  std::vector<std::string> open_files_;
  std::set<std::string> optional_names_;
  std::set<int> loop_ends_;
};

absl::StatusOr<FortranSource> FortranSource::Read(
    const SourceFile& file, const SourceForm& form,
    const IncludeFinder& find_include, Ambition ambition) {
  FortranSource source(form);
  RETURN_IF_ERROR(Reader(source, find_include, ambition).AddFile(file));
  return source;
}

FortranSource::Lowered FortranSource::Lower(Audience audience) const {
  Lowered lowered;
  for (size_t i = 0; i < pieces_.size(); ++i) {
    const auto& [text, choice] = pieces_[i];
    lowered.text += text;
    if (!choice) continue;
    const auto [statements, warnings] =
        choice->translator.translate(choice->answers, audience);
    if (statements.empty()) {
      lowered.text += choice->kept;
      continue;
    }
    lowered.differs = true;
    const Position& position = choice->position;
    for (const auto& [statement, guess] : statements) {
      const bool is_probed = audience == Audience::kProbe && guess;
      lowered.text += WriteStatement(
          statement, is_probed ? Position{ProbeName(i, *guess)} : position,
          form_);
    }
    lowered.text += position.Marker() + choice->blanked;
    for (const std::string& warning : warnings) {
      absl::StrAppend(&lowered.warnings, position.file, ":", position.line,
                      ": warning: ", warning, "\n");
    }
  }
  return lowered;
}

bool FortranSource::GuessAgain(std::string_view diagnostics) {
  bool any = false;
  for (size_t i = 0; i + 1 < pieces_.size(); ++i) {
    Choice& choice = *pieces_[i].choice;
    for (size_t guess = 0; guess < choice.answers.size(); ++guess) {
      if (choice.answers[guess] + 1 < choice.translator.answer_counts[guess] &&
          diagnostics.find(ProbeName(i, guess)) != std::string_view::npos) {
        ++choice.answers[guess];
        any = true;
      }
    }
  }
  return any;
}

}  // namespace libacc
