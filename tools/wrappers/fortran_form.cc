#include "tools/wrappers/fortran_form.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tools/wrappers/outline.h"

namespace libacc {
namespace {

constexpr std::string_view kSentinel = "!$acc";
constexpr std::string_view kBlanks = " \t\f";
constexpr size_t kFixedMargin = 6;  // The columns before a statement.

std::string_view SkipBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

// Removes the lower-case `prefix`, in either case, if `text` starts with it.
bool Consume(std::string_view& text, std::string_view prefix) {
  if (!std::ranges::equal(text.substr(0, prefix.size()), prefix, {},
                          absl::ascii_tolower)) {
    return false;
  }
  text.remove_prefix(prefix.size());
  return true;
}

bool StartsFixedComment(std::string_view line) {
  return line.find_first_of("cC*!") == 0;
}

bool IsCommentOrMarker(std::string_view line, const SourceForm& form) {
  const std::string_view text = SkipBlanks(line);
  // In column 6 of fixed form, `!` continues a line.
  if (form.fixed && line.starts_with("     !")) return false;
  return text.empty() || text.starts_with('!') || line.starts_with('#') ||
         (form.fixed && StartsFixedComment(line));
}

// Drops what lies past the last column, such as sequence numbers.
std::string_view Columns(std::string_view text, size_t columns_before,
                         const SourceForm& form) {
  if (!form.fixed || form.fixed_line_length == 0) return text;
  return text.substr(0, form.fixed_line_length - columns_before);
}

// What follows the sentinel, if `line` has one.
std::optional<std::string_view> AfterSentinel(std::string_view line,
                                              const SourceForm& form) {
  if (!form.fixed) line = SkipBlanks(line);
  if (form.fixed ? !StartsFixedComment(line) : !line.starts_with('!')) {
    return std::nullopt;
  }
  line.remove_prefix(1);
  if (!Consume(line, kSentinel.substr(1))) return std::nullopt;
  return line;
}

size_t LabelWidth(std::string_view fixed_line) {
  return std::min({fixed_line.find('\t'), fixed_line.size(), kFixedMargin - 1});
}

// The same for a line of code: in fixed form, what follows the label field.
std::optional<std::string_view> AfterLabel(std::string_view line,
                                           const SourceForm& form) {
  if (IsCommentOrMarker(Columns(line, 0, form), form)) return std::nullopt;
  return form.fixed ? line.substr(LabelWidth(line)) : line;
}

// Joins continuation lines. A literal may go on from one to the next.
class Joiner {
 public:
  explicit Joiner(const SourceForm& form) : form_(form) {}

  // `rest` follows the sentinel or label. Returns false if the line can't come
  // next.
  bool Add(std::string_view rest, size_t index) {
    if (!(form_.fixed ? AddFixed(rest) : AddFree(rest))) return false;
    joined_.lines.push_back(index);
    return true;
  }

  bool may_continue() const { return form_.fixed || must_continue_; }
  bool must_continue() const { return must_continue_; }
  const JoinedLine& joined() const { return joined_; }

 private:
  bool at_start() const { return joined_.lines.empty(); }

  bool AddFixed(std::string_view rest) {
    // After a tab, a digit stands for the mark in column 6.
    if (rest.starts_with('\t') && rest.find_first_of("123456789") == 1) {
      rest.remove_prefix(1);
    }
    const bool initial = rest.empty() || rest.find_first_of(" \t0") == 0;
    if (initial != at_start()) return false;
    if (!rest.empty()) Append(Columns(rest.substr(1), kFixedMargin, form_));
    return true;
  }

  bool AddFree(std::string_view rest) {
    if (std::string_view marked = SkipBlanks(rest); Consume(marked, "&")) {
      rest = marked;
    }
    std::string& text = joined_.text;
    const size_t old_size = text.size();
    Append(rest);
    const size_t last = text.find_last_not_of(kBlanks);
    must_continue_ =
        last != std::string::npos && last >= old_size && text[last] == '&';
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
std::optional<JoinedLine> Join(std::span<const std::string_view> lines,
                               const SourceForm& form, auto body_of) {
  Joiner joiner(form);
  for (size_t i = 0; i < lines.size() && (i == 0 || joiner.may_continue());
       ++i) {
    const auto body = body_of(lines[i], form);
    if (body && joiner.Add(*body, i)) continue;
    if (i == 0) return std::nullopt;
    if (body || !IsCommentOrMarker(Columns(lines[i], 0, form), form)) break;
  }
  if (joiner.must_continue()) return std::nullopt;
  return joiner.joined();
}

}  // namespace

std::optional<JoinedLine> ReadDirective(std::span<const std::string_view> lines,
                                        const SourceForm& form) {
  const std::optional<std::string_view> rest = AfterSentinel(lines[0], form);
  if (!rest || (!form.fixed && rest->find_first_of(kBlanks) != 0)) {
    return std::nullopt;
  }
  return Join(lines, form, AfterSentinel);
}

std::optional<JoinedLine> ReadStatements(
    std::span<const std::string_view> lines, const SourceForm& form) {
  std::optional<JoinedLine> joined = Join(lines, form, AfterLabel);
  if (joined && form.fixed) {
    std::string label(lines[0].substr(0, LabelWidth(lines[0])));
    std::erase(label, ' ');
    joined->text.insert(0, label);
  }
  return joined;
}

std::optional<std::string> IncludedName(std::string_view line,
                                        const SourceForm& form) {
  line = Columns(line, 0, form);
  if (!form.fixed) line = SkipBlanks(line);
  if (form.openmp && line.size() > 2 && line[1] == '$' &&
      (form.fixed ? StartsFixedComment(line) : line[0] == '!') &&
      absl::ascii_isblank(line[2])) {
    line = SkipBlanks(line.substr(2));
  }
  for (const char letter : std::string_view("include")) {
    if (form.fixed) line = SkipBlanks(line);
    if (!Consume(line, {&letter, 1})) return std::nullopt;
  }
  line = SkipBlanks(line);
  if (line.find_first_of("'\"") != 0) return std::nullopt;
  const size_t end = EndOfLiteral(line, 0, Language::kFortran);
  if (end == std::string_view::npos ||
      !IsCommentOrMarker(line.substr(end), SourceForm{})) {
    return std::nullopt;
  }
  return std::string(line.substr(1, end - 2));
}

std::string WriteStatement(std::string_view statement, const Position& position,
                           const SourceForm& form) {
  const bool is_directive = Consume(statement, "!$acc ");
  const std::string margin(is_directive ? kSentinel : "     ");
  statement = SkipBlanks(statement);
  std::string first_margin = margin;
  if (form.fixed && !is_directive) {
    const size_t digits = std::min({statement.find_first_not_of("0123456789"),
                                    statement.size(), margin.size()});
    first_margin.replace(0, digits, statement.substr(0, digits));
    statement.remove_prefix(digits);
  }
  // Fixed form pads a short line, even inside a literal, so each is filled.
  constexpr size_t kFreeWidth = 64;
  const size_t width = !form.fixed ? kFreeWidth
                       : form.fixed_line_length == 0
                           ? statement.size()
                           : form.fixed_line_length - kFixedMargin;
  std::string lines;
  for (size_t at = 0; at < statement.size(); at += width) {
    const bool more = at + width < statement.size();
    absl::StrAppend(&lines, position.Marker(),
                    at == 0 ? first_margin + " " : margin + "&",
                    std::string(statement.substr(at, width)),
                    more && !form.fixed ? "&\n" : "\n");
  }
  return lines;
}

}  // namespace libacc
