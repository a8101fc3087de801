// Replaces the compare-and-swap of a retry loop with something that many
// threads can do at once. The loop itself stays as it is.

#ifndef RUNTIME_PTX_ATOMICS_H_
#define RUNTIME_PTX_ATOMICS_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/types/span.h"
#include "runtime/ptx/pointers.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {

struct SwapReplacement {
  std::string declarations;  // For the start of the kernel.
  std::string code;          // In place of the swap.
  // Whether threads that meet at the address still take turns, a round trip
  // to memory each.
  bool takes_turns = true;
};

// `swap` is the index of an atom.cas. Nothing if it must stay as it is.
std::optional<SwapReplacement> ReplaceSwap(absl::Span<const Statement> kernel,
                                           size_t swap,
                                           const PointerAnalysis& pointers);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_ATOMICS_H_
