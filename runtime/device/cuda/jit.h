// Compiles PTX with the driver.

#ifndef RUNTIME_DEVICE_CUDA_JIT_H_
#define RUNTIME_DEVICE_CUDA_JIT_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "runtime/device/cuda/driver.h"

namespace libacc {

// Links `objects` into a module of the current context. An error carries the
// compiler's log. With `max_registers`, no function uses more than that many.
absl::StatusOr<CUmodule> LinkModule(
    const Driver& driver, absl::Span<const std::string> objects,
    std::optional<int> max_registers = std::nullopt);

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_JIT_H_
