#include "tools/installed/compiler/source/text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace libacc::source {
namespace {

constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";

// The identifier or number that ends where `text[end]` begins.
std::string_view WordBefore(std::string_view text, size_t end) {
  size_t begin = end;
  while (begin > 0 &&
         (IsNameCharacter(text[begin - 1]) || text[begin - 1] == '\'')) {
    --begin;
  }
  return text.substr(begin, end - begin);
}

// Not so the digit separator of 1'000.
bool OpensLiteral(std::string_view text, size_t at, Language language) {
  if (text[at] != '\'') return text[at] == '"';
  if (language == Language::kFortran) return true;
  const std::string_view word = WordBefore(text, at);
  return word.empty() || !absl::ascii_isdigit(word.front());
}

size_t EndOfRawString(std::string_view text, size_t quote) {
  const size_t open = text.find('(', quote);
  if (open == kNone) return kNone;
  const std::string closer =
      absl::StrCat(")", text.substr(quote + 1, open - quote - 1), "\"");
  const size_t close = text.find(closer, open);
  return close == kNone ? kNone : close + closer.size();
}

}  // namespace

bool IsNameCharacter(char c) {
  constexpr unsigned char kLastOfAscii = 0x7f;
  return absl::ascii_isalnum(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) > kLastOfAscii;
}

std::string_view LeadingName(std::string_view text) {
  if (text.empty() || absl::ascii_isdigit(text.front())) return {};
  return {text.begin(), std::ranges::find_if_not(text, IsNameCharacter)};
}

bool IsOneOf(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    const std::string_view first = words.substr(0, words.find(' '));
    if (first == word) return true;
    words.remove_prefix(std::min(first.size() + 1, words.size()));
  }
  return false;
}

std::string_view Trim(std::string_view text) {
  return absl::StripAsciiWhitespace(text);
}

size_t EndOfLiteral(std::string_view text, size_t at, Language language) {
  if (!OpensLiteral(text, at, language)) return kNone;
  const bool in_c = language != Language::kFortran;
  if (in_c && text[at] == '"' &&
      IsOneOf(WordBefore(text, at), "R LR uR UR u8R")) {
    return EndOfRawString(text, at);
  }
  // Fortran's doubled quote reads as two literals, which does as well.
  for (size_t i = at + 1; i < text.size() && text[i] != '\n'; ++i) {
    if (text[i] == text[at]) return i + 1;
    if (in_c && text[i] == '\\') ++i;
  }
  return kNone;
}

size_t EndOfBrackets(std::string_view text, size_t open, Language language) {
  int depth = 0;
  for (size_t i = open; i < text.size(); ++i) {
    if (const size_t end = EndOfLiteral(text, i, language); end != kNone) {
      i = end - 1;
    } else if (kOpeners.find(text[i]) != kNone) {
      ++depth;
    } else if (kClosers.find(text[i]) != kNone && --depth == 0) {
      return i + 1;
    }
  }
  return kNone;
}

std::optional<std::string_view> TakeParentheses(std::string_view& text,
                                                Language language) {
  if (!text.starts_with('(')) return std::nullopt;
  const size_t end = EndOfBrackets(text, 0, language);
  if (end == kNone) return std::nullopt;
  const std::string_view inside = Trim(text.substr(1, end - 2));
  text.remove_prefix(end);
  return inside;
}

absl::Status CheckBrackets(std::string_view text, Language language) {
  std::string expected;  // The closers, innermost last.
  for (size_t i = 0; i < text.size(); ++i) {
    if (OpensLiteral(text, i, language)) {
      const size_t end = EndOfLiteral(text, i, language);
      if (end == kNone) {
        return absl::InvalidArgumentError("a quote is not closed");
      }
      i = end - 1;
    } else if (const size_t kind = kOpeners.find(text[i]); kind != kNone) {
      expected += kClosers[kind];
    } else if (expected.ends_with(text[i])) {
      expected.pop_back();
    } else if (kClosers.find(text[i]) != kNone) {
      return absl::InvalidArgumentError(
          absl::StrCat("'", text.substr(i, 1), "' closes nothing"));
    }
  }
  if (expected.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("a '", std::string(1, expected.back()), "' is missing"));
}

std::string Outline(std::string_view text, Language language) {
  std::string outline(text.size(), ' ');
  for (size_t i = 0; i < text.size(); ++i) {
    outline[i] = text[i];
    const size_t end = kOpeners.find(text[i]) != kNone
                           ? EndOfBrackets(text, i, language)
                           : EndOfLiteral(text, i, language);
    if (end != kNone) {
      i = end - 1;
      outline[i] = text[i];
    }
  }
  return outline;
}

std::vector<std::string> Split(std::string_view text, char separator,
                               Language language) {
  const std::string outline = Outline(text, language);
  std::vector<std::string> pieces;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(outline.find(separator, begin), text.size());
    pieces.emplace_back(Trim(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return pieces;
}

std::vector<size_t> FindName(std::string_view text, std::string_view name,
                             Language language) {
  std::vector<size_t> places;
  if (text.find(name) == kNone) return places;
  for (size_t i = 0; i < text.size(); ++i) {
    if (const size_t end = EndOfLiteral(text, i, language); end != kNone) {
      i = end - 1;
    } else if (const auto word = LeadingName(text.substr(i)); !word.empty()) {
      if (word == name) places.push_back(i);
      i += word.size() - 1;
    }
  }
  return places;
}

}  // namespace libacc::source
