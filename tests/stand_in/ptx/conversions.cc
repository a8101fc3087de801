// mov and cvt.

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "tests/stand_in/ptx/operations.h"

namespace libacc::stand_in::ptx {
namespace {

enum Rounding : uint32_t { kNearest, kTowardZero, kDown, kUp, kNone };

template <typename T>
T RoundToInteger(T value, uint32_t rounding) {
  switch (rounding) {
    case kNearest:
      return std::nearbyint(value);
    case kTowardZero:
      return std::trunc(value);
    case kDown:
      return std::floor(value);
    case kUp:
      return std::ceil(value);
    default:
      return value;
  }
}

template <typename To, typename From>
To Saturate(From value) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(value)) return 0;
  if (value <= static_cast<From>(Limits::min())) return Limits::min();
  if (value >= static_cast<From>(Limits::max())) return Limits::max();
  return static_cast<To>(value);
}

template <typename To, typename From>
void Convert(const Instruction& instruction, Thread& thread) {
  From value = thread.Get<From>(instruction.a);
  if constexpr (std::is_floating_point_v<From>) {
    value = RoundToInteger(value, instruction.mode);
  }
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    thread.Set(instruction.result, Saturate<To>(value));
  } else {
    thread.Set(instruction.result, static_cast<To>(value));
  }
}

// For these two, `mode` is the number of bits in one element.
void Pack(const Instruction& instruction, Thread& thread) {
  const uint64_t mask = (uint64_t{1} << instruction.mode) - 1;
  uint64_t packed = 0;
  for (const Operand& element :
       {instruction.d, instruction.c, instruction.b, instruction.a}) {
    packed =
        packed << instruction.mode | (thread.Get<uint64_t>(element) & mask);
  }
  thread.Set(instruction.result, packed);
}

void Extract(const Instruction& instruction, Thread& thread) {
  const uint64_t shift = instruction.mode * instruction.b.constant;
  thread.Set(instruction.result, thread.Get<uint64_t>(instruction.a) >> shift);
}

void DecodeMove(Statement& s) {
  constexpr Handler kCopy = Convert<uint64_t, uint64_t>;
  const bool vector = s.TakeOneOf({"v2", "v4"}).has_value();
  const Type type = s.TakeType();
  const uint32_t bits = 8 * SizeOf(type);
  const uint32_t results = s.argument(0).values.size();
  const uint32_t sources = s.argument(1).values.size();
  if (vector) {
    for (uint32_t i = 0; i < results; ++i) {
      s.Emit({kCopy, s.Result(0, i), s.Source(1, type, i)});
    }
  } else if (results > 1) {
    for (uint32_t i = 0; i < results; ++i) {
      s.Emit({.run = Extract,
              .result = s.Result(0, i),
              .a = s.Source(1, type),
              .b = {.constant = i},
              .mode = bits / results});
    }
  } else if (sources > 1) {
    const auto element = [&](uint32_t i) {
      return i < sources ? s.Source(1, type, i) : Operand{};
    };
    s.Emit({Pack, s.Result(), element(0), element(1), element(2), element(3),
            bits / sources});
  } else {
    s.EmitOperation(kCopy, type, 1);
  }
}

void DecodeConvert(Statement& s) {
  const bool rounds_to_float = s.Take("rn");
  const uint32_t rounding =
      s.TakeOneOf({"rni", "rzi", "rmi", "rpi"}).value_or(kNone);
  const Type to = s.TakeType();
  const Type from = s.TakeType();
  if (IsFloat(to) != IsFloat(from) && !rounds_to_float && rounding == kNone) {
    s.Refuse("the conversion needs a rounding modifier");
  }
  const Handler handler = Numbers::With(to, [&]<typename To>(To) {
    return Numbers::With(
        from, []<typename From>(From) -> Handler { return Convert<To, From>; });
  });
  s.EmitOperation(handler, from, 1, rounding);
}

}  // namespace

bool DecodeConversion(Statement& statement) {
  if (statement.opcode() == "mov") {
    DecodeMove(statement);
  } else if (statement.opcode() == "cvt") {
    DecodeConvert(statement);
  } else {
    return false;
  }
  return true;
}

}  // namespace libacc::stand_in::ptx
