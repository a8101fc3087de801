// exp, and the functions that are made of it. Each writes its argument as
// k ln 2 + r with |r| <= ln 2 / 2, so that the exponential is 2^k e^r.

#ifndef RUNTIME_MATH_EXPONENTIAL_H_
#define RUNTIME_MATH_EXPONENTIAL_H_

#include "runtime/math/constants.h"
#include "runtime/math/real.h"

namespace libacc::math {

// e^x = 2^k (1 + excess).
template <typename T>
struct Exponential {
  Int k;
  Pair<T> excess;
};

template <typename T>
Exponential<T> SplitExponential(Pair<T> x) {
  using C = Constants<T>;
  const Whole<T> k = NearestWhole(x.high, C::kLog2E[0]);
  const Pair<T> r = OrderedSum(Fma(k.real, -C::kLn2[0], x.high),
                               Fma(k.real, -C::kLn2[1], x.low));
  const Value<T> rest = Fma(r.high * r.high, Polynomial(r.high, C::kExp),
                            Fma(r.low, r.high, r.low));
  return {k.integer, {r.high, rest}};
}

// y * 2^k, where y is near 1 and 2^k near e^x. Far outside T's range, y and k
// mean nothing and x decides.
template <typename T>
Value<T> ScaleExponential(Value<T> y, Int k, Value<T> x) {
  constexpr T kSurelyNormal = kIsDouble<T> ? 700 : 80;
  constexpr T kSurelyBeyond = kIsDouble<T> ? 800 : 120;
  return Amend(AddToExponent(y, k), !(Abs(x) < kSurelyNormal), [&] {
    const Int half = k >> 1;
    return Select(Abs(x) > kSurelyBeyond, Select<T>(x > 0, kInfinity<T>, 0),
                  y * PowerOfTwo<T>(half) * PowerOfTwo<T>(k - half));
  });
}

template <typename T>
Value<T> Exp(Value<T> x) {
  using C = Constants<T>;
  const Whole<T> k = NearestWhole(x, C::kLog2E[0]);
  const Value<T> r = Fma(k.real, -C::kLn2[1], Fma(k.real, -C::kLn2[0], x));
  const Value<T> y = Fma(Fma(Polynomial(r, C::kExp), r, 1), r, 1);
  return ScaleExponential(y, k.integer, x);
}

template <typename T>
Value<T> ExpOfPair(Pair<T> x) {
  const Exponential<T> e = SplitExponential(x);
  return ScaleExponential(Collapse(e.excess) + 1, e.k, x.high);
}

template <typename T>
Value<T> Exp2(Value<T> x) {
  return ExpOfPair(Multiply(AsPair(Constants<T>::kLn2), x));
}

template <typename T>
Value<T> Exp10(Value<T> x) {
  return ExpOfPair(Multiply(AsPair(Constants<T>::kLn10), x));
}

// (e^x - 1) / 2^k, for k above -kDigits.
template <typename T>
Pair<T> ScaledExpm1(const Exponential<T>& e) {
  const Pair<T> base =
      OrderedSum<T>(1, -PowerOfTwo<T>(-Min(e.k, 2 * kDigits<T>)));
  return Add(base.high, {e.excess.high, e.excess.low + base.low});
}

template <typename T>
Value<T> Expm1(Value<T> x) {
  constexpr T kOnlyOneIsLeft = kIsDouble<T> ? -37.5 : -17.5;
  const Exponential<T> e = SplitExponential<T>({x, 0});
  const Value<T> y = ScaleExponential(Collapse(ScaledExpm1(e)), e.k, x);
  return Select<T>(x < kOnlyOneIsLeft, -1, CopySign(y, x));
}

// (e^x + sign e^-x) / 2, for x >= 0.
template <typename T>
Value<T> HalfSumOfExponentials(Value<T> x, T sign) {
  const Exponential<T> e = SplitExponential<T>({x, 0});
  const Pair<T> up = Add<T>(1, Normalize(e.excess));
  const Value<T> weight = PowerOfTwo<T>(Min(e.k, kDigits<T>) * -2) * sign;
  const Pair<T> sum = Add(up.high, Divide<T>({weight, 0}, up));
  return ScaleExponential(sum.high + (sum.low + up.low), e.k - 1, x);
}

template <typename T>
Value<T> Sinh(Value<T> x) {
  constexpr T kLinear = TwoTo<T>(-kDigits<T> / 2);
  return Select(Abs(x) < kLinear, x,
                CopySign(HalfSumOfExponentials<T>(Abs(x), -1), x));
}

template <typename T>
Value<T> Cosh(Value<T> x) {
  return HalfSumOfExponentials<T>(Abs(x), 1);
}

// (e^2x - 1) / (e^2x + 1), with both divided by 2^k.
template <typename T>
Value<T> Tanh(Value<T> x) {
  constexpr T kFlat = 20;
  const Exponential<T> e = SplitExponential<T>({Abs(x) * 2, 0});
  const Pair<T> above = Normalize(ScaledExpm1(e));
  const Pair<T> sum = SumOfPositive(above.high, PowerOfTwo<T>(1 - e.k));
  const Pair<T> below = {sum.high, sum.low + above.low};
  return CopySign(Select<T>(Abs(x) > kFlat, 1, Collapse(Divide(above, below))),
                  x);
}

// e^(-x^2) (1 + p(t)) / (1 + 2x) for x >= 0, where t maps x to [-1, 1).
template <typename T>
Value<T> ErfcOfPositive(Value<T> x) {
  using C = Constants<T>;
  constexpr T kCentre = C::kErfcCentre[0];
  const Value<T> t = Collapse(
      Divide(OrderedSum<T>(-kCentre, x), SumOfPositive<T>(x, kCentre)));
  const Pair<T> factor = Divide(OrderedSum<T>(1, Polynomial(t, C::kErfc)),
                                SumOfPositive<T>(x * 2, 1));
  const Pair<T> exponent = ExactProduct(-x, x);
  const Exponential<T> e = SplitExponential(exponent);
  const Value<T> y =
      Fma(factor.high, Collapse(e.excess), factor.low) + factor.high;
  return ScaleExponential(y, e.k, exponent.high);
}

template <typename T>
Value<T> Erfc(Value<T> x) {
  const Value<T> y = ErfcOfPositive(Abs(x));
  return Select(x < 0, 2 - y, y);
}

template <typename T>
Value<T> Erf(Value<T> x) {
  const Value<T> small = Fma(x, Polynomial(x * x, Constants<T>::kErf), x);
  return Amend(small, Abs(x) > 1,
               [&] { return CopySign(1 - ErfcOfPositive(Abs(x)), x); });
}

}  // namespace libacc::math

#endif  // RUNTIME_MATH_EXPONENTIAL_H_
