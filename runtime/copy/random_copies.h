// The property that the copy engine is tested against: for any shape, each of
// its strategies does what a loop over the elements does, and nothing else.

#ifndef RUNTIME_COPY_RANDOM_COPIES_H_
#define RUNTIME_COPY_RANDOM_COPIES_H_

#include <cstdint>

#include "absl/status/status.h"
#include "runtime/device/device.h"

namespace libacc {

// Checks one shape for each of the `count` seeds from `first_seed` on. An error
// gives the seed, the shape and the strategy.
absl::Status CheckRandomCopies(Device& device, uint64_t first_seed,
                               uint64_t count);

}  // namespace libacc

#endif  // RUNTIME_COPY_RANDOM_COPIES_H_
