#include "tools/wrappers/c_source.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "runtime/base/status.h"
#include "tools/wrappers/c_update.h"
#include "tools/wrappers/source_line.h"

namespace libacc {
namespace {

using Names = std::set<std::string>;

// What follows `#pragma acc NAME`, if the line is that directive.
std::optional<std::string_view> ClausesOf(std::string_view line,
                                          const char* name) {
  for (const std::string_view word : {"#", "pragma", "acc", name}) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with(word)) return std::nullopt;
    line.remove_prefix(word.size());
  }
  if (!line.empty() && !absl::ascii_isblank(line[0])) return std::nullopt;
  return line;
}

// The length of the first line, newline included. A raw string may hold
// newlines, and text that only looks like a directive; it doesn't end the line.
size_t LengthOfLogicalLine(std::string_view text, Language language) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n') return i + 1;
    if (text[i] == '"' || (text[i] == '\'' && !SeparatesDigits(text, i))) {
      const size_t end = EndOfLiteral(text, i, language);
      if (end != std::string_view::npos) i = end - 1;
    }
  }
  return text.size();
}

// `ns::g` gives `g`.
std::string Unqualified(const std::string& name) {
  return std::string(
      absl::StripAsciiWhitespace(name.substr(name.rfind(':') + 1)));
}

// Adds the words of a `declare` directive, among which are its variables.
void NoteDeclared(std::string_view line, Names& declared) {
  const auto clauses = ClausesOf(TakeLine(line), "declare");
  if (!clauses) return;
  declared.merge(Names(absl::StrSplit(
      std::string(*clauses), absl::ByAnyChar(" \t,():"), absl::SkipEmpty())));
}

// The replacement for `line`, or nothing to keep it.
absl::StatusOr<std::optional<std::string>> LowerLine(std::string_view line,
                                                     const Position& position,
                                                     const Names& declared,
                                                     Language language) {
  const auto clauses = ClausesOf(TakeLine(line), "update");
  if (!clauses) return std::nullopt;
  ASSIGN_OR_RETURN(UpdateDirective directive, ParseUpdate(*clauses, language));
  for (Item& item : directive.items) {
    item.is_declared = declared.contains(Unqualified(item.text));
  }
  if (!NeedsLoweringInC(directive)) return std::nullopt;
  return LowerCUpdate(directive, position, language);
}

// GCC takes the names of the file and of its folder from the first markers, so
// the prelude comes after them.
std::string WithPrelude(std::string_view text, Language language) {
  std::string_view rest = text;
  const Position start = ParseMarker(TakeLine(rest)).value_or(Position{});
  std::string_view after_folder = rest;
  if (const auto folder = ParseMarker(TakeLine(after_folder));
      folder && folder->file.ends_with("//")) {
    rest = after_folder;
  }
  return absl::StrCat(std::string(text.substr(0, text.size() - rest.size())),
                      CPrelude(language), start.Marker(), std::string(rest));
}

}  // namespace

absl::StatusOr<std::optional<std::string>> LowerCSource(std::string_view text,
                                                        Language language) {
  std::string output;
  bool changed = false;
  Position position;
  Names declared;
  while (!text.empty()) {
    const std::string_view line =
        text.substr(0, LengthOfLogicalLine(text, language));
    text.remove_prefix(line.size());
    NoteDeclared(line, declared);
    const auto lowered = LowerLine(line, position, declared, language);
    if (!lowered.ok()) return position.Blame(lowered.status());
    for (std::string_view rest = line; !rest.empty();) {
      position.Advance(TakeLine(rest));
    }
    if (lowered->has_value()) {
      absl::StrAppend(&output, **lowered, position.Marker());
      changed = true;
    } else {
      output += line;
    }
  }
  if (!changed) return std::nullopt;
  return WithPrelude(output, language);
}

}  // namespace libacc
