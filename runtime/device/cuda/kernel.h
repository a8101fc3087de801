#ifndef RUNTIME_DEVICE_CUDA_KERNEL_H_
#define RUNTIME_DEVICE_CUDA_KERNEL_H_

#include <memory>

#include "absl/status/statusor.h"
#include "runtime/device/cuda/context.h"
#include "runtime/device/cuda/graph.h"
#include "runtime/device/cuda/sync_slot.h"
#include "runtime/device/module.h"
#include "runtime/ptx/rewrite.h"

namespace libacc {

// The pointers outlive the kernel.
struct KernelOptions {
  // A size in `compiled` beats a launch's request, which beats `defaults`.
  Geometry compiled;
  Geometry defaults;
  // Null for a kernel as GCC wrote it, which is launched as libgomp does.
  const ptx::KernelFacts* facts = nullptr;
  // Null if there was no pinned memory.
  SyncSlots* sync_slots = nullptr;
  // Null if all launches are to be plain ones. Requires `facts`.
  GraphQuota* graphs = nullptr;
  bool is_timed = false;
};

// Requires that `context` is current.
absl::StatusOr<std::unique_ptr<Kernel>> MakeCudaKernel(
    const CudaContext& context, CUfunction function,
    const KernelOptions& options);

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_KERNEL_H_
