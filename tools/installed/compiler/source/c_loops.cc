#include "tools/installed/compiler/source/c_loops.h"

#include <vector>

#include "absl/strings/str_cat.h"

namespace libacc::source {
namespace {

// The tokens between the parentheses of a `for`, cut at each semicolon.
// Brackets count as their first token.
using Part = std::vector<size_t>;

std::vector<Part> PartsOf(const CTokens& tokens, size_t loop) {
  if (tokens[loop] != "for") return {};
  std::vector<Part> parts(1);
  for (size_t i = loop + 2; i + 1 < tokens.Next(loop + 1); i = tokens.Next(i)) {
    if (tokens[i] == ";") {
      parts.emplace_back();
    } else {
      parts.back().push_back(i);
    }
  }
  return parts;
}

std::string TextOf(const CTokens& tokens, const Part& part) {
  std::string text;
  for (const size_t i : part) text += tokens[i];
  return text;
}

// '+' or '-' if the step adds to the index or takes from it; otherwise 0.
char DirectionOf(const std::string& step, std::string_view index) {
  if (step.find(',') != kNone) return 0;
  for (const char* sign : {"+", "-"}) {
    if (step == absl::StrCat(sign, sign, index) ||
        step == absl::StrCat(index, sign, sign) ||
        step.starts_with(absl::StrCat(index, sign, "=")) ||
        step.starts_with(absl::StrCat(index, "=", index, sign))) {
      return *sign;
    }
  }
  return 0;
}

// for (T x : r) body  becomes  for (long i = 0; i < size(r); ++i) { T x =
// begin(r)[i]; body }
bool IndexRange(const CTokens& tokens, size_t loop, const Part& header,
                std::map<size_t, std::string>& replacements) {
  size_t colon = 0;
  for (const size_t i : header) {
    if (tokens[i] == ":" && tokens[i - 1] != ":" && tokens[i + 1] != ":")
      colon = i;
  }
  if (colon == 0) return false;
  const size_t close = tokens.Next(loop + 1) - 1;
  std::string range;
  for (size_t i = colon + 1; i < close; ++i) {
    if (tokens[i] == "{") return false;
    range += tokens[i];
  }
  for (size_t i = colon + 1; i < close; ++i) replacements[i] = "";
  const std::string index = absl::StrCat("__accx_index", loop);
  replacements[loop + 1] =
      absl::StrCat("(long ", index, " = 0; ", index, " < __accx_size(", range,
                   "); ++", index, ") { ");
  replacements[colon] =
      absl::StrCat("= *(__accx_begin(", range, ") + ", index, ")");
  replacements[close] = ";";
  const size_t last = tokens.EndOfStatement(loop) - 1;
  replacements.try_emplace(last, tokens[last]).first->second += "}";
  return true;
}

}  // namespace

bool IsCounted(const CTokens& tokens, size_t loop) {
  const std::vector<Part> parts = PartsOf(tokens, loop);
  if (parts.size() != 3 || parts[0].empty() || parts[1].size() < 3)
    return false;
  for (size_t i = loop, end = tokens.EndOfStatement(loop); i < end; ++i) {
    if (IsOneOf(tokens[i], "break goto return")) return false;
  }
  return TextOf(tokens, parts[0]).find(',') == kNone &&
         IsOneOf(tokens[parts[1][1]], "< >") &&
         TextOf(tokens, parts[1]).find_first_of("&|") == kNone &&
         DirectionOf(TextOf(tokens, parts[2]), tokens[parts[1][0]]) != 0;
}

bool MakeCounted(const CTokens& tokens, size_t loop,
                 std::map<size_t, std::string>& replacements) {
  const std::vector<Part> parts = PartsOf(tokens, loop);
  if (parts.size() == 1)
    return IndexRange(tokens, loop, parts[0], replacements);
  if (parts.size() != 3 || parts[1].empty()) return false;
  const size_t index = parts[1][0];
  const std::string step = TextOf(tokens, parts[2]);
  const char direction = DirectionOf(step, tokens[index]);
  // With any other step, the direction may depend on a sign.
  const bool is_unit = step.find('=') == kNone || step.ends_with("=1");
  if (direction != 0 && is_unit && tokens[index + 1] == "!" &&
      tokens[index + 2] == "=") {
    replacements[index + 1] = direction == '+' ? "<" : ">";
    replacements[index + 2] = " ";
  }
  return false;
}

}  // namespace libacc::source
