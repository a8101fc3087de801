// Kernels that are the compiler's host functions.

#ifndef RUNTIME_DEVICE_CPU_KERNEL_H_
#define RUNTIME_DEVICE_CPU_KERNEL_H_

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/device/cpu/host_trap.h"
#include "runtime/device/module.h"
#include "runtime/device/stream.h"

namespace libacc {

// A stream whose work the CPU carries out.
class CpuStream : public Stream {
 public:
  virtual absl::Status Call(HostFunction function, DeviceAddress block) = 0;

  void* native() final { return nullptr; }
};

// One gang of one worker of one lane. It is launched on a CpuStream.
class CpuKernel final : public Kernel {
 public:
  explicit CpuKernel(HostFunction function) : function_(function) {}

  absl::StatusOr<Geometry> ChooseGeometry(Geometry requested,
                                          const Arguments& arguments) override;
  bool MayWriteThrough(size_t /*slot*/) const override { return true; }
  DeviceAddress PassAbsent(HostAddress pointer) const override {
    return TrapHostAddress(pointer);
  }
  absl::Status Launch(Stream& stream, Geometry geometry,
                      const Arguments& arguments, DeviceAddress block) override;
  bool CanLaunchDirectly(const Arguments& arguments,
                         Completion completion) const override;
  absl::Status LaunchDirectly(Stream& stream, Geometry geometry,
                              const Arguments& arguments,
                              Completion completion) override;

 private:
  HostFunction function_;
};

// Each variable's device address is its host address.
class CpuModule : public Module {
 public:
  explicit CpuModule(const Image& image);

  absl::StatusOr<Kernel*> GetKernel(size_t index) final;
  absl::StatusOr<DeviceAddress> GetVariable(size_t index) final;

 protected:
  void MoveVariable(size_t index, DeviceAddress to) { variables_[index] = to; }

 private:
  std::vector<CpuKernel> kernels_;
  std::vector<DeviceAddress> variables_;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CPU_KERNEL_H_
