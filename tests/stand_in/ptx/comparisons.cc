// setp, set and selp.

#include <cstdint>
#include <functional>
#include <utility>

#include "tests/stand_in/ptx/operations.h"

namespace libacc::stand_in::ptx {
namespace {

// A comparison is the set of outcomes for which it holds.
constexpr uint32_t kLess = 1;
constexpr uint32_t kEqual = 2;
constexpr uint32_t kGreater = 4;
constexpr uint32_t kUnordered = 8;

constexpr std::pair<std::string_view, uint32_t> kComparisons[] = {
    {"eq", kEqual},
    {"ne", kLess | kGreater},
    {"lt", kLess},
    {"le", kLess | kEqual},
    {"gt", kGreater},
    {"ge", kGreater | kEqual},
    {"lo", kLess},
    {"ls", kLess | kEqual},
    {"hi", kGreater},
    {"hs", kGreater | kEqual},
    {"equ", kUnordered | kEqual},
    {"neu", kUnordered | kLess | kGreater},
    {"ltu", kUnordered | kLess},
    {"leu", kUnordered | kLess | kEqual},
    {"gtu", kUnordered | kGreater},
    {"geu", kUnordered | kGreater | kEqual},
    {"num", kLess | kEqual | kGreater},
    {"nan", kUnordered},
};

template <typename T>
void Compare(const Instruction& instruction, Thread& thread) {
  const T a = thread.Get<T>(instruction.a);
  const T b = thread.Get<T>(instruction.b);
  const uint32_t ordered =
      (a < b ? kLess : 0) | (a == b ? kEqual : 0) | (a > b ? kGreater : 0);
  const uint32_t outcome = ordered != 0 ? ordered : kUnordered;
  thread.Set(instruction.result, (outcome & instruction.mode) != 0);
}

void Select(const Instruction& instruction, Thread& thread) {
  const Operand chosen =
      thread.Get<bool>(instruction.c) ? instruction.a : instruction.b;
  thread.Set(instruction.result, thread.Get<uint64_t>(chosen));
}

uint32_t TakeComparison(Statement& s) {
  for (const auto& [name, outcomes] : kComparisons) {
    if (s.Take(name)) return outcomes;
  }
  s.Refuse("no known comparison");
  return 0;
}

// Compares arguments 1 and 2, and combines that with argument 3 if asked to.
void EmitComparison(Statement& s, uint32_t result) {
  constexpr Handler kCombiners[] = {Apply<bool, std::bit_and<bool>>,
                                    Apply<bool, std::bit_or<bool>>,
                                    Apply<bool, std::bit_xor<bool>>};
  const std::optional<uint32_t> combiner = s.TakeOneOf({"and", "or", "xor"});
  const uint32_t compared = combiner ? s.NewRegister() : result;
  const Type type = s.TakeType();
  s.Emit(
      {.run = Numbers::With(
           type, [](auto zero) -> Handler { return Compare<decltype(zero)>; }),
       .result = compared,
       .a = s.Source(1, type),
       .b = s.Source(2, type),
       .mode = TakeComparison(s)});
  if (combiner) {
    s.Emit({kCombiners[*combiner],
            result,
            {compared},
            s.Source(3, Type::kPredicate)});
  }
}

}  // namespace

bool DecodeComparison(Statement& s) {
  if (s.opcode() == "setp") {
    if (s.argument(0).values.size() > 1) s.Refuse("two results");
    EmitComparison(s, s.Result());
  } else if (s.opcode() == "set") {
    const uint64_t truth =
        s.TakeType() == Type::kF32 ? std::bit_cast<uint32_t>(1.0F) : ~0U;
    const uint32_t holds = s.NewRegister();
    EmitComparison(s, holds);
    s.Emit({Select, s.Result(), {.constant = truth}, {}, {holds}});
  } else if (s.opcode() == "selp") {
    s.EmitOperation(Select, s.TakeType(), 3);
  } else {
    return false;
  }
  return true;
}

}  // namespace libacc::stand_in::ptx
