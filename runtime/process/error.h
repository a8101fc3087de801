// The one place where an error leaves libacc.

#ifndef RUNTIME_PROCESS_ERROR_H_
#define RUNTIME_PROCESS_ERROR_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace libacc {

// Prints the message with the current call site, hands it to the program's
// callback and ends the process with status 1. The caller holds no lock.
[[noreturn]] void Fail(const absl::Status& status);

inline void OrFail(const absl::Status& status) {
  if (!status.ok()) [[unlikely]] {
    Fail(status);
  }
}

template <typename T>
T OrFail(absl::StatusOr<T> result) {
  OrFail(result.status());
  return *std::move(result);
}

using ErrorCallback = void (*)(const char* message, void* context);
void SetErrorCallback(ErrorCallback callback, void* context);

// A queued kernel's fault surfaces in some later call. `describe` is asked for
// the kernels that may be to blame.
void SetFaultDescriber(std::string (*describe)());

}  // namespace libacc

#endif  // RUNTIME_PROCESS_ERROR_H_
