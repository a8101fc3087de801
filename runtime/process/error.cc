#include "runtime/process/error.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>

#include "absl/strings/str_cat.h"
#include "runtime/base/call_site.h"
#include "runtime/base/status_details.h"
#include "runtime/prof/notices.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

constinit std::mutex callback_mutex;
constinit ErrorCallback error_callback = nullptr;
constinit void* callback_context = nullptr;
constinit std::atomic<const ErrorContext*> error_context = nullptr;
constinit thread_local bool thread_failed = false;

std::string Compose(const absl::Status& status) {
  std::string message = "libacc: error: ";
  if (const CallSite site = CallScope::Current(); site.caller != nullptr) {
    absl::StrAppend(&message, Describe(site), ": ");
  }
  absl::StrAppend(&message, status.message());
  if (const ErrorContext* const context = error_context;
      context != nullptr && absl::IsAborted(status)) {
    absl::StrAppend(&message, context->describe_suspects());
  }
  return message;
}

void CallTools(const ToolError& error) {
  const ErrorContext* const context = error_context;
  TellToolsOfError(context != nullptr ? context->device() : kNoDevice, error);
}

void CallProgram(const std::string& message) {
  std::unique_lock lock(callback_mutex);
  const ErrorCallback callback = error_callback;
  void* const context = callback_context;
  lock.unlock();
  if (callback != nullptr) callback(message.c_str(), context);
}

}  // namespace

acc_error_t ErrorCodeOf(const absl::Status& status) {
  if (const auto code = ErrorCodeIn(status)) return *code;
  switch (status.code()) {
    case absl::StatusCode::kNotFound:
      return acc_error_not_present;
    case absl::StatusCode::kOutOfRange:
      return acc_error_partly_present;
    case absl::StatusCode::kResourceExhausted:
      return acc_error_out_of_memory;
    case absl::StatusCode::kInvalidArgument:
      return acc_error_invalid_argument;
    case absl::StatusCode::kUnavailable:
      return acc_error_device_unavailable;
    case absl::StatusCode::kAborted:
      return acc_error_execution;
    case absl::StatusCode::kInternal:
      return acc_error_system;
    default:
      return acc_error_other;
  }
}

void Fail(const absl::Status& status) { Fail(ErrorCodeOf(status), status); }

void Fail(acc_error_t code, const absl::Status& status) {
  static constinit std::atomic<bool> process_failed = false;
  constexpr unsigned kSecondsForFirstError = 10;

  if (process_failed.exchange(true)) {
    // Later errors mostly follow from the first, which has been reported. Its
    // thread gets time to end the process, but an exit handler may be waiting
    // for this one.
    if (!thread_failed) sleep(kSecondsForFirstError);
    std::fflush(nullptr);
    _exit(EXIT_FAILURE);
  }
  thread_failed = true;

  const std::string message = Compose(status);
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", message.c_str());
  CallTools({code, message.c_str(), DriverCodeIn(status)});
  CallProgram(message);
  std::exit(EXIT_FAILURE);  // Fortran's units are flushed by exit handlers.
}

void FailToStartOrStop(acc_error_t step, const absl::Status& status) {
  const bool says_more =
      absl::IsResourceExhausted(status) || absl::IsAborted(status);
  Fail(says_more ? ErrorCodeOf(status) : step, status);
}

bool HasThisThreadFailed() { return thread_failed; }

void SetErrorCallback(ErrorCallback callback, void* context) {
  const std::lock_guard lock(callback_mutex);
  error_callback = callback;
  callback_context = context;
}

void SetErrorContext(const ErrorContext* context) { error_context = context; }

}  // namespace libacc
