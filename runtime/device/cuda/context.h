#ifndef RUNTIME_DEVICE_CUDA_CONTEXT_H_
#define RUNTIME_DEVICE_CUDA_CONTEXT_H_

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "runtime/base/address.h"
#include "runtime/device/cuda/driver.h"
#include "runtime/device/device.h"

namespace libacc {

// A hold on the primary context of one GPU. Other libraries live in that
// context too, so it is released and never reset.
class CudaContext {
 public:
  struct Attributes {
    int compute_major = 0;
    int multiprocessors = 0;
    int max_pitch = 0;
  };

  static absl::StatusOr<std::unique_ptr<CudaContext>> Open(const Driver& driver,
                                                           int number);
  ~CudaContext();
  CudaContext(const CudaContext&) = delete;
  CudaContext& operator=(const CudaContext&) = delete;

  const Driver& driver() const { return driver_; }
  CUdevice device() const { return device_; }
  CUcontext handle() const { return handle_; }
  const Attributes& attributes() const { return attributes_; }

  // Precedes driver calls: any thread may call libacc, and the program may have
  // made another context current since its last call.
  absl::Status MakeCurrent() const {
    if (IsCurrent()) [[likely]] {
      return absl::OkStatus();
    }
    return CUDA_CALL(driver_, cuCtxSetCurrent, handle_);
  }

  // As those of Device. They make the context current themselves.
  absl::StatusOr<DeviceAddress> Allocate(size_t bytes) const;
  absl::Status Free(DeviceAddress address) const;
  absl::StatusOr<PinnedMemory> AllocatePinned(size_t bytes) const;
  absl::Status FreePinned(PinnedMemory memory) const;

 private:
  CudaContext(const Driver& driver, CUdevice device, CUcontext handle,
              const Attributes& attributes);

  bool IsCurrent() const {
    CUcontext current = nullptr;
    return driver_.cuCtxGetCurrent(&current) == CUDA_SUCCESS &&
           current == handle_;
  }

  const Driver driver_;
  const CUdevice device_;
  const CUcontext handle_;
  const Attributes attributes_;
  const bool was_current_;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_CONTEXT_H_
