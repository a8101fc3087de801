// What a status can carry for acc_ev_error, beside its code and its message.

#ifndef RUNTIME_BASE_STATUS_DETAILS_H_
#define RUNTIME_BASE_STATUS_DETAILS_H_

#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "include/acc_callback.h"

namespace libacc {

// For an error of the specification that no status code stands for.
absl::Status WithErrorCode(acc_error_t code, absl::Status status);
std::optional<acc_error_t> ErrorCodeIn(const absl::Status& status);

// The driver's own number for a failure; 0 if there is none.
absl::Status WithDriverCode(int code, absl::Status status);
int DriverCodeIn(const absl::Status& status);

// Gives `status` the details of the one that it rewords.
absl::Status WithDetailsOf(const absl::Status& cause, absl::Status status);

}  // namespace libacc

#endif  // RUNTIME_BASE_STATUS_DETAILS_H_
