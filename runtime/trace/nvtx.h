#ifndef RUNTIME_TRACE_NVTX_H_
#define RUNTIME_TRACE_NVTX_H_

#include <memory>

#include "absl/status/statusor.h"
#include "runtime/trace/observer.h"

namespace libacc {

// Opens NVIDIA's NVTX library, and returns an observer that marks a range for
// each directive, named by its line, and for each operation within it.
absl::StatusOr<std::unique_ptr<Observer>> OpenNvtx();

}  // namespace libacc

#endif  // RUNTIME_TRACE_NVTX_H_
