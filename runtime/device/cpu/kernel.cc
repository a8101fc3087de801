#include "runtime/device/cpu/kernel.h"

#include "absl/strings/str_cat.h"

namespace libacc {

absl::StatusOr<Geometry> CpuKernel::ChooseGeometry(Geometry requested,
                                                   const Arguments&) {
  if (requested.gangs < 0 || requested.workers < 0) {
    return absl::InvalidArgumentError(
        absl::StrCat(requested.gangs < 0 ? "num_gangs is " : "num_workers is ",
                     requested.gangs < 0 ? requested.gangs : requested.workers,
                     ", but must be positive"));
  }
  return Geometry{.gangs = 1, .workers = 1, .vector_length = 1};
}

absl::Status CpuKernel::Launch(Stream& stream, Geometry, const Arguments&,
                               DeviceAddress block) {
  return static_cast<CpuStream&>(stream).Call(function_, block);
}

bool CpuKernel::CanLaunchDirectly(const Arguments&, Completion) const {
  return false;
}

absl::Status CpuKernel::LaunchDirectly(Stream&, Geometry, const Arguments&,
                                       Completion) {
  return absl::FailedPreconditionError(
      "a kernel on the CPU needs an argument block");
}

CpuModule::CpuModule(const Image& image) {
  kernels_.reserve(image.functions.size());
  for (const Image::Function& function : image.functions) {
    kernels_.emplace_back(function.host);
  }
  variables_.reserve(image.variables.size());
  for (const Image::Variable& variable : image.variables) {
    variables_.emplace_back(variable.host.begin.value());
  }
}

absl::StatusOr<Kernel*> CpuModule::GetKernel(size_t index) {
  if (index < kernels_.size()) return &kernels_[index];
  return absl::InvalidArgumentError(
      absl::StrCat("the image has no kernel ", index));
}

absl::StatusOr<DeviceAddress> CpuModule::GetVariable(size_t index) {
  if (index < variables_.size()) return variables_[index];
  return absl::InvalidArgumentError(
      absl::StrCat("the image has no variable ", index));
}

}  // namespace libacc
