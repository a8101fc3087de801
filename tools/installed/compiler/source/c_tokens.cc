#include "tools/installed/compiler/source/c_tokens.h"

#include <algorithm>
#include <climits>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace libacc::source {
namespace {

size_t EndOfLine(std::string_view text, size_t at) {
  return std::min(text.find('\n', at), text.size());
}

// The end of the comment that starts at `text[at]`, or kNone.
size_t EndOfComment(std::string_view text, size_t at) {
  if (text.substr(at, 2) == "//") return EndOfLine(text, at);
  if (text.substr(at, 2) != "/*") return kNone;
  return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
}

size_t EndOfToken(std::string_view text, size_t at, Language language) {
  if (IsNameCharacter(text[at])) {
    while (at < text.size() && IsNameCharacter(text[at])) ++at;
    return at;
  }
  const size_t end = EndOfLiteral(text, at, language);
  return end == kNone ? at + 1 : end;
}

// The token after `template <...>`, whose `<` is at `i`.
size_t EndOfTemplateHead(const CTokens& tokens, size_t i) {
  for (int depth = 0; i < tokens.size(); i = tokens.Next(i)) {
    if (tokens[i] == "<") ++depth;
    if (tokens[i] == ">" && --depth == 0) return i + 1;
    if (tokens[i] == ";") break;
  }
  return i;
}

bool NamesFunction(const CTokens& tokens, size_t i) {
  if (tokens[i] == "operator") return true;
  return tokens[i + 1] == "(" && !LeadingName(tokens[i]).empty() &&
         !IsOneOf(tokens[i],
                  "__attribute__ __attribute alignas _Alignas decltype typeof "
                  "__typeof __typeof__ explicit requires");
}

// Reads a declaration up to its `;` or `{`, which becomes its `end`.
struct Head {
  Head(const CTokens& tokens, size_t first) : declaration{.first = first} {
    bool has_initialiser = false;
    size_t& i = declaration.end = first;
    while (i < tokens.size() && !IsOneOf(tokens[i], "; { }") &&
           !tokens.IsDirective(i)) {
      if (tokens[i] == "template" && tokens[i + 1] == "<") {
        declaration.is_template = true;
        i = EndOfTemplateHead(tokens, i + 1);
        continue;
      }
      has_initialiser |= tokens[i] == "=";
      opens_namespace |= tokens[i] == "namespace" ||
                         (tokens[i] == "extern" && tokens[i + 2] == "{");
      opens_class |= IsOneOf(tokens[i], "struct class union");
      if (declaration.function.empty() && !has_initialiser &&
          NamesFunction(tokens, i)) {
        declaration.function = tokens[i];
      }
      i = tokens.Next(i);
    }
    opens_class &= declaration.function.empty() && !has_initialiser;
  }

  CDeclaration declaration;
  bool opens_namespace = false;
  bool opens_class = false;
};

}  // namespace

std::optional<std::string_view> AfterPragma(std::string_view line,
                                            std::string_view name) {
  if (!absl::ConsumePrefix(&line, "#")) return std::nullopt;
  for (const std::string_view word : {std::string_view("pragma"), name}) {
    line = Trim(line);
    if (LeadingName(line) != word) return std::nullopt;
    line.remove_prefix(word.size());
  }
  return Trim(line);
}

bool IsLoopHint(std::string_view line) {
  const auto text = AfterPragma(line, "GCC");
  return text && IsOneOf(LeadingName(Trim(*text)), "ivdep novector unroll");
}

CTokens::CTokens(std::string_view text, Language language) : line_markers_(1) {
  uint32_t lines = 0;
  const auto add = [&](std::string_view token) {
    tokens_.push_back({token, static_cast<uint32_t>(size() + 1),
                       static_cast<uint32_t>(line_markers_.size() - 1), lines});
  };
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    if (absl::ascii_isspace(text[at])) {
      end = at + 1;
    } else if (text[at] == '#') {
      end = EndOfLine(text, at);
      const std::string_view line = text.substr(at, end - at);
      if (AfterPragma(line, "acc") || IsLoopHint(line)) add(line);
      if (std::optional<Position> marker = ParseLineMarker(line)) {
        line_markers_.push_back(*std::move(marker));
        lines = 0;
        ++end;
        continue;
      }
    } else if (end = EndOfComment(text, at); end == kNone) {
      end = EndOfToken(text, at, language);
      add(text.substr(at, end - at));
    }
    lines += std::ranges::count(text.substr(at, end - at), '\n');
  }
  PairBrackets();
}

void CTokens::PairBrackets() {
  std::vector<size_t> open;
  for (size_t i = 0; i < size(); ++i) {
    const char c = tokens_[i].text.front();
    if (c == '(' || c == '[' || c == '{') {
      open.push_back(i);
    } else if ((c == ')' || c == ']' || c == '}') && !open.empty()) {
      tokens_[open.back()].next = i + 1;
      open.pop_back();
    }
  }
}

Position CTokens::PositionOf(size_t i) const {
  Position position = line_markers_[tokens_[i].line_marker];
  position.line = static_cast<int>(std::min<int64_t>(
      int64_t{position.line} + tokens_[i].lines_after_marker, INT_MAX));
  return position;
}

size_t CTokens::SkipDirectives(size_t i) const {
  while (IsDirective(i)) ++i;
  return i;
}

size_t CTokens::EndOfStatement(size_t i, int depth) const {
  constexpr int kDeepest = 1000;
  const CTokens& tokens = *this;
  i = SkipDirectives(i);
  if (depth > kDeepest) return size();
  if (tokens[i] == "{") return Next(i);
  if (IsOneOf(tokens[i], "for while switch")) {
    return EndOfStatement(Next(i + 1), depth + 1);
  }
  if (tokens[i] == "if") {
    if (tokens[i + 1] == "constexpr") ++i;
    i = EndOfStatement(Next(i + 1), depth + 1);
    return tokens[i] == "else" ? EndOfStatement(i + 1, depth + 1) : i;
  }
  if (tokens[i] == "do") i = EndOfStatement(i + 1, depth + 1);
  while (i < size() && !IsOneOf(tokens[i], "; }")) i = Next(i);
  return tokens[i] == ";" ? i + 1 : i;
}

std::vector<CDeclaration> FindDeclarations(const CTokens& tokens) {
  std::vector<CDeclaration> declarations;
  std::vector<size_t> class_ends;  // Of each open scope; 0 for a namespace.
  for (size_t i = 0; i < tokens.size();) {
    Head head(tokens, i);
    CDeclaration& declaration = head.declaration;
    const size_t stop = declaration.end;
    i = stop + 1;
    if (tokens[stop] == "}") {
      if (!class_ends.empty()) class_ends.pop_back();
    } else if (tokens[stop] == "{" &&
               (head.opens_namespace || head.opens_class)) {
      class_ends.push_back(head.opens_namespace ? 0 : tokens.Next(stop));
    } else if (!tokens.IsDirective(stop)) {
      declaration.has_body = tokens[stop] == "{";
      declaration.end_of_class = class_ends.empty() ? 0 : class_ends.back();
      declaration.end = i = tokens.Next(stop);
      declarations.push_back(declaration);
    }
  }
  return declarations;
}

}  // namespace libacc::source
