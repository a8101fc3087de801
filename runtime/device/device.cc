#include "runtime/device/device.h"

#include "absl/strings/str_format.h"
#include "runtime/base/status.h"

namespace libacc {

absl::Status Device::CopyToPeer(Stream& /*stream*/, Device& /*peer*/,
                                DeviceAddress /*to*/, DeviceRange /*from*/) {
  return absl::UnimplementedError("this device has no peers");
}

absl::Status Platform::CheckNumber(DeviceType type, int number) {
  ASSIGN_OR_RETURN(const int count, CountDevices());
  if (number >= 0 && number < count) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrFormat("there is no %s device %d: the numbers run from 0 to %d",
                      Name(type), number, count - 1));
}

}  // namespace libacc
