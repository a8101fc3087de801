// Numbers whose arithmetic writes PTX rather than computing. While a Writer
// lives, `Fma(x, x, 1)` appends
//
//   fma.rn.f64 %m2,%m1,%m1,0d3ff0000000000000;
//
// to it, and returns the register. So one template gives a function for float
// and for double, and building libacc needs no compiler for the GPU. C++'s `if`
// and `for` decide what is written; If and Repeat decide on the device.

#ifndef RUNTIME_MATH_VALUE_H_
#define RUNTIME_MATH_VALUE_H_

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>

#include "absl/functional/function_ref.h"
#include "runtime/math/writer.h"

namespace libacc::math {

template <typename T>
inline constexpr Type kTypeOf = {std::same_as<T, bool>    ? 'p'
                                 : std::floating_point<T> ? 'f'
                                 : std::is_signed_v<T>    ? 's'
                                                          : 'u',
                                 8 * sizeof(T)};

template <typename T>
class Value;
using Bool = Value<bool>;
using Int = Value<int32_t>;
using Word = Value<uint64_t>;

// The instruction's last suffix is the type of its first source.
template <typename Result>
Value<Result> Compute(std::string_view opcode,
                      std::initializer_list<Operand> sources) {
  return Value<Result>(
      Writer::Current().Compute(kTypeOf<Result>, opcode, sources));
}

// A register or a literal. Floating-point operations round to nearest, and the
// driver's compiler may not fuse them.
template <typename T>
class Value : public Operand {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix both freely.
  Value(T literal) : Operand{kTypeOf<T>, true, BitsOf(literal)} {}
  explicit Value(Operand operand) : Operand(operand) {}

  friend Value operator+(Value a, Value b) {
    return Compute<T>(kReal ? "add.rn" : "add", {a, b});
  }
  friend Value operator-(Value a, Value b) {
    return Compute<T>(kReal ? "sub.rn" : "sub", {a, b});
  }
  friend Value operator*(Value a, Value b) {
    return Compute<T>(kReal ? "mul.rn" : "mul.lo", {a, b});
  }
  friend Value operator/(Value a, Value b) {
    return Compute<T>(kReal ? "div.rn" : "div", {a, b});
  }
  friend Value operator-(Value a) { return Compute<T>("neg", {a}); }
  friend Value Abs(Value a) { return Compute<T>("abs", {a}); }
  // These two pass over a NaN.
  friend Value Min(Value a, Value b) { return Compute<T>("min", {a, b}); }
  friend Value Max(Value a, Value b) { return Compute<T>("max", {a, b}); }

  friend Value Fma(Value a, Value b, Value c) {
    return Compute<T>("fma.rn", {a, b, c});
  }
  friend Value Sqrt(Value a) { return Compute<T>("sqrt.rn", {a}); }
  friend Value CopySign(Value magnitude, Value sign) {
    return Compute<T>("copysign", {sign, magnitude});
  }

  friend Value operator&(Value a, Value b) { return Bitwise("and", a, b); }
  friend Value operator|(Value a, Value b) { return Bitwise("or", a, b); }
  friend Value operator^(Value a, Value b) { return Bitwise("xor", a, b); }
  // A count may be the width or more.
  friend Value operator<<(Value a, Int count) {
    return Bitwise("shl", a, count);
  }
  friend Value operator>>(Value a, Int count) {
    return Compute<T>("shr", {a, count});
  }

  friend Bool operator!(Value a) { return Compute<bool>("not", {a}); }
  friend Bool operator==(Value a, Value b) { return Test("setp.eq", a, b); }
  friend Bool operator!=(Value a, Value b) {
    return Test(kReal ? "setp.neu" : "setp.ne", a, b);
  }
  friend Bool operator<(Value a, Value b) { return Test("setp.lt", a, b); }
  friend Bool operator<=(Value a, Value b) { return Test("setp.le", a, b); }
  friend Bool operator>(Value a, Value b) { return b < a; }
  friend Bool operator>=(Value a, Value b) { return b <= a; }

 private:
  static constexpr bool kReal = std::floating_point<T>;

  static uint64_t BitsOf(T literal) {
    return std::bit_cast<
        std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>(literal);
  }
  static Value Bitwise(std::string_view opcode, Operand a, Operand b) {
    if (a.type.kind != 'p') a.type.kind = 'b';
    return Compute<T>(opcode, {a, b});
  }
  static Bool Test(std::string_view opcode, Value a, Value b) {
    return Compute<bool>(opcode, {a, b});
  }
};

template <typename T>
Value<T> Select(Bool condition, Value<T> yes,
                std::type_identity_t<Value<T>> no) {
  return Compute<T>("selp", {yes, no, condition});
}

// The same bits as another type.
template <typename To, typename From>
Value<To> BitCast(Value<From> x) {
  static_assert(sizeof(To) == sizeof(From));
  return Value<To>(Operand{kTypeOf<To>, x.is_literal, x.bits});
}

// The nearest number of another type; an integer wraps or is extended.
template <typename To, typename From>
Value<To> Convert(Value<From> x) {
  static_assert(std::floating_point<To> || std::integral<From>);
  if constexpr (std::same_as<To, From>) {
    return x;
  } else {
    const bool rounds = std::floating_point<To> &&
                        (std::integral<From> || sizeof(To) < sizeof(From));
    return Value<To>(
        Writer::Current().Convert(kTypeOf<To>, rounds ? ".rn" : "", x));
  }
}

// A whole number, of any type. `direction` is PTX's: ".rzi" is toward zero.
template <typename To, typename From>
Value<To> RoundAs(std::string_view direction, Value<From> x) {
  return Value<To>(Writer::Current().Convert(kTypeOf<To>, direction, x));
}

// A register that may be set again. A Value copied from it changes with it.
template <typename T>
class Variable : public Value<T> {
 public:
  explicit Variable(Value<T> first) : Value<T>(Compute<T>("mov", {first})) {}

  void Set(Value<T> value) { Writer::Current().Assign(*this, value); }
};

// Numbers of 64 bits in the device's constant memory.
template <typename T>
class Table {
 public:
  template <size_t kCount>
  explicit Table(const std::array<T, kCount>& numbers)
      : address_(Writer::Current().AddTable(
            std::bit_cast<std::array<uint64_t, kCount>>(numbers))) {}

  // Makes the table start that many numbers later.
  void Skip(Int count) {
    address_ = address_ + Convert<uint64_t>(count * sizeof(T));
  }

  Value<T> operator[](size_t index) const {
    return Value<T>(Writer::Current().LoadConstant(kTypeOf<T>, address_,
                                                   index * sizeof(T)));
  }

 private:
  Word address_;
};

inline void If(Bool condition, absl::FunctionRef<void()> body) {
  Writer& writer = Writer::Current();
  const int end = writer.NewLabel();
  writer.JumpIf(!condition, end);
  body();
  writer.Place(end);
}

// Runs `body`, and again for as long as it returns true.
inline void Repeat(absl::FunctionRef<Bool()> body) {
  Writer& writer = Writer::Current();
  const int start = writer.NewLabel();
  writer.Place(start);
  writer.JumpIf(body(), start);
}

// As Select, but `instead` is computed only when it is needed.
template <typename T, typename Function>
Value<T> Amend(Value<T> usual, Bool rare, Function instead) {
  Variable<T> result(usual);
  If(rare, [&] { result.Set(instead()); });
  return result;
}

}  // namespace libacc::math

#endif  // RUNTIME_MATH_VALUE_H_
