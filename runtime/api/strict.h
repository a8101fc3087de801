// Calls that chapter 3 of OpenACC makes errors, but that libgomp lets pass, so
// that programs exist which make them. They do nothing unless LIBACC_STRICT is
// set.

#ifndef RUNTIME_API_STRICT_H_
#define RUNTIME_API_STRICT_H_

#include <cstddef>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "runtime/process/directives.h"
#include "runtime/process/error.h"
#include "runtime/process/process.h"

namespace libacc {

inline void RefuseIfStrict(acc_error_t code, std::string_view what_it_does) {
  if (!Process::Get().settings().strict) return;
  Fail(code, absl::InvalidArgumentError(absl::StrCat(
                 "the call ", what_it_does,
                 ", which OpenACC does not allow\n  Leave the call out in that "
                 "case. Without LIBACC_STRICT it does nothing.")));
}

// The bytes that a routine's arguments name.
inline HostRange RoutineRange(const void* data, size_t bytes) {
  if (data == nullptr && bytes != 0) [[unlikely]] {
    RefuseIfStrict(acc_error_invalid_null_pointer, "is given a null pointer");
  }
  return NamedRange(data, bytes);
}

inline void RequirePresentIfStrict(DeviceRuntime& device, HostRange range) {
  if (device.settings().strict && !device.shares_memory() &&
      !device.environment().OverlapsAny(range)) [[unlikely]] {
    RefuseIfStrict(acc_error_not_present, "releases data that is not present");
  }
}

}  // namespace libacc

#endif  // RUNTIME_API_STRICT_H_
