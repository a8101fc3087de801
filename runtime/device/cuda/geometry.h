// Decides how many gangs and workers run a kernel. Pure.

#ifndef RUNTIME_DEVICE_CUDA_GEOMETRY_H_
#define RUNTIME_DEVICE_CUDA_GEOMETRY_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "runtime/device/module.h"
#include "runtime/ptx/rewrite.h"

namespace libacc {

inline constexpr int kWarpSize = 32;

// What the driver says about one kernel on one GPU.
struct KernelLimits {
  int multiprocessors = 0;
  int max_threads_per_block = 0;
  // The launch that fills the GPU with the fewest blocks.
  int filling_blocks = 0;
  int filling_block_size = 0;
};

// The sizes of `first`, and those of `second` where `first` leaves them open.
Geometry Overlay(Geometry first, Geometry second);

// The most that let a gang of `threads` fit on a multiprocessor.
int RegistersPerThread(int threads);

// Lowers the workers to what the kernel can run with, as OpenACC allows
// (2.5.11). Only for a kernel that was not compiled for their number.
Geometry FitWorkers(Geometry geometry, const KernelLimits& limits);

// Fills in the open sizes as libgomp does. kInvalidArgument for sizes that the
// kernel can't run with.
absl::StatusOr<Geometry> CompleteGeometry(Geometry geometry,
                                          const KernelLimits& limits);

// Chooses the number of gangs for a kernel with a gang loop.
//
// A gang loop rounds its length up to a multiple of the gangs, in its own
// integer type. With a divisor of libgomp's choice it rounds up no further than
// under libgomp, and so can't overflow unless it would there. Any other number
// needs proof that there is room, which a loop of 64 bits always has.
class GangChooser {
 public:
  GangChooser(const ptx::KernelFacts& facts, const KernelLimits& limits);

  // `useful` is the most gangs that could have work, if that is known.
  // `has_room` says whether KernelFacts::kMostGangs is sure not to overflow.
  int Choose(std::optional<int64_t> useful, int threads_per_gang,
             absl::FunctionRef<bool()> has_room) const;

 private:
  int64_t Fastest(std::optional<int64_t> useful, int threads_per_gang) const;

  const ptx::Contention contention_;
  const bool long_iterations_;
  const bool has_tuned_loops_;
  const int resident_threads_;
  std::vector<int> divisors_;  // Ascending.
};

// How many gangs of a packable kernel share a block. It divides the gangs.
int GangsPerBlock(Geometry geometry, const KernelLimits& limits);

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_GEOMETRY_H_
