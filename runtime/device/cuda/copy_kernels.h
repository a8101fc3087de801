#ifndef RUNTIME_DEVICE_CUDA_COPY_KERNELS_H_
#define RUNTIME_DEVICE_CUDA_COPY_KERNELS_H_

#include <atomic>
#include <cstddef>
#include <mutex>

#include "absl/status/status.h"
#include "runtime/base/address.h"
#include "runtime/device/cuda/context.h"
#include "runtime/device/stream.h"

namespace libacc {

// Launches the kernels of copy_kernels.ptx, which the driver compiles when one
// is first needed. Thread-safe.
class CopyKernels {
 public:
  explicit CopyKernels(CudaContext& context) : context_(context) {}
  ~CopyKernels();

  // As Stream::CopyByKernel and Stream::CopyPieces.
  absl::Status Copy(CUstream stream, const KernelCopy& copy);
  absl::Status CopyPieces(CUstream stream, DeviceAddress pieces, size_t count);

 private:
  // Also makes the context current.
  absl::Status Load();

  CudaContext& context_;

  std::mutex mutex_;  // Guards the handles until they are loaded.
  std::atomic<bool> loaded_ = false;
  CUmodule module_ = nullptr;
  CUfunction copy_strided_ = nullptr;
  CUfunction copy_pieces_ = nullptr;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_COPY_KERNELS_H_
