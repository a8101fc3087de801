// Early returns for absl::Status.
//
// Codes have these meanings throughout libacc:
//   kNotFound            data is not present
//   kOutOfRange          data is partly present
//   kResourceExhausted   out of device or pinned memory
//   kInvalidArgument     a bad value from the program or from a setting
//   kFailedPrecondition  a call that is not allowed in the present state
//   kUnavailable         no such device, or no driver
//   kAborted             a kernel faulted; the device is lost
//   kUnimplemented       an entry kind or image version that libacc lacks
//   kInternal            any other failure of the driver

#ifndef RUNTIME_BASE_STATUS_H_
#define RUNTIME_BASE_STATUS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define RETURN_IF_ERROR(expression)                                     \
  do {                                                                  \
    if (absl::Status libacc_status = (expression); !libacc_status.ok()) \
      return libacc_status;                                             \
  } while (false)

#define LIBACC_PASTE_TOKENS(a, b) a##b
#define LIBACC_PASTE(a, b) LIBACC_PASTE_TOKENS(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define LIBACC_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                               \
  if (!result.ok()) return std::move(result).status();      \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define ASSIGN_OR_RETURN(target, expression)                             \
  LIBACC_ASSIGN_OR_RETURN(LIBACC_PASTE(libacc_result, __LINE__), target, \
                          expression)

#endif  // RUNTIME_BASE_STATUS_H_
