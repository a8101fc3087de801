#ifndef TOOLS_WRAPPERS_OUTLINE_H_
#define TOOLS_WRAPPERS_OUTLINE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace libacc {

enum class Language { kC, kCxx, kFortran };

// Returns the index just past the character, string or raw string literal that
// opens at `text[quote]`, or npos if it has no end.
size_t EndOfLiteral(std::string_view text, size_t quote, Language language);

// Whether the quote at `text[quote]` is a digit separator, as in 1'000.
bool SeparatesDigits(std::string_view text, size_t quote);

// Returns `text` with everything inside brackets and literals blanked, so that
// a plain search finds only what stands at the top level, at the same index:
// `a[f(i, j)], b` gives `a[       ], b`. Fails if brackets or quotes don't
// match.
absl::StatusOr<std::string> Outline(std::string_view text, Language language);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_OUTLINE_H_
