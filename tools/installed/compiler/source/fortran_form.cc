#include "tools/installed/compiler/source/fortran_form.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "tools/installed/compiler/source/text.h"

namespace libacc::source {
namespace {

constexpr std::string_view kSentinel = "!$acc";
constexpr std::string_view kBlanks = " \t\f";
constexpr size_t kFixedMargin = 6;  // The columns before a statement.

std::string_view SkipBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

bool StartsFixedComment(std::string_view line) {
  return line.find_first_of("cCdD*!") == 0;
}

bool IsCommentOrMarker(std::string_view line, const SourceForm& form) {
  if (form.fixed && form.line_length > 0) {
    line = line.substr(0, form.line_length);
  }
  // In column 6 of fixed form, `!` continues a line.
  if (form.fixed && line.starts_with("     !")) return false;
  const std::string_view text = SkipBlanks(line);
  return text.empty() || text.starts_with('!') || line.starts_with('#') ||
         (form.fixed && StartsFixedComment(line));
}

// What follows the comment character that starts `line`, if one does.
std::optional<std::string_view> CommentOf(std::string_view line,
                                          const SourceForm& form) {
  if (!form.fixed) line = SkipBlanks(line);
  if (line.find_first_of(form.fixed ? "cC*!" : "!") != 0) return std::nullopt;
  return line.substr(1);
}

// What follows the sentinel, if `line` has one.
std::optional<std::string> AfterSentinel(std::string_view line,
                                         const SourceForm& form) {
  const std::optional<std::string_view> comment = CommentOf(line, form);
  if (!comment || !absl::StartsWithIgnoreCase(*comment, kSentinel.substr(1))) {
    return std::nullopt;
  }
  return std::string(comment->substr(kSentinel.size() - 1));
}

// Blanks out what makes a line of code conditional.
std::string Unconditional(std::string_view line, const SourceForm& form) {
  const std::optional<std::string_view> comment = CommentOf(line, form);
  if (form.openmp && comment && comment->starts_with('$') &&
      comment->find_first_of(" \t&0123456789") == 1) {
    return absl::StrCat("  ", comment->substr(1));
  }
  if (form.fixed && form.d_lines_are_code && line.find_first_of("dD") == 0) {
    return absl::StrCat(" ", line.substr(1));
  }
  return std::string(line);
}

size_t LabelWidth(std::string_view fixed_line) {
  return std::min({fixed_line.find('\t'), fixed_line.size(), kFixedMargin - 1});
}

// The same for a line of code: in fixed form, what follows the label field.
std::optional<std::string> AfterLabel(std::string_view line,
                                      const SourceForm& form) {
  const std::string code = Unconditional(line, form);
  if (IsCommentOrMarker(code, form)) return std::nullopt;
  return form.fixed ? code.substr(LabelWidth(code)) : code;
}

// Joins continuation lines. A literal may go on from one to the next.
class Joiner {
 public:
  explicit Joiner(const SourceForm& form) : form_(form) {}

  // `rest` follows the sentinel or label. Returns false if the line can't come
  // next.
  bool Add(std::string_view rest, size_t index) {
    if (!(form_.fixed ? AddFixed(rest) : AddFree(rest))) return false;
    joined_.line_count = index + 1;
    return true;
  }

  bool may_continue() const { return form_.fixed || must_continue_; }
  bool must_continue() const { return must_continue_; }
  const JoinedLine& joined() const { return joined_; }

 private:
  bool AddFixed(std::string_view rest) {
    // After a tab, a digit stands for the mark in column 6.
    if (rest.starts_with('\t') && rest.find_first_of("123456789") == 1) {
      rest.remove_prefix(1);
    }
    const bool initial = rest.empty() || rest.find_first_of(" \t0") == 0;
    if (initial != (joined_.line_count == 0)) return false;
    if (rest.empty()) return true;
    if (form_.line_length == 0) {
      Append(rest.substr(1));
      return true;
    }
    // What lies past the last column is dropped, and a short line is padded.
    const size_t width = form_.line_length - kFixedMargin;
    Append(rest.substr(1, width));
    if (open_quote_ != 0 && rest.size() - 1 < width) {
      joined_.text.append(width - (rest.size() - 1), ' ');
    }
    return true;
  }

  // No line is cut short: gfortran refuses a statement that would be, and a
  // directive may have any length.
  bool AddFree(std::string_view rest) {
    if (SkipBlanks(rest).starts_with('&')) rest = SkipBlanks(rest).substr(1);
    std::string& text = joined_.text;
    const size_t old_size = text.size();
    Append(rest);
    const size_t last = text.find_last_not_of(kBlanks);
    must_continue_ = last != kNone && last >= old_size && text[last] == '&';
    if (must_continue_) text.resize(last);
    return true;
  }

  void Append(std::string_view piece) {
    for (const char c : piece) {
      if (open_quote_ != 0) {
        if (c == open_quote_) open_quote_ = 0;
      } else if (c == '\'' || c == '"') {
        open_quote_ = c;
      } else if (c == '!') {
        return;
      } else if (form_.fixed && absl::ascii_isblank(c)) {
        continue;
      }
      joined_.text += c;
    }
  }

  const SourceForm& form_;
  JoinedLine joined_;
  char open_quote_ = 0;
  bool must_continue_ = false;
};

// `body_of` is AfterSentinel or AfterLabel.
std::optional<JoinedLine> Join(std::span<const std::string> lines,
                               const SourceForm& form, auto body_of) {
  Joiner joiner(form);
  for (size_t i = 0; i < lines.size() && (i == 0 || joiner.may_continue());
       ++i) {
    const auto body = body_of(lines[i], form);
    if (body && joiner.Add(*body, i)) continue;
    if (i == 0) return std::nullopt;
    if (body || !IsCommentOrMarker(lines[i], form)) break;
  }
  if (joiner.must_continue()) return std::nullopt;
  return joiner.joined();
}

// How much of a statement goes on each line. Fixed form pads a short line,
// even inside a literal, so there each is filled.
size_t WidthOfPieces(const SourceForm& form) {
  constexpr size_t kStandardLength = 132;
  if (form.line_length == 0) {
    return form.fixed ? kNone / 2 : kStandardLength - kFixedMargin - 1;
  }
  if (form.fixed) return form.line_length - kFixedMargin;
  return std::clamp(form.line_length, kFixedMargin + 2, kStandardLength) -
         kFixedMargin - 1;
}

}  // namespace

std::optional<JoinedLine> JoinDirective(std::span<const std::string> lines,
                                        const SourceForm& form) {
  const std::optional<std::string> rest = AfterSentinel(lines[0], form);
  if (!rest || (!form.fixed && rest->find_first_of(kBlanks) != 0)) {
    return std::nullopt;
  }
  return Join(lines, form, AfterSentinel);
}

std::optional<JoinedLine> JoinStatements(std::span<const std::string> lines,
                                         const SourceForm& form) {
  std::optional<JoinedLine> joined = Join(lines, form, AfterLabel);
  if (joined && form.fixed) {
    std::string label = Unconditional(lines[0], form);
    label.resize(LabelWidth(label));
    std::erase(label, ' ');
    joined->text.insert(0, label);
  }
  return joined;
}

bool IsOpenMpDirective(std::string_view line, const SourceForm& form) {
  const std::optional<std::string_view> comment = CommentOf(line, form);
  return form.openmp && comment && absl::StartsWithIgnoreCase(*comment, "$omp");
}

std::optional<std::string> IncludedName(std::string_view statement) {
  statement = Trim(statement);
  for (const char letter : std::string_view("include")) {
    if (statement.empty() || absl::ascii_tolower(statement[0]) != letter) {
      return std::nullopt;
    }
    statement = SkipBlanks(statement.substr(1));
  }
  const size_t end = statement.empty()
                         ? kNone
                         : EndOfLiteral(statement, 0, Language::kFortran);
  if (end == kNone) return std::nullopt;
  const std::string_view rest = SkipBlanks(statement.substr(end));
  if (!rest.empty() && !rest.starts_with('!')) return std::nullopt;
  return std::string(statement.substr(1, end - 2));
}

std::string WriteStatement(std::string_view statement, const Position& position,
                           const SourceForm& form) {
  const bool is_directive = statement.starts_with("!$");
  const std::string margin(is_directive ? statement.substr(0, kSentinel.size())
                                        : "     ");
  statement = Trim(statement.substr(is_directive ? margin.size() : 0));
  std::string first_margin = margin;
  if (form.fixed && !is_directive) {
    const size_t digits = std::min({statement.find_first_not_of("0123456789"),
                                    statement.size(), margin.size()});
    first_margin.replace(0, digits, statement.substr(0, digits));
    statement.remove_prefix(digits);
  }
  const size_t width = WidthOfPieces(form);
  const std::string line_marker = position.LineMarker();
  std::string lines;
  for (size_t at = 0; at < statement.size(); at += width) {
    const bool more = at + width < statement.size();
    absl::StrAppend(
        &lines, line_marker, at == 0 ? first_margin + " " : margin + "&",
        statement.substr(at, width), more && !form.fixed ? "&\n" : "\n");
  }
  return lines;
}

}  // namespace libacc::source
