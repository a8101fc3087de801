// What the functions share: the parts of a floating-point number, polynomials,
// and arithmetic at twice the precision.

#ifndef RUNTIME_MATH_REAL_H_
#define RUNTIME_MATH_REAL_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "runtime/math/value.h"

namespace libacc::math {

template <typename T>
inline constexpr bool kIsDouble = sizeof(T) == 8;
template <typename T>
inline constexpr int kDigits = std::numeric_limits<T>::digits;
template <typename T>
inline constexpr int kBias = std::numeric_limits<T>::max_exponent - 1;
template <typename T>
inline constexpr T kInfinity = std::numeric_limits<T>::infinity();
template <typename T>
inline constexpr T kNan = std::numeric_limits<T>::quiet_NaN();

template <typename T>
consteval T TwoTo(int exponent) {
  T power = 1;
  for (; exponent > 0; --exponent) power *= 2;
  for (; exponent < 0; ++exponent) power /= 2;
  return power;
}

// The GPU's integers have 32 bits, so the sign and the exponent are handled in
// the top word of a double. A float is its own top word.
template <typename T>
inline constexpr int kExponentShift = kIsDouble<T> ? 20 : 23;
inline constexpr int32_t kSignBit = std::numeric_limits<int32_t>::min();

inline Int TopWord(Value<float> x) { return BitCast<int32_t>(x); }
inline Int TopWord(Value<double> x) {
  return Int(Writer::Current().Unpack(x).second);
}
inline Int LowWord(Value<double> x) {
  return Int(Writer::Current().Unpack(x).first);
}
inline Value<double> FromWords(Int top, Int low) {
  return Value<double>(Writer::Current().Pack(kTypeOf<double>, low, top));
}

template <typename T>
Value<T> WithTopWord(Value<T> x, Int top) {
  if constexpr (kIsDouble<T>) {
    return FromWords(top, LowWord(x));
  } else {
    return BitCast<T>(top);
  }
}

// Negates x if `word` is negative.
template <typename T>
Value<T> FlipSign(Value<T> x, Int word) {
  return WithTopWord(x, TopWord(x) ^ (word & kSignBit));
}

// x * 2^n, where both x and that are normal numbers.
template <typename T>
Value<T> AddToExponent(Value<T> x, Int n) {
  return WithTopWord(x, TopWord(x) + (n << kExponentShift<T>));
}

// 2^n, which must be a normal number.
template <typename T>
Value<T> PowerOfTwo(Int n) {
  return AddToExponent<T>(Variable<T>(1), n);
}

template <typename T>
Bool IsNan(Value<T> x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

template <typename T>
Bool IsFinite(Value<T> x) {
  return Abs(x) < kInfinity<T>;
}

// x = fraction * 2^exponent.
template <typename T>
struct Parts {
  Value<T> fraction;
  Int exponent;
};

// For a positive finite x. The fraction lies between about 0.7071 and twice
// that, so its logarithm is small.
template <typename T>
Parts<T> Decompose(Value<T> x) {
  constexpr int32_t kLeastFraction = kIsDouble<T> ? 0x3fe6a09e : 0x3f3504f3;
  const Bool subnormal = TopWord(x) < (1 << kExponentShift<T>);
  const Value<T> normal = x * Select<T>(subnormal, TwoTo<T>(kDigits<T>), 1);
  const Int exponent = (TopWord(normal) - kLeastFraction) >> kExponentShift<T>;
  return {AddToExponent(normal, -exponent),
          Select(subnormal, exponent - kDigits<T>, exponent)};
}

template <typename T>
struct Whole {
  Value<T> real;
  Int integer;
};

// The whole number nearest to x * factor, which must be below 2^22 for a float
// and 2^31 for a double. Adding a large number pushes the fraction out, and
// leaves the integer in the last bits; conversions are slower.
template <typename T>
Whole<T> NearestWhole(Value<T> x, T factor) {
  constexpr T kShifter = 3 * TwoTo<T>(kDigits<T> - 2);
  const Value<T> shifted = Fma(x, factor, kShifter);
  if constexpr (kIsDouble<T>) {
    return {shifted - kShifter, LowWord(shifted)};
  } else {
    return {shifted - kShifter,
            TopWord(shifted) - std::bit_cast<int32_t>(kShifter)};
  }
}

// 1 / x to 19 bits or more. Subnormal numbers count as zero.
template <typename T>
Value<T> RoughReciprocal(Value<T> x) {
  return Compute<T>("rcp.approx.ftz", {x});
}

// 1 / x within an ulp, where both are normal numbers.
template <typename T>
Value<T> Reciprocal(Value<T> x) {
  const Value<T> rough = RoughReciprocal(x);
  if constexpr (!kIsDouble<T>) return rough;
  const Value<T> error = Fma(-x, rough, 1);
  return Fma(Fma(error, error, error), rough, rough);
}

// The coefficients start with the constant one. A float fits into its
// instruction, but a literal double takes two more, and often two registers.
template <typename T, size_t kCount>
Value<T> Polynomial(Value<T> x, const std::array<T, kCount>& coefficients) {
  const std::conditional_t<kIsDouble<T>, Table<T>, std::array<T, kCount>> p(
      coefficients);
  Value<T> sum = p[kCount - 1];
  for (size_t i = kCount - 1; i-- > 0;) sum = Fma(sum, x, p[i]);
  return sum;
}

// A number held as the sum of two, of which `low` is much the smaller.
template <typename T>
struct Pair {
  Value<T> high;
  Value<T> low;
};

template <typename T>
Pair<T> AsPair(const std::array<T, 2>& constant) {
  return {constant[0], constant[1]};
}

// Exact, provided that `large` is a multiple of the ulp of `small`.
template <typename T>
Pair<T> OrderedSum(Value<T> large, Value<T> small) {
  const Value<T> sum = large + small;
  return {sum, (large - sum) + small};
}

// Exact, provided that the one that is larger in size is not negative.
template <typename T>
Pair<T> SumOfPositive(Value<T> a, Value<T> b) {
  return OrderedSum(Max(a, b), Min(a, b));
}

template <typename T>
Pair<T> Add(Value<T> large, Pair<T> small) {
  const Pair<T> sum = OrderedSum(large, small.high);
  return {sum.high, sum.low + small.low};
}

// Makes `low` no more than the rounding error of `high`.
template <typename T>
Pair<T> Normalize(Pair<T> x) {
  return OrderedSum(x.high, x.low);
}

template <typename T>
Value<T> Collapse(Pair<T> x) {
  return x.high + x.low;
}

template <typename T>
Pair<T> Select(Bool condition, Pair<T> yes, Pair<T> no) {
  return {Select(condition, yes.high, no.high),
          Select(condition, yes.low, no.low)};
}

template <typename T>
Pair<T> ExactProduct(Value<T> a, Value<T> b) {
  const Value<T> product = a * b;
  return {product, Fma(a, b, -product)};
}

template <typename T>
Pair<T> Multiply(Pair<T> a, Value<T> b) {
  const Pair<T> product = ExactProduct(a.high, b);
  return {product.high, Fma(a.low, b, product.low)};
}

template <typename T>
Pair<T> Multiply(Pair<T> a, Pair<T> b) {
  const Pair<T> product = Multiply(a, b.high);
  return {product.high, Fma(a.high, b.low, product.low)};
}

// The divisor is normalized, and fit for Reciprocal.
template <typename T>
Pair<T> Divide(Pair<T> a, Pair<T> b) {
  const Value<T> inverse = Reciprocal(b.high);
  const Value<T> quotient = a.high * inverse;
  const Value<T> rest =
      Fma(-quotient, b.high, a.high) + Fma(-quotient, b.low, a.low);
  return {quotient, rest * inverse};
}

}  // namespace libacc::math

#endif  // RUNTIME_MATH_REAL_H_
