#include "runtime/base/address.h"

#include "absl/strings/str_format.h"

namespace libacc {
namespace {

template <typename Space>
std::string Format(Address<Space> address) {
  return absl::StrFormat("0x%x", address.value());
}

template <typename Space>
std::string Format(Range<Space> range) {
  return absl::StrFormat("[%s, %s) (%d byte%s)", Format(range.begin),
                         Format(range.end()), range.size,
                         range.size == 1 ? "" : "s");
}

}  // namespace

std::string ToString(HostAddress address) { return Format(address); }
std::string ToString(DeviceAddress address) { return Format(address); }
std::string ToString(HostRange range) { return Format(range); }
std::string ToString(DeviceRange range) { return Format(range); }

}  // namespace libacc
