// Makes each kernel's registers fit the gang that it was compiled for.
//
// The threads of a block share 65,536 registers. GCC's PTX does not say how
// many threads there will be, so the driver's compiler may give each too many.

#ifndef RUNTIME_DEVICE_CUDA_REGISTERS_H_
#define RUNTIME_DEVICE_CUDA_REGISTERS_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "runtime/device/cuda/driver.h"
#include "runtime/device/module.h"

namespace libacc {

// As LinkModule, for the objects of `image`. If a kernel can't run with its
// gang, they are compiled again with a limit.
absl::StatusOr<CUmodule> LinkToFitGangs(const Driver& driver,
                                        absl::Span<const std::string> objects,
                                        const Image& image);

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_REGISTERS_H_
