#ifndef RUNTIME_BASE_DEVICE_TYPE_H_
#define RUNTIME_BASE_DEVICE_TYPE_H_

namespace libacc {

// The values are those of acc_device_t.
enum class DeviceType : int { kHost = 2, kNvidia = 5, kEmulated = 16 };

// As ACC_DEVICE_TYPE spells it.
constexpr const char* Name(DeviceType type) {
  switch (type) {
    case DeviceType::kHost:
      return "host";
    case DeviceType::kNvidia:
      return "nvidia";
    case DeviceType::kEmulated:
      return "emulated";
  }
  return "unknown";
}

}  // namespace libacc

#endif  // RUNTIME_BASE_DEVICE_TYPE_H_
