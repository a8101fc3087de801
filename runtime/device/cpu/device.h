#ifndef RUNTIME_DEVICE_CPU_DEVICE_H_
#define RUNTIME_DEVICE_CPU_DEVICE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "runtime/device/cpu/strided_copy.h"
#include "runtime/device/device.h"

namespace libacc {

// What the host and the emulated device have in common: nothing of CUDA.
class CpuDevice : public Device {
 public:
  CopyLimits copy_limits() const final { return kCpuCopyLimits; }
  absl::Status MakeCurrent() final { return absl::OkStatus(); }
  void* native_device() final { return nullptr; }
  void* native_context() final { return nullptr; }
  absl::StatusOr<std::unique_ptr<Stream>> AdoptStream(void* /*native*/) final {
    return absl::UnimplementedError("only an nvidia device has CUDA streams");
  }
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CPU_DEVICE_H_
