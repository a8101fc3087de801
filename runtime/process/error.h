// The one place where an error leaves libacc.

#ifndef RUNTIME_PROCESS_ERROR_H_
#define RUNTIME_PROCESS_ERROR_H_

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "include/acc_callback.h"
#include "runtime/trace/event.h"

namespace libacc {

// Prints the message with the current call site, hands it to the tools and to
// the program's callback, and ends the process with status 1. The caller holds
// no lock.
[[noreturn]] void Fail(acc_error_t code, const absl::Status& status);
// The same where the status tells the code.
[[noreturn]] void Fail(const absl::Status& status);

// The same for a failure to start or stop a device. A lack of memory or a
// kernel's fault says more than the `step` that met it.
[[noreturn]] void FailToStartOrStop(acc_error_t step,
                                    const absl::Status& status);

// True in an error's callbacks, and in the exit handlers after them.
bool HasThisThreadFailed();

// The code that the status carries, or else what it means in general: see
// runtime/base/status.h.
acc_error_t ErrorCodeOf(const absl::Status& status);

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

// What Fail asks about the calling thread.
struct ErrorContext {
  DeviceId (*device)();
  // A queued kernel's fault surfaces in some later call. These are the kernels
  // that may be to blame.
  std::string (*describe_suspects)();
};
// The context must last as long as the process.
void SetErrorContext(const ErrorContext* context);

}  // namespace libacc

#endif  // RUNTIME_PROCESS_ERROR_H_
