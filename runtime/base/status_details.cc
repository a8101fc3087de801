#include "runtime/base/status_details.h"

#include <string>
#include <utility>

#include "absl/strings/cord.h"

namespace libacc {
namespace {

constexpr std::string_view kErrorCode = "libacc/error_code";
constexpr std::string_view kDriverCode = "libacc/driver_code";

absl::Status With(std::string_view detail, int number, absl::Status status) {
  status.SetPayload(detail, absl::Cord(std::to_string(number)));
  return status;
}

std::optional<int> Find(std::string_view detail, const absl::Status& status) {
  const auto number = status.GetPayload(detail);
  if (!number.has_value()) return std::nullopt;
  return std::stoi(static_cast<std::string>(*number));
}

}  // namespace

absl::Status WithErrorCode(acc_error_t code, absl::Status status) {
  return With(kErrorCode, code, std::move(status));
}

std::optional<acc_error_t> ErrorCodeIn(const absl::Status& status) {
  const std::optional<int> code = Find(kErrorCode, status);
  if (!code.has_value()) return std::nullopt;
  return static_cast<acc_error_t>(*code);
}

absl::Status WithDriverCode(int code, absl::Status status) {
  return With(kDriverCode, code, std::move(status));
}

int DriverCodeIn(const absl::Status& status) {
  return Find(kDriverCode, status).value_or(0);
}

absl::Status WithDetailsOf(const absl::Status& cause, absl::Status status) {
  cause.ForEachPayload([&](std::string_view detail, const absl::Cord& value) {
    status.SetPayload(detail, value);
  });
  return status;
}

}  // namespace libacc
