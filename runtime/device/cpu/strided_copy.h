// Strided copies as the CPU makes them.

#ifndef RUNTIME_DEVICE_CPU_STRIDED_COPY_H_
#define RUNTIME_DEVICE_CPU_STRIDED_COPY_H_

#include "absl/status/statusor.h"
#include "runtime/base/address.h"
#include "runtime/device/stream.h"

namespace libacc {

// The limits of NVIDIA's copy engine, so that copies are planned as for a GPU.
inline constexpr CopyLimits kCpuCopyLimits = {.max_pitch = 0x7fff'ffff};

// The same copy in the general form; a host side keeps its address.
// kInvalidArgument if the box breaks the rules of BoxCopy.
absl::StatusOr<KernelCopy> ToKernelCopy(const BoxCopy& box);

// From the lowest to the highest byte on each side; empty if nothing is copied.
struct CopyHulls {
  DeviceRange to;
  DeviceRange from;
};
absl::StatusOr<CopyHulls> MeasureHulls(const KernelCopy& copy);

// Takes both addresses as pointers into this process.
void CopyStrided(const KernelCopy& copy);

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CPU_STRIDED_COPY_H_
