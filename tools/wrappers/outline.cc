#include "tools/wrappers/outline.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace libacc {
namespace {

constexpr size_t kNone = std::string_view::npos;

// The identifier or number that ends where `text[end]` begins.
std::string_view WordBefore(std::string_view text, size_t end) {
  size_t begin = end;
  while (begin > 0 && (absl::ascii_isalnum(text[begin - 1]) ||
                       text[begin - 1] == '_' || text[begin - 1] == '\'')) {
    --begin;
  }
  return text.substr(begin, end - begin);
}

bool OpensRawString(std::string_view text, size_t quote) {
  if (text[quote] != '"' || quote == 0 || text[quote - 1] != 'R') return false;
  const std::string_view prefix = WordBefore(text, quote);
  return prefix == "R" || prefix == "LR" || prefix == "uR" || prefix == "UR" ||
         prefix == "u8R";
}

size_t EndOfRawString(std::string_view text, size_t quote) {
  const size_t open = text.find('(', quote);
  if (open == kNone) return kNone;
  const std::string closer =
      ")" + std::string(text.substr(quote + 1, open - quote - 1)) + "\"";
  const size_t close = text.find(closer, open);
  return close == kNone ? kNone : close + closer.size();
}

}  // namespace

size_t EndOfLiteral(std::string_view text, size_t quote, Language language) {
  const bool in_c = language != Language::kFortran;
  if (in_c && OpensRawString(text, quote)) return EndOfRawString(text, quote);
  // Fortran's doubled quote reads as two literals, which does as well.
  for (size_t i = quote + 1; i < text.size() && text[i] != '\n'; ++i) {
    if (text[i] == text[quote]) return i + 1;
    if (in_c && text[i] == '\\') ++i;
  }
  return kNone;
}

bool SeparatesDigits(std::string_view text, size_t quote) {
  if (text[quote] != '\'') return false;
  const std::string_view word = WordBefore(text, quote);
  return !word.empty() && absl::ascii_isdigit(word.front());
}

absl::StatusOr<std::string> Outline(std::string_view text, Language language) {
  constexpr std::string_view kOpeners = "([{";
  constexpr std::string_view kClosers = ")]}";
  std::string outline(text.size(), ' ');
  std::string expected;  // The closers, innermost last.
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if ((c == '"' || c == '\'') &&
        (language == Language::kFortran || !SeparatesDigits(text, i))) {
      const size_t end = EndOfLiteral(text, i, language);
      if (end == kNone) {
        return absl::InvalidArgumentError("a quote is not closed");
      }
      if (expected.empty()) outline[i] = c;
      i = end - 1;
      continue;
    }
    if (kClosers.find(c) != kNone) {
      if (!expected.ends_with(c)) {
        return absl::InvalidArgumentError(
            absl::StrCat("'", std::string(1, c), "' closes nothing"));
      }
      expected.pop_back();
    }
    if (expected.empty()) outline[i] = c;
    if (const size_t kind = kOpeners.find(c); kind != kNone) {
      expected += kClosers[kind];
    }
  }
  if (!expected.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("a '", std::string(1, expected.back()), "' is missing"));
  }
  return outline;
}

}  // namespace libacc
