// Roots and whole powers.

#ifndef RUNTIME_MATH_ALGEBRAIC_H_
#define RUNTIME_MATH_ALGEBRAIC_H_

#include <cstdint>

#include "runtime/math/real.h"

namespace libacc::math {

// The GPU's rough logarithm and exponential give 20 bits, and each of Newton's
// steps as many again.
template <typename T>
Value<T> Cbrt(Value<T> x) {
  const Parts<T> parts = Decompose(Abs(x));
  const Int third = parts.exponent / 3;
  const Value<T> a = AddToExponent(parts.fraction, parts.exponent - third * 3);
  const Value<float> log2 = Compute<float>("lg2.approx", {Convert<float>(a)});
  const Value<T> inverse_square =
      Convert<T>(Compute<float>("ex2.approx", {log2 * (-2.0F / 3)}));
  const Value<T> slope = inverse_square * (T{1} / 3);
  Value<T> root = a * inverse_square;
  for (int bits = 20; bits < kDigits<T>; bits += 20) {
    const Pair<T> square = ExactProduct(root, root);
    root = Fma(Fma(-square.low, root, Fma(-square.high, root, a)), slope, root);
  }
  return Select(IsFinite(x) & (x != 0), CopySign(AddToExponent(root, third), x),
                x);
}

template <typename T>
Value<T> Hypot(Value<T> x, Value<T> y) {
  // Where a square might leave T's range, both are scaled first.
  constexpr T kLarge = TwoTo<T>(kBias<T> / 3);
  constexpr T kScale = TwoTo<T>(3 * kBias<T> / 4);
  const Bool swap = Abs(y) > Abs(x);
  const Value<T> more = Select(swap, Abs(y), Abs(x));
  const Value<T> less = Select(swap, x, y);
  const auto scale = [&](T if_large) {
    return Select<T>(more > kLarge, if_large,
                     Select<T>(more < 1 / kLarge, 1 / if_large, 1));
  };
  const Value<T> inward = scale(1 / kScale);
  const Value<T> a = more * inward;
  const Value<T> b = less * inward;
  return Select<T>(Max(Abs(x), Abs(y)) == kInfinity<T>, kInfinity<T>,
                   Sqrt(Fma(a, a, b * b)) * scale(kScale));
}

// Fortran's x**n. It multiplies in the order that the host does.
template <typename T>
Value<T> Powi(Value<T> x, Int n) {
  Variable<uint32_t> bits(BitCast<uint32_t>(Abs(n)));
  Variable<T> square(x);
  Variable<T> product(1);
  Repeat([&] {
    product.Set(Select<T>((bits & 1) == 0, product, product * square));
    square.Set(square * square);
    bits.Set(bits >> 1);
    return bits != 0;
  });
  return Amend<T>(product, n < 0, [&] { return 1 / product; });
}

}  // namespace libacc::math

#endif  // RUNTIME_MATH_ALGEBRAIC_H_
