// log, and the functions that are made of it. Each writes its argument as
// 2^e (1 + f) with a small f. With u = 2f / (2 + f),
// ln(1 + f) = u + u^3/12 + u^5/80 + ...

#ifndef RUNTIME_MATH_LOGARITHM_H_
#define RUNTIME_MATH_LOGARITHM_H_

#include "runtime/math/constants.h"
#include "runtime/math/exact.h"
#include "runtime/math/exponential.h"
#include "runtime/math/real.h"

namespace libacc::math {

template <typename T>
Pair<T> SeriesArgument(Value<T> f) {
  const Value<T> inverse = Reciprocal(Fma(f, 0.5, 1));
  const Value<T> u = f * inverse;
  return {u, Fma(u * -0.5, f, f - u) * inverse};
}

template <typename T>
Pair<T> AddMultipleOfLn2(Int e, Pair<T> small) {
  const Value<T> times = Convert<T>(e);
  return Add<T>(times * Constants<T>::kLn2[0],
                {small.high, Fma(times, Constants<T>::kLn2[1], small.low)});
}

// ln(2^e (1 + f)), with about four bits more than T has.
template <typename T>
Pair<T> LogOfParts(Int e, Value<T> f) {
  const Pair<T> u = SeriesArgument(f);
  const Value<T> square = u.high * u.high;
  const Value<T> rest =
      Fma(square * u.high, Polynomial(square, Constants<T>::kLog), u.low);
  return AddMultipleOfLn2<T>(e, {u.high, rest});
}

template <typename T>
Pair<T> LogOfPositive(Value<T> x) {
  const Parts<T> parts = Decompose(x);
  return LogOfParts(parts.exponent, parts.fraction - 1);
}

// With about eleven bits more, since pow multiplies the error by up to 745.
template <typename T>
Pair<T> PreciseLogOfPositive(Value<T> x) {
  using C = Constants<T>;
  const Parts<T> parts = Decompose(x);
  const Pair<T> u = SeriesArgument(parts.fraction - 1);
  const Pair<T> square = ExactProduct(u.high, u.high);
  const Pair<T> factor = OrderedSum<T>(
      C::kTwelfth[0], Fma(square.high, Polynomial(square.high, C::kPreciseLog),
                          C::kTwelfth[1]));
  const Pair<T> rest = Multiply(Multiply(square, u.high), factor);
  const Value<T> slope = Fma(Fma(square.high, 0.0625, 0.25), square.high, 1);
  const Pair<T> sum = Add<T>(u.high, {rest.high, Fma(u.low, slope, rest.low)});
  return Normalize(AddMultipleOfLn2(parts.exponent, sum));
}

template <typename T>
Bool IsPositiveAndFinite(Value<T> x) {
  return (x > 0) & (x < kInfinity<T>);
}

// y, if x is positive and finite; otherwise the logarithm of x.
template <typename T>
Value<T> WithLimitsOfLog(Value<T> y, Value<T> x) {
  return Amend(y, !IsPositiveAndFinite(x), [&] {
    return Select<T>(x == 0, -kInfinity<T>, Select(x > 0, x, kNan<T>));
  });
}

template <typename T>
Value<T> Log(Value<T> x) {
  return WithLimitsOfLog(Collapse(LogOfPositive(x)), x);
}

template <typename T>
Value<T> LogTimes(Value<T> x, const std::array<T, 2>& factor) {
  return WithLimitsOfLog(Collapse(Multiply(LogOfPositive(x), AsPair(factor))),
                         x);
}

template <typename T>
Value<T> Log2(Value<T> x) {
  return LogTimes(x, Constants<T>::kLog2E);
}

template <typename T>
Value<T> Log10(Value<T> x) {
  return LogTimes(x, Constants<T>::kLog10E);
}

template <typename T>
Value<T> Log1p(Value<T> x) {
  const Pair<T> sum = SumOfPositive<T>(x, 1);
  const Parts<T> parts = Decompose(sum.high);
  const Bool small = parts.exponent == 0;
  const Pair<T> y =
      LogOfParts(parts.exponent, Select(small, x, parts.fraction - 1));
  const Value<T> lost =
      Select<T>(small, 0, sum.low * RoughReciprocal(sum.high));
  return WithLimitsOfLog(CopySign(y.high + (y.low + lost), x), x + 1);
}

// From here on, x^2 + 1 is as good as x^2, and both asinh and acosh are ln 2x.
template <typename T>
inline constexpr T kHugeForArea = TwoTo<T>(kDigits<T> + 2);

template <typename T>
Value<T> AreaFromExcess(Value<T> x, Value<T> excess) {
  constexpr T kLn2 = Constants<T>::kLn2[0] + Constants<T>::kLn2[1];
  const Bool huge = x > kHugeForArea<T>;
  return Log1p(Select(huge, x, excess)) + Select<T>(huge, kLn2, 0);
}

template <typename T>
Value<T> Asinh(Value<T> x) {
  const Value<T> a = Abs(x);
  const Value<T> excess = Fma(a, a / (Sqrt(Fma(a, a, 1)) + 1), a);
  return CopySign(AreaFromExcess(a, excess), x);
}

template <typename T>
Value<T> Acosh(Value<T> x) {
  const Value<T> t = x - 1;
  return Select<T>(x < 1, kNan<T>,
                   AreaFromExcess(x, t + Sqrt(Fma(t, t, t * 2))));
}

template <typename T>
Value<T> Atanh(Value<T> x) {
  const Value<T> a = Abs(x);
  const Value<T> twice = a * 2;
  const Value<T> y = Log1p(Fma(twice, a / (1 - a), twice)) * 0.5;
  return Select<T>(a > 1, kNan<T>, CopySign(y, x));
}

// x^y where x is not positive, or either is not finite. `usual` is |x|^y, if
// both are finite and x is not zero.
template <typename T>
Value<T> UnusualPow(Value<T> x, Value<T> y, Value<T> usual) {
  const Value<T> a = Abs(x);
  const Value<T> limit = Select<T>((a > 1) ^ (y > 0), 0, kInfinity<T>);
  const Value<T> size =
      Select(IsPositiveAndFinite(a) & IsFinite(y), usual, limit);
  const Bool whole = Trunc(y) == y;
  const Bool odd = whole & (Trunc(y * 0.5) != y * 0.5);
  const Bool undefined =
      IsNan(x) | IsNan(y) | (IsPositiveAndFinite(-x) & !whole);
  const Bool one = (y == 0) | (x == 1) | ((a == 1) & (Abs(y) == kInfinity<T>));
  return Select<T>(
      one, 1,
      Select<T>(undefined, kNan<T>, Select(odd, CopySign(size, x), size)));
}

template <typename T>
Value<T> Pow(Value<T> x, Value<T> y) {
  const Value<T> usual = ExpOfPair(Multiply(PreciseLogOfPositive(Abs(x)), y));
  return Amend(usual, !(IsPositiveAndFinite(x) & IsFinite(y)),
               [&] { return UnusualPow(x, y, usual); });
}

}  // namespace libacc::math

#endif  // RUNTIME_MATH_LOGARITHM_H_
