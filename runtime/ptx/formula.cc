#include "runtime/ptx/formula.h"

#include <array>

namespace libacc::ptx {
namespace {

using Operation = Formula::Operation;

int64_t Signed(uint64_t value) { return static_cast<int64_t>(value); }

// `value` in the step's type, widened again.
uint64_t Cut(const Formula::Step& step, uint64_t value) {
  const int unused = 64 - step.bits;
  value <<= unused;
  return step.is_signed ? Signed(value) >> unused : value >> unused;
}

std::optional<uint64_t> Compute(const Formula::Step& step, uint64_t left,
                                uint64_t right, const Formula::Inputs& inputs) {
  const uint64_t a = Cut(step, left);
  const uint64_t b = Cut(step, right);
  const bool less = step.is_signed ? Signed(a) < Signed(b) : a < b;
  switch (step.operation) {
    case Operation::kConstant:
      return step.constant;
    case Operation::kBlock:
      return inputs.block;
    case Operation::kWorkers:
      return inputs.workers;
    case Operation::kVectorLength:
      return inputs.vector_length;
    case Operation::kLoad:
      return inputs.load(left + step.constant, step.bits / 8);
    case Operation::kConvert:
      return a;
    case Operation::kAdd:
      return a + b;
    case Operation::kSubtract:
      return a - b;
    case Operation::kMultiply:
      return a * b;
    case Operation::kDivide:
      if (b == 0) return std::nullopt;
      if (!step.is_signed) return a / b;
      return Signed(b) == -1 ? -a : Signed(a) / Signed(b);
    case Operation::kShiftLeft:
      return a << (b & 63);
    case Operation::kShiftRight:
      return step.is_signed ? Signed(a) >> (b & 63) : a >> (b & 63);
    case Operation::kMin:
      return less ? a : b;
    case Operation::kMax:
      return less ? b : a;
    case Operation::kAnd:
      return a & b;
    case Operation::kXor:
      return a ^ b;
  }
  return std::nullopt;
}

bool HasInputs(const Formula::Step& step) {
  return step.operation >= Operation::kLoad;
}

void FoldConstants(std::vector<Formula::Step>& steps) {
  const auto unknown = [](uint64_t, size_t) -> std::optional<uint64_t> {
    return std::nullopt;
  };
  for (Formula::Step& step : steps) {
    const Formula::Step& left = steps[step.left];
    const Formula::Step& right = steps[step.right];
    if (!HasInputs(step) || left.operation != Operation::kConstant ||
        right.operation != Operation::kConstant) {
      continue;
    }
    if (const std::optional<uint64_t> value =
            Compute(step, Cut(left, left.constant), Cut(right, right.constant),
                    {0, 0, 0, unknown})) {
      step = {.constant = Signed(Cut(step, *value))};
    }
  }
}

}  // namespace

void Formula::Simplify() {
  FoldConstants(steps);
  std::array<bool, kMaxSteps> is_needed = {};
  for (size_t i = steps.size(); i-- > 0;) {
    is_needed[i] |= i + 1 == steps.size();
    if (is_needed[i] && HasInputs(steps[i]))
      is_needed[steps[i].left] = is_needed[steps[i].right] = true;
  }
  std::array<uint8_t, kMaxSteps> moved_to = {};
  size_t kept = 0;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (!is_needed[i]) continue;
    Step& step = steps[kept] = steps[i];
    step.left = moved_to[step.left];
    step.right = moved_to[step.right];
    moved_to[i] = kept++;
  }
  steps.resize(kept);
}

[[gnu::flatten]] std::optional<int64_t> Formula::Evaluate(
    const Inputs& inputs) const {
  if (steps.empty()) return std::nullopt;
  std::array<uint64_t, kMaxSteps> values;
  values[0] = 0;  // What a step with no inputs reads.
  for (size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    const std::optional<uint64_t> value =
        Compute(step, values[step.left], values[step.right], inputs);
    if (!value) return std::nullopt;
    values[i] = Cut(step, *value);
  }
  return Signed(values[steps.size() - 1]);
}

}  // namespace libacc::ptx
