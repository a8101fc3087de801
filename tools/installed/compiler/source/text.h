// Names, literals and brackets, as C, C++ and Fortran spell them.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_TEXT_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_TEXT_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace libacc::source {

enum class Language { kC, kCxx, kFortran };

inline constexpr size_t kNone = std::string_view::npos;

bool IsNameCharacter(char c);

// The name that `text` starts with, or nothing.
std::string_view LeadingName(std::string_view text);

// Whether `word` is one of the blank-separated `words`.
bool IsOneOf(std::string_view word, std::string_view words);

// Without blanks at either end.
std::string_view Trim(std::string_view text);

// If a character, string or raw string literal opens at `text[at]`, the index
// just past it. Otherwise, or if it has no end, kNone.
size_t EndOfLiteral(std::string_view text, size_t at, Language language);

// The index just past the bracket that closes `text[open]`, or kNone.
size_t EndOfBrackets(std::string_view text, size_t open, Language language);

// If `text` starts with a pair of parentheses, removes that and returns what it
// held.
std::optional<std::string_view> TakeParentheses(std::string_view& text,
                                                Language language);

// Fails if brackets or quotes don't match.
absl::Status CheckBrackets(std::string_view text, Language language);

// Returns `text` with everything inside brackets and literals blanked, so that
// a plain search finds only what stands at the top level, at the same index:
// `a[f(i, j)], b` gives `a[       ], b`.
std::string Outline(std::string_view text, Language language);

// Splits at each `separator` of the top level, and trims the pieces.
std::vector<std::string> Split(std::string_view text, char separator,
                               Language language);

// The index of each use of `name` outside literals. For Fortran, give the text
// in lower case.
std::vector<size_t> FindName(std::string_view text, std::string_view name,
                             Language language);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_TEXT_H_
