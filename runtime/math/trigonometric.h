// sin, cos and tan, which write |x| as k quarter turns and a rest within an
// eighth of a turn, and their inverses.

#ifndef RUNTIME_MATH_TRIGONOMETRIC_H_
#define RUNTIME_MATH_TRIGONOMETRIC_H_

#include <array>
#include <cstdint>

#include "runtime/math/constants.h"
#include "runtime/math/real.h"

namespace libacc::math {

template <typename T>
struct Angle {
  Int quarter_turns;  // Only the last two bits count.
  Pair<T> rest;
};

// 192 bits of kTwoOverPiBits, from bit `first` on. The leading word is first.
inline std::array<Word, 3> BitsOfTwoOverPi(Int first) {
  Table<uint64_t> table(kTwoOverPiBits);
  table.Skip(first >> 6);
  const std::array words = {table[0], table[1], table[2], table[3]};
  const Int shift = first & 63;
  const auto join = [&](int i) {
    return words[i] << shift | words[i + 1] >> (64 - shift);
  };
  return {join(0), join(1), join(2)};
}

// Payne and Hanek's way, for a finite x >= 1. With x = m 2^e for a whole m, the
// bits of 2/pi above 2^(1-e) only add whole turns, so m is multiplied by the
// next 192. No double is within 2^-62 of a multiple of a quarter turn, so the
// top 128 bits of the product are enough.
inline Angle<double> ReduceHugeAngle(Value<double> x) {
  constexpr uint64_t kLeadingOne = uint64_t{1} << 52;
  const Word m = (BitCast<uint64_t>(x) & (kLeadingOne - 1)) | kLeadingOne;
  const Int e = (TopWord(x) >> kExponentShift<double>)-(kBias<double> + 52);
  const std::array<Word, 3> bits = BitsOfTwoOverPi(e + (64 - 2));
  const Word partial = m * bits[1];
  const Word low = partial + Compute<uint64_t>("mul.hi", {m, bits[2]});
  const Word high = m * bits[0] + Compute<uint64_t>("mul.hi", {m, bits[1]}) +
                    Select<uint64_t>(low < partial, 1, 0);

  // The 126 bits of the fraction, as a signed number, in three exact pieces.
  constexpr uint64_t kPiece = (uint64_t{1} << 42) - 1;
  const Value<double> first =
      Convert<double>(BitCast<int64_t>(high << 2) >> 22);
  const Value<double> second =
      Convert<double>((high << 22 | low >> 42) & kPiece);
  const Value<double> third = Convert<double>(low & kPiece);
  const Pair<double> fraction = Normalize(
      Add<double>(first * 0x1p-42, {second * 0x1p-84, third * 0x1p-126}));
  const auto& half_pi = Constants<double>::kHalfPi;
  return {Convert<int32_t>((high + (uint64_t{1} << 61)) >> 62),
          Normalize(Multiply<double>(fraction, {half_pi[0], half_pi[1]}))};
}

// For x >= 0. The rest is NaN if x is not finite.
template <typename T>
Angle<T> ReduceAngle(Value<T> x) {
  using C = Constants<T>;
  constexpr T kHuge = kIsDouble<T> ? 0x1p30 : 0x1p16;
  const Whole<T> k = NearestWhole(x, C::kTwoOverPi[0]);
  const Value<T> exact = Fma(k.real, -C::kHalfPi[0], x);
  const Pair<T> precise =
      Add(exact, Multiply<T>({-C::kHalfPi[1], -C::kHalfPi[2]}, k.real));
  Variable<int32_t> turns(k.integer);
  // Only tan uses `low`; the driver's compiler drops it from the others.
  Variable<T> high(
      Fma(k.real, -C::kHalfPi[2], Fma(k.real, -C::kHalfPi[1], exact)));
  Variable<T> low((precise.high - high) + precise.low);
  If(x > kHuge, [&] {
    const Angle<double> angle = ReduceHugeAngle(Convert<double>(x));
    turns.Set(angle.quarter_turns);
    high.Set(Fma(x, 0, Convert<T>(angle.rest.high)));
    low.Set(
        Convert<T>(angle.rest.high - Convert<double>(high) + angle.rest.low));
  });
  return {turns, {high, low}};
}

template <typename T>
struct SineAndCosine {
  Value<T> sine;
  Value<T> cosine;
};

template <typename T>
SineAndCosine<T> SinAndCos(Value<T> x) {
  const Angle<T> angle = ReduceAngle(Abs(x));
  const Value<T> r = angle.rest.high;
  const Value<T> square = r * r;
  const Value<T> sine =
      Fma(square * r, Polynomial(square, Constants<T>::kSin), r);
  const Value<T> cosine =
      Fma(square, Polynomial(square, Constants<T>::kCos), 1);
  const Int turns = angle.quarter_turns;
  const Bool even = (turns & 1) == 0;
  return {FlipSign(Select(even, sine, cosine), (turns << 30) ^ TopWord(x)),
          FlipSign(Select(even, cosine, sine), (turns + 1) << 30)};
}

template <typename T>
Value<T> Sin(Value<T> x) {
  return SinAndCos(x).sine;
}

template <typename T>
Value<T> Cos(Value<T> x) {
  return SinAndCos(x).cosine;
}

template <typename T>
void Sincos(Value<T> x, Word sine_address, Word cosine_address) {
  const SineAndCosine<T> both = SinAndCos(x);
  Writer::Current().Store(sine_address, both.sine);
  Writer::Current().Store(cosine_address, both.cosine);
}

template <typename T>
Value<T> Tan(Value<T> x) {
  const Angle<T> angle = ReduceAngle(Abs(x));
  const auto [r, lost] = angle.rest;
  const Value<T> square = r * r;
  const Pair<T> sine = OrderedSum(
      r, Fma(square * r, Polynomial(square, Constants<T>::kSin), lost));
  const Pair<T> cosine = OrderedSum<T>(
      1, Fma(square, Polynomial(square, Constants<T>::kCos), -r * lost));
  const Bool even = (angle.quarter_turns & 1) == 0;
  const Pair<T> ratio =
      Divide(Select(even, sine, cosine), Select(even, cosine, sine));
  return FlipSign(Collapse(ratio), (angle.quarter_turns << 31) ^ TopWord(x));
}

// turns * pi/2 + factor * angle, where both multipliers are 0, 1 or 2 in size.
template <typename T>
Value<T> AddQuarterTurns(Value<T> turns, Value<T> factor, Pair<T> angle) {
  const auto& half_pi = Constants<T>::kHalfPi;
  return Collapse(Add<T>(
      turns * half_pi[0],
      {factor * angle.high, Fma(turns, half_pi[1], factor * angle.low)}));
}

// t + t^3 p(t^2)
template <typename T, size_t kCount>
Pair<T> OddSeries(Value<T> t, Value<T> square, const std::array<T, kCount>& p) {
  return {t, square * Polynomial(square, p) * t};
}

template <typename T>
Value<T> Atan(Value<T> x) {
  const Value<T> a = Abs(x);
  const Bool steep = a > 1;
  const Value<T> t = Amend(a, steep, [&] { return Compute<T>("rcp.rn", {a}); });
  return CopySign(
      AddQuarterTurns(Select<T>(steep, 1, 0), Select<T>(steep, -1, 1),
                      OddSeries(t, t * t, Constants<T>::kAtan)),
      x);
}

template <typename T>
Value<T> Atan2(Value<T> y, Value<T> x) {
  const Bool steep = Abs(y) > Abs(x);
  const Bool left = TopWord(x) < 0;
  const Value<T> less = Select(steep, Abs(x), Abs(y));
  const Value<T> more = Select(steep, Abs(y), Abs(x));
  // Two zeros lie on the axis, and two infinities on the diagonal.
  const Value<T> t =
      Select(less == more, Select<T>(more == 0, 0, 1), less / more);
  return CopySign(AddQuarterTurns(Select<T>(steep, 1, Select<T>(left, 2, 0)),
                                  Select<T>(steep ^ left, -1, 1),
                                  OddSeries(t, t * t, Constants<T>::kAtan)),
                  y);
}

// asin a; or for a above 1/2, half of acos a, which is asin sqrt((1 - a) / 2).
template <typename T>
Pair<T> FoldedAsin(Value<T> a, Bool folded) {
  const Value<T> square = Select(folded, Fma(a, -0.5, 0.5), a * a);
  const Value<T> t = Amend(a, folded, [&] { return Sqrt(square); });
  return OddSeries(t, square, Constants<T>::kAsin);
}

template <typename T>
Value<T> Asin(Value<T> x) {
  const Bool folded = Abs(x) > 0.5;
  return CopySign(
      AddQuarterTurns(Select<T>(folded, 1, 0), Select<T>(folded, -2, 1),
                      FoldedAsin(Abs(x), folded)),
      x);
}

template <typename T>
Value<T> Acos(Value<T> x) {
  const Bool folded = Abs(x) > 0.5;
  return AddQuarterTurns(Select(folded, Select<T>(x < 0, 2, 0), 1),
                         FlipSign(Select<T>(folded, 2, -1), TopWord(x)),
                         FoldedAsin(Abs(x), folded));
}

}  // namespace libacc::math

#endif  // RUNTIME_MATH_TRIGONOMETRIC_H_
