// The functions whose result is exact, or rounded once. Most are one
// instruction of the GPU, but a call to newlib in GCC's code.

#ifndef RUNTIME_MATH_EXACT_H_
#define RUNTIME_MATH_EXACT_H_

#include <cstdint>

#include "runtime/math/real.h"

namespace libacc::math {

template <typename T>
Value<T> Fabs(Value<T> x) {
  return WithTopWord(x, TopWord(x) & ~kSignBit);  // Also of a NaN.
}

template <typename T>
Value<T> Copysign(Value<T> x, Value<T> y) {
  return FlipSign(Fabs(x), TopWord(y));
}

template <typename T>
Value<T> Fmin(Value<T> x, Value<T> y) {
  return Min(x, y);
}

template <typename T>
Value<T> Fmax(Value<T> x, Value<T> y) {
  return Max(x, y);
}

template <typename T>
Value<T> FusedMultiplyAdd(Value<T> x, Value<T> y, Value<T> z) {
  return Fma(x, y, z);
}

template <typename T>
Value<T> SquareRoot(Value<T> x) {
  return Sqrt(x);
}

template <typename T>
Value<T> Floor(Value<T> x) {
  return RoundAs<T>(".rmi", x);
}

template <typename T>
Value<T> Ceil(Value<T> x) {
  return RoundAs<T>(".rpi", x);
}

template <typename T>
Value<T> Trunc(Value<T> x) {
  return RoundAs<T>(".rzi", x);
}

template <typename T>
Value<T> Rint(Value<T> x) {
  return RoundAs<T>(".rni", x);
}

template <typename T>
Value<int64_t> Lrint(Value<T> x) {
  return RoundAs<int64_t>(".rni", x);
}

// Adding a whole half would carry the number just below it up to 1.
template <typename T>
Value<T> AwayByHalf(Value<T> x) {
  return x + CopySign(Value<T>(T{0.5} - TwoTo<T>(-kDigits<T> - 1)), x);
}

template <typename T>
Value<T> Round(Value<T> x) {
  return Trunc(AwayByHalf(x));
}

template <typename T>
Value<int64_t> Lround(Value<T> x) {
  return RoundAs<int64_t>(".rzi", AwayByHalf(x));
}

// The largest step comes last, so a subnormal result is rounded only once.
template <typename T>
Value<T> Ldexp(Value<T> x, Int n) {
  const auto step = [](Int wanted) {
    return Max(Min(wanted, kBias<T>), 1 - kBias<T>);
  };
  const Int last = step(n);
  const Int middle = step(n - last);
  const Int first = step(n - last - middle);
  return x * PowerOfTwo<T>(first) * PowerOfTwo<T>(middle) * PowerOfTwo<T>(last);
}

// Takes a whole multiple of `divisor` from x, exactly. What is left is smaller
// than the divisor, or than x by all of T's digits; its sign may differ.
template <typename T>
Value<T> TakeMultiple(Value<T> x, Value<T> divisor) {
  Variable<T> unit(divisor);
  Variable<T> quotient(0);
  Repeat([&] {
    quotient.Set(x / unit);
    const Bool overflowed = !IsFinite<T>(quotient);
    unit.Set(Select<T>(overflowed, unit * TwoTo<T>(kBias<T>), unit));
    return overflowed;
  });
  return Fma(-Trunc<T>(quotient), unit, x);
}

template <typename T>
Value<T> Fmod(Value<T> x, Value<T> y) {
  const Value<T> divisor = Abs(y);
  Variable<T> rest(Select(IsFinite(x) & (divisor > 0), Abs(x), kNan<T>));
  If(rest >= divisor, [&] {
    Repeat([&] {
      rest.Set(TakeMultiple<T>(rest, divisor));
      return Abs(rest) >= divisor;
    });
  });
  return CopySign(Select<T>(rest < 0, rest + divisor, rest), x);
}

}  // namespace libacc::math

#endif  // RUNTIME_MATH_EXACT_H_
