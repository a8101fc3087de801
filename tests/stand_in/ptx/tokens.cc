#include "tests/stand_in/ptx/tokens.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdlib>

#include "absl/strings/str_cat.h"

namespace libacc::stand_in::ptx {
namespace {

bool IsWordCharacter(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c == '$' || c == '%' || c == '.';
}

size_t LengthThrough(std::string_view text, std::string_view end, size_t from) {
  const size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

size_t TokenLength(std::string_view text) {
  if (text.starts_with("//")) return LengthThrough(text, "\n", 2);
  if (text.starts_with("/*")) return LengthThrough(text, "*/", 2);
  if (text.starts_with('"')) return LengthThrough(text, "\"", 1);
  const size_t word =
      std::find_if_not(text.begin(), text.end(), IsWordCharacter) -
      text.begin();
  return std::max<size_t>(word, 1);
}

std::optional<Literal> ParseLiteral(std::string_view token) {
  if (token.empty() || token[0] < '0' || token[0] > '9') return std::nullopt;
  if (token.ends_with('U')) token.remove_suffix(1);
  const std::string text(token);
  char* end = nullptr;
  Literal literal;
  if (text.starts_with("0f") || text.starts_with("0F")) {
    literal = {Literal::Kind::kF32, std::strtoull(&text[2], &end, 16)};
  } else if (text.starts_with("0d") || text.starts_with("0D")) {
    literal = {Literal::Kind::kF64, std::strtoull(&text[2], &end, 16)};
  } else if (text.find('.') != std::string::npos) {
    literal = {Literal::Kind::kF64,
               std::bit_cast<uint64_t>(std::strtod(text.c_str(), &end))};
  } else {
    literal.bits = std::strtoull(text.c_str(), &end, 0);
  }
  return *end == '\0' ? std::optional(literal) : std::nullopt;
}

Literal Negate(Literal literal) {
  switch (literal.kind) {
    case Literal::Kind::kF32:
      return {literal.kind, literal.bits ^ (uint64_t{1} << 31)};
    case Literal::Kind::kF64:
      return {literal.kind, literal.bits ^ (uint64_t{1} << 63)};
    default:
      return {literal.kind, -literal.bits};
  }
}

}  // namespace

std::vector<Token> Tokenize(std::string_view text) {
  std::vector<Token> tokens;
  int line = 1;
  while (!text.empty()) {
    std::string_view token = text.substr(0, TokenLength(text));
    if (token == ".loc" || token == ".file") {
      token = text.substr(0, LengthThrough(text, "\n", 0));
    } else if (std::isspace(static_cast<unsigned char>(token[0])) == 0 &&
               !token.starts_with("//") && !token.starts_with("/*")) {
      tokens.push_back({token, line});
    }
    line += std::count(token.begin(), token.end(), '\n');
    text.remove_prefix(token.size());
  }
  return tokens;
}

std::string_view Cursor::Next() {
  if (done()) {
    Fail("unexpected end");
    return {};
  }
  const Token token = rest_.front();
  rest_ = rest_.subspan(1);
  line_ = token.line;
  return token.text;
}

bool Cursor::Accept(std::string_view text) {
  if (Peek() != text) return false;
  Next();
  return true;
}

void Cursor::Expect(std::string_view text) {
  if (const std::string_view found = Next(); found != text) {
    Fail(absl::StrCat("expected '", text, "', found '", found, "'"));
  }
}

void Cursor::SkipPast(std::string_view text) {
  while (!done() && Peek() != text) Next();
  Expect(text);
}

std::span<const Token> Cursor::Braces() {
  Expect("{");
  const std::span<const Token> inside = rest_;
  for (int depth = 1; depth > 0;) {
    const std::string_view token = Next();
    if (!error_.empty()) return {};
    if (token == "{") ++depth;
    if (token == "}") --depth;
  }
  return inside.first(inside.size() - rest_.size() - 1);
}

std::optional<Literal> Cursor::AcceptLiteral() {
  const bool negative = Peek() == "-";
  const std::optional<Literal> literal = ParseLiteral(Peek(negative ? 1 : 0));
  if (!literal) return std::nullopt;
  if (negative) Next();
  Next();
  return negative ? Negate(*literal) : *literal;
}

uint64_t Cursor::ExpectInteger() {
  const std::optional<Literal> literal = AcceptLiteral();
  if (literal && literal->kind == Literal::Kind::kInteger) return literal->bits;
  Fail(absl::StrCat("expected an integer, found '", Peek(), "'"));
  return 0;
}

void Cursor::Fail(std::string_view reason) {
  if (error_.empty()) error_ = absl::StrCat("line ", line_, ": ", reason);
  rest_ = {};
}

}  // namespace libacc::stand_in::ptx
