// Integer, bitwise and predicate operations.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <type_traits>

#include "tests/stand_in/ptx/operations.h"

namespace libacc::stand_in::ptx {
namespace {

__extension__ using Uint128 = unsigned __int128;

template <typename T>
constexpr uint32_t kBits = 8 * sizeof(T);

// PTX integers wrap, so sums and products are worked out without a sign.
constexpr auto Wrap(auto value) { return static_cast<uint64_t>(value); }

template <typename T>
constexpr auto Unsigned(T value) {
  return static_cast<std::make_unsigned_t<T>>(value);
}

template <typename T>
T HighProduct(T a, T b) {
  return static_cast<T>(static_cast<Uint128>(a) * static_cast<Uint128>(b) >>
                        kBits<T>);
}

// A GPU doesn't trap on a division by zero, or on one that overflows.
template <typename T>
T Divide(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return -Wrap(a);
  return a / b;
}

template <typename T>
T Reverse(T value) {
  uint64_t reversed = 0;
  for (uint32_t i = 0; i < kBits<T>; ++i) {
    reversed = reversed << 1 | (Wrap(value) >> i & 1);
  }
  return reversed;
}

// The count of a shift is a u32 whatever the type, and is clamped.
template <typename T>
void ShiftLeft(const Instruction& instruction, Thread& thread) {
  const auto count = thread.Get<uint32_t>(instruction.b);
  const auto value = thread.Get<uint64_t>(instruction.a);
  thread.Set<T>(instruction.result, count < kBits<T> ? value << count : 0);
}

template <typename T>
void ShiftRight(const Instruction& instruction, Thread& thread) {
  const auto count = thread.Get<uint32_t>(instruction.b);
  const T value = thread.Get<T>(instruction.a);
  thread.Set<T>(instruction.result, count < kBits<T>
                                        ? value >> count
                                        : value >> (kBits<T> - 1) >> 1);
}

template <typename T>
void WideMultiplyAdd(const Instruction& instruction, Thread& thread) {
  thread.Set(instruction.result, Wrap(thread.Get<T>(instruction.a)) *
                                         Wrap(thread.Get<T>(instruction.b)) +
                                     thread.Get<uint64_t>(instruction.c));
}

// The low bits of these results depend only on the low bits of the operands,
// so one handler serves every width, and predicates too.
template <typename F>
bool EmitAnyWidth(Statement& statement, Type type, F /*f*/) {
  statement.EmitOperation(Apply<uint64_t, F>, type, kArity<F, uint64_t>);
  return true;
}

template <typename F>
bool Emit(Statement& statement, Type type, F f) {
  statement.EmitOperation(Operation<Integers>(type, f), type, kArity<F, int>);
  return true;
}

bool DecodeProduct(Statement& s, Type type) {
  const size_t sources = s.opcode() == "mad" ? 3 : 2;
  Handler handler = nullptr;
  if (s.Take("lo")) {
    handler = WideMultiplyAdd<uint64_t>;
  } else if (s.Take("hi")) {
    handler = Operation<Integers>(type, [](auto a, auto b, auto c) {
      return Wrap(HighProduct(a, b)) + Wrap(c);
    });
  } else if (s.Take("wide") && SizeOf(type) < 8) {
    handler = Integers::With(type, [](auto zero) -> Handler {
      return WideMultiplyAdd<decltype(zero)>;
    });
  }
  s.EmitOperation(handler, type, sources);
  return true;
}

bool DecodeShift(Statement& s, Type type) {
  const bool left = s.opcode() == "shl";
  const Handler handler = Integers::With(type, [&](auto zero) -> Handler {
    return left ? ShiftLeft<decltype(zero)> : ShiftRight<decltype(zero)>;
  });
  s.EmitOperation(handler, type, 2);
  return true;
}

// GCC's rotations.
bool DecodeFunnelShift(Statement& s, Type type) {
  if (!s.Take("wrap") || type != Type::kU32) return false;
  if (s.Take("l")) {
    return EmitAnyWidth(s, type, [](auto low, auto high, auto count) {
      return (high << 32 | static_cast<uint32_t>(low)) << count % 32 >> 32;
    });
  }
  return s.Take("r") &&
         EmitAnyWidth(s, type, [](auto low, auto high, auto count) {
           return (high << 32 | static_cast<uint32_t>(low)) >> count % 32;
         });
}

// GCC's three-operand sums, "vadd.u32.u32.u32.add" and its "vsub".
bool DecodeVideoSum(Statement& s, Type type) {
  if (s.TakeType() != type || s.TakeType() != type || !s.Take("add")) {
    return false;
  }
  if (s.opcode() == "vadd") {
    return EmitAnyWidth(s, type,
                        [](auto a, auto b, auto c) { return a + b + c; });
  }
  return EmitAnyWidth(s, type,
                      [](auto a, auto b, auto c) { return a - b + c; });
}

bool DecodeBitwise(Statement& s, Type type) {
  const std::string_view op = s.opcode();
  if (op == "and") return EmitAnyWidth(s, type, std::bit_and<uint64_t>());
  if (op == "or") return EmitAnyWidth(s, type, std::bit_or<uint64_t>());
  if (op == "xor") return EmitAnyWidth(s, type, std::bit_xor<uint64_t>());
  if (op == "not") return EmitAnyWidth(s, type, std::bit_not<uint64_t>());
  if (op == "cnot") return Emit(s, type, [](auto a) { return a == 0; });
  if (op == "brev") return Emit(s, type, [](auto a) { return Reverse(a); });
  if (op == "popc") {
    return Emit(s, type, [](auto a) { return std::popcount(Unsigned(a)); });
  }
  if (op == "clz") {
    return Emit(s, type, [](auto a) { return std::countl_zero(Unsigned(a)); });
  }
  if (op == "shl" || op == "shr") return DecodeShift(s, type);
  return op == "shf" && DecodeFunnelShift(s, type);
}

}  // namespace

bool DecodeIntegerArithmetic(Statement& s, Type type) {
  const std::string_view op = s.opcode();
  if (op == "add") return EmitAnyWidth(s, type, std::plus<uint64_t>());
  if (op == "sub") return EmitAnyWidth(s, type, std::minus<uint64_t>());
  if (op == "neg") return EmitAnyWidth(s, type, std::negate<uint64_t>());
  if (op == "mul" || op == "mad") return DecodeProduct(s, type);
  if (op == "vadd" || op == "vsub") return DecodeVideoSum(s, type);
  if (op == "div") {
    return Emit(s, type, [](auto a, auto b) { return Divide(a, b); });
  }
  if (op == "rem") {
    return Emit(s, type, [](auto a, auto b) {
      return Wrap(a) - Wrap(Divide(a, b)) * Wrap(b);
    });
  }
  if (op == "abs") {
    return Emit(s, type, [](auto a) { return a > 0 ? Wrap(a) : -Wrap(a); });
  }
  if (op == "min") {
    return Emit(s, type, [](auto a, auto b) { return std::min(a, b); });
  }
  if (op == "max") {
    return Emit(s, type, [](auto a, auto b) { return std::max(a, b); });
  }
  return DecodeBitwise(s, type);
}

}  // namespace libacc::stand_in::ptx
