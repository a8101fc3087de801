// Makes instruction handlers out of generic lambdas.

#ifndef TESTS_STAND_IN_PTX_OPERATIONS_H_
#define TESTS_STAND_IN_PTX_OPERATIONS_H_

#include <cstdint>
#include <type_traits>

#include "tests/stand_in/ptx/statement.h"
#include "tests/stand_in/ptx/thread.h"

namespace libacc::stand_in::ptx {

// The families of types. Each calls `pick` with a value of the C++ type that
// `type` stands for, and returns null for a type outside the family.
struct Integers {
  template <typename Pick>
  static Handler With(Type type, Pick pick) {
    switch (type) {
      case Type::kU16:
        return pick(uint16_t{});
      case Type::kU32:
        return pick(uint32_t{});
      case Type::kU64:
        return pick(uint64_t{});
      case Type::kS16:
        return pick(int16_t{});
      case Type::kS32:
        return pick(int32_t{});
      case Type::kS64:
        return pick(int64_t{});
      default:
        return nullptr;
    }
  }
};

struct Floats {
  template <typename Pick>
  static Handler With(Type type, Pick pick) {
    if (type == Type::kF32) return pick(float{});
    return type == Type::kF64 ? pick(double{}) : nullptr;
  }
};

struct Numbers {
  template <typename Pick>
  static Handler With(Type type, Pick pick) {
    if (type == Type::kU8) return pick(uint8_t{});
    if (type == Type::kS8) return pick(int8_t{});
    return IsFloat(type) ? Floats::With(type, pick)
                         : Integers::With(type, pick);
  }
};

template <typename F, typename T>
inline constexpr int kArity = std::is_invocable_v<F, T>      ? 1
                              : std::is_invocable_v<F, T, T> ? 2
                                                             : 3;

template <typename T, typename F>
void Apply(const Instruction& instruction, Thread& thread) {
  const T a = thread.Get<T>(instruction.a);
  const T b = thread.Get<T>(instruction.b);
  const T c = thread.Get<T>(instruction.c);
  if constexpr (kArity<F, T> == 1) {
    thread.Set(instruction.result, F{}(a));
  } else if constexpr (kArity<F, T> == 2) {
    thread.Set(instruction.result, F{}(a, b));
  } else {
    thread.Set(instruction.result, F{}(a, b, c));
  }
}

// The handler for "result = f(a, ...)" on operands of `type`.
template <typename Family, typename F>
Handler Operation(Type type, F /*f*/) {
  return Family::With(
      type, [](auto zero) -> Handler { return Apply<decltype(zero), F>; });
}

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_OPERATIONS_H_
