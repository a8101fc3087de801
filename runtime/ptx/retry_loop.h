// Recognises the loops in which GCC retries a compare-and-swap:
//
//   do { expected = seen; seen = cas(address, expected, f(expected)); }
//   while (seen != expected);

#ifndef RUNTIME_PTX_RETRY_LOOP_H_
#define RUNTIME_PTX_RETRY_LOOP_H_

#include <cstddef>
#include <optional>
#include <string_view>

#include "absl/types/span.h"
#include "runtime/ptx/pointers.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {

// A thread whose swap fails is certain to come back to it, with no effect on
// the way, with the same address, and expecting the value that it has seen.
struct RetryLoop {
  // Set if f(expected) is one instruction, `opcode expected, operand`, up to
  // the order of the two, and `operand` is the same in every round.
  std::string_view opcode;
  std::string_view operand;
};

// `swap` is the index of an atom.cas.
std::optional<RetryLoop> FindRetryLoop(absl::Span<const Statement> kernel,
                                       size_t swap,
                                       const PointerAnalysis& pointers);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_RETRY_LOOP_H_
