// PTX's types, state spaces and variable declarations.

#ifndef TESTS_STAND_IN_PTX_DECLARATION_H_
#define TESTS_STAND_IN_PTX_DECLARATION_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "tests/stand_in/ptx/tokens.h"

namespace libacc::stand_in::ptx {

// An untyped ".b32" counts as ".u32", and so on.
enum class Type {
  kPredicate,
  kU8,
  kU16,
  kU32,
  kU64,
  kS8,
  kS16,
  kS32,
  kS64,
  kF32,
  kF64,
};

enum class Space { kRegister, kGlobal, kConst, kShared, kLocal, kParam };

// Both take a name without its dot.
std::optional<Type> ParseType(std::string_view name);
std::optional<Space> ParseSpace(std::string_view name);

uint32_t SizeOf(Type type);
inline bool IsFloat(Type type) {
  return type == Type::kF32 || type == Type::kF64;
}

// The bits that `literal` has as a value of `type`.
uint64_t BitsAs(Literal literal, Type type);

struct Declaration {
  Space space = Space::kRegister;
  Type type = Type::kU8;
  std::string_view name;
  uint32_t alignment = 1;
  uint32_t lanes = 1;   // Of a vector type.
  uint64_t length = 1;  // Of an array; 0 if it is left open.
  uint32_t copies = 0;  // The N of "%r<N>".
  std::span<const Token> initialiser;

  uint64_t bytes() const { return length * lanes * SizeOf(type); }
};

// Whether `token` is a state space, with which every declaration begins.
bool BeginsDeclaration(std::string_view token);

// One declaration without its terminator, as in a parameter list.
Declaration ParseParameter(Cursor& cursor);
// A whole statement such as ".reg .u32 %a, %b;".
std::vector<Declaration> ParseDeclarations(Cursor& cursor);

// Gives `declaration` the next offset in an area that so far ends at `end`.
uint64_t Place(const Declaration& declaration, uint64_t& end);

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_DECLARATION_H_
