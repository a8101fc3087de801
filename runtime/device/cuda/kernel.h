#ifndef RUNTIME_DEVICE_CUDA_KERNEL_H_
#define RUNTIME_DEVICE_CUDA_KERNEL_H_

#include <memory>

#include "absl/status/statusor.h"
#include "runtime/device/cuda/context.h"
#include "runtime/device/module.h"

namespace libacc {

// A kernel as GCC wrote it, launched as libgomp launches it. The sizes in
// `compiled` beat a launch's request, which beats those in `defaults`.
absl::StatusOr<std::unique_ptr<Kernel>> MakePlainKernel(
    const CudaContext& context, CUfunction function, Geometry compiled,
    Geometry defaults);

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_KERNEL_H_
