#ifndef RUNTIME_COPY_TUNING_H_
#define RUNTIME_COPY_TUNING_H_

#include <cstddef>
#include <optional>

#include "runtime/shape/plan.h"

namespace libacc {

// The sizes that shape a planned copy. None affects its result, so tests shrink
// them to reach every case with little data.
struct CopyTuning {
  // Replaces the planner's choice wherever it is possible.
  std::optional<Strategy> strategy;

  // See KernelGate.
  double kernel_threshold_nanoseconds = 1e6;

  // A staged copy goes in slices, so that the host packs or unpacks one while
  // the device moves another. Small slices cost driver calls, and large ones
  // time to fill the pipeline; the geometric mean of the copy's size and
  // `smallest_slice` balances the two.
  size_t smallest_slice = size_t{256} << 10;
  size_t largest_slice = size_t{8} << 20;
  size_t largest_slice_per_thread = size_t{1} << 20;  // To fit its cache.
  size_t slices_in_flight = 6;

  // The packing that makes it worth waking one more thread, and the packing
  // that a thread takes on at a time.
  double nanoseconds_per_thread = 50'000;
  double nanoseconds_per_task = 8'000;

  // Packing bypasses the cache from this size on, as the device reads memory
  // faster than it reads a core's cache.
  size_t streamed_upload = size_t{64} << 10;
  // Unpacking does from the size on that no core's cache would hold.
  size_t streamed_download = size_t{2} << 20;
};

}  // namespace libacc

#endif  // RUNTIME_COPY_TUNING_H_
