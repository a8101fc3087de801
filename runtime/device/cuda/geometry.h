// Decides how many gangs and workers run a kernel. Pure.

#ifndef RUNTIME_DEVICE_CUDA_GEOMETRY_H_
#define RUNTIME_DEVICE_CUDA_GEOMETRY_H_

#include "absl/status/statusor.h"
#include "runtime/device/module.h"

namespace libacc {

inline constexpr int kWarpSize = 32;

// What the driver says about one kernel on one GPU.
struct KernelLimits {
  int max_threads_per_block = 0;
  // The launch that fills the GPU with the fewest blocks.
  int filling_blocks = 0;
  int filling_block_size = 0;
};

// The sizes of `first`, and those of `second` where `first` leaves them open.
Geometry Overlay(Geometry first, Geometry second);

// Fills in the open sizes as libgomp does. kInvalidArgument for sizes that the
// kernel can't run with.
absl::StatusOr<Geometry> CompleteGeometry(Geometry geometry,
                                          const KernelLimits& limits);

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_GEOMETRY_H_
