#ifndef RUNTIME_PTX_FORMULA_H_
#define RUNTIME_PTX_FORMULA_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"

namespace libacc::ptx {

// Integer arithmetic taken from a kernel, for the host to evaluate.
struct Formula {
  static constexpr size_t kMaxSteps = 256;

  enum class Operation : uint8_t {
    kConstant,
    kBlock,  // The address of the argument block.
    kWorkers,
    kVectorLength,
    kLoad,  // From `left` plus `constant`.
    kConvert,
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kShiftLeft,
    kShiftRight,
    kMin,
    kMax,
    kAnd,
    kXor,
  };

  // Its inputs, which are earlier steps, and its result are cut to its type.
  struct Step {
    Operation operation = Operation::kConstant;
    uint8_t bits = 64;
    bool is_signed = true;
    uint8_t left = 0;
    uint8_t right = 0;
    int64_t constant = 0;
  };

  struct Inputs {
    uint64_t block;
    int workers;
    int vector_length;
    // Nothing if the host doesn't know what those bytes hold.
    absl::FunctionRef<std::optional<uint64_t>(uint64_t address, size_t bytes)>
        load;
  };

  // The last step's value. Nothing if a load fails or a division is undefined.
  std::optional<int64_t> Evaluate(const Inputs& inputs) const;
  // Works out what is constant, and drops the steps that the last does not
  // need.
  void Simplify();

  std::vector<Step> steps;
};

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_FORMULA_H_
