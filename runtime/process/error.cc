#include "runtime/process/error.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>

#include "absl/strings/str_cat.h"
#include "runtime/base/call_site.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

constinit std::mutex callback_mutex;
constinit ErrorCallback error_callback = nullptr;
constinit void* error_context = nullptr;
constinit std::atomic<std::string (*)()> fault_describer = nullptr;

std::string Compose(const absl::Status& status) {
  std::string message = "libacc: error: ";
  if (const CallSite site = CallScope::Current(); site.caller != nullptr) {
    absl::StrAppend(&message, Describe(site), ": ");
  }
  absl::StrAppend(&message, status.message());
  if (const auto describe = fault_describer.load();
      describe != nullptr && absl::IsAborted(status)) {
    absl::StrAppend(&message, describe());
  }
  return message;
}

void CallProgram(const std::string& message) {
  std::unique_lock lock(callback_mutex);
  const ErrorCallback callback = error_callback;
  void* const context = error_context;
  lock.unlock();
  if (callback != nullptr) callback(message.c_str(), context);
}

}  // namespace

void Fail(const absl::Status& status) {
  static constinit std::atomic<bool> process_failed = false;
  static constinit thread_local bool thread_failed = false;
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
  CallProgram(message);
  std::exit(EXIT_FAILURE);  // Fortran's units are flushed by exit handlers.
}

void SetErrorCallback(ErrorCallback callback, void* context) {
  const std::lock_guard lock(callback_mutex);
  error_callback = callback;
  error_context = context;
}

void SetFaultDescriber(std::string (*describe)()) {
  fault_describer = describe;
}

}  // namespace libacc
