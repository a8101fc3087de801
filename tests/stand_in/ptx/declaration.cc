#include "tests/stand_in/ptx/declaration.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/strings/str_cat.h"

namespace libacc::stand_in::ptx {
namespace {

constexpr std::pair<std::string_view, Type> kTypes[] = {
    {"pred", Type::kPredicate}, {"b8", Type::kU8},   {"b16", Type::kU16},
    {"b32", Type::kU32},        {"b64", Type::kU64}, {"u8", Type::kU8},
    {"u16", Type::kU16},        {"u32", Type::kU32}, {"u64", Type::kU64},
    {"s8", Type::kS8},          {"s16", Type::kS16}, {"s32", Type::kS32},
    {"s64", Type::kS64},        {"f32", Type::kF32}, {"f64", Type::kF64},
};

constexpr std::pair<std::string_view, Space> kSpaces[] = {
    {"reg", Space::kRegister}, {"global", Space::kGlobal},
    {"const", Space::kConst},  {"shared", Space::kShared},
    {"local", Space::kLocal},  {"param", Space::kParam},
};

// Everything before the name.
Declaration ParseQualifiers(Cursor& cursor) {
  Declaration declaration;
  if (!BeginsDeclaration(cursor.Peek())) {
    cursor.Fail(absl::StrCat("unexpected '", cursor.Peek(), "'"));
    return declaration;
  }
  declaration.space = *ParseSpace(cursor.Next().substr(1));
  while (cursor.Peek().starts_with('.')) {
    const std::string_view word = cursor.Next().substr(1);
    if (const std::optional<Type> type = ParseType(word)) {
      declaration.type = *type;
    } else if (word == "align") {
      declaration.alignment = cursor.ExpectInteger();
    } else if (word == "v2" || word == "v4") {
      declaration.lanes = word[1] - '0';
    } else {
      cursor.Fail(absl::StrCat("unsupported qualifier '.", word, "'"));
    }
  }
  declaration.alignment = std::max(
      declaration.alignment, declaration.lanes * SizeOf(declaration.type));
  return declaration;
}

std::span<const Token> ParseInitialiser(Cursor& cursor) {
  if (cursor.Peek() == "{") return cursor.Braces();
  const std::span<const Token> start = cursor.rest();
  while (!cursor.done() && cursor.Peek() != ";" && cursor.Peek() != ",") {
    cursor.Next();
  }
  return start.first(start.size() - cursor.rest().size());
}

// The name and everything after it.
Declaration ParseDeclarator(Cursor& cursor, Declaration declaration) {
  declaration.name = cursor.Next();
  if (cursor.Accept("<")) {
    declaration.copies = cursor.ExpectInteger();
    cursor.Expect(">");
  }
  while (cursor.Accept("[")) {
    declaration.length *= cursor.Peek() == "]" ? 0 : cursor.ExpectInteger();
    cursor.Expect("]");
  }
  if (cursor.Accept("=")) declaration.initialiser = ParseInitialiser(cursor);
  if (declaration.length == 0 && !declaration.initialiser.empty()) {
    declaration.length =
        1 + std::count_if(declaration.initialiser.begin(),
                          declaration.initialiser.end(),
                          [](const Token& token) { return token.text == ","; });
  }
  return declaration;
}

}  // namespace

std::optional<Type> ParseType(std::string_view name) {
  for (const auto& [text, type] : kTypes) {
    if (text == name) return type;
  }
  return std::nullopt;
}

std::optional<Space> ParseSpace(std::string_view name) {
  for (const auto& [text, space] : kSpaces) {
    if (text == name) return space;
  }
  return std::nullopt;
}

uint32_t SizeOf(Type type) {
  switch (type) {
    case Type::kU16:
    case Type::kS16:
      return 2;
    case Type::kU32:
    case Type::kS32:
    case Type::kF32:
      return 4;
    case Type::kU64:
    case Type::kS64:
    case Type::kF64:
      return 8;
    default:
      return 1;
  }
}

uint64_t BitsAs(Literal literal, Type type) {
  if (type == Type::kF32 && literal.kind == Literal::Kind::kF64) {
    return std::bit_cast<uint32_t>(
        static_cast<float>(std::bit_cast<double>(literal.bits)));
  }
  if (type == Type::kF64 && literal.kind == Literal::Kind::kF32) {
    return std::bit_cast<uint64_t>(static_cast<double>(
        std::bit_cast<float>(static_cast<uint32_t>(literal.bits))));
  }
  if (type == Type::kPredicate) return literal.bits != 0 ? 1 : 0;
  return literal.bits;
}

bool BeginsDeclaration(std::string_view token) {
  return token.starts_with('.') && ParseSpace(token.substr(1));
}

Declaration ParseParameter(Cursor& cursor) {
  return ParseDeclarator(cursor, ParseQualifiers(cursor));
}

std::vector<Declaration> ParseDeclarations(Cursor& cursor) {
  const Declaration qualifiers = ParseQualifiers(cursor);
  std::vector<Declaration> declarations;
  do {
    declarations.push_back(ParseDeclarator(cursor, qualifiers));
  } while (cursor.Accept(","));
  cursor.Expect(";");
  return declarations;
}

uint64_t Place(const Declaration& declaration, uint64_t& end) {
  const uint64_t alignment = declaration.alignment;
  const uint64_t offset = (end + alignment - 1) / alignment * alignment;
  end = offset + declaration.bytes();
  return offset;
}

}  // namespace libacc::stand_in::ptx
