#ifndef RUNTIME_DEVICE_HOST_PLATFORM_H_
#define RUNTIME_DEVICE_HOST_PLATFORM_H_

#include <memory>

#include "runtime/device/device.h"

namespace libacc {

// One device that shares the program's memory and does all work at once, on
// the calling thread.
std::unique_ptr<Platform> CreateHostPlatform();

}  // namespace libacc

#endif  // RUNTIME_DEVICE_HOST_PLATFORM_H_
