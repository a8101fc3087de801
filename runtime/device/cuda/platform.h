#ifndef RUNTIME_DEVICE_CUDA_PLATFORM_H_
#define RUNTIME_DEVICE_CUDA_PLATFORM_H_

#include <memory>

#include "runtime/base/settings.h"
#include "runtime/device/device.h"

namespace libacc {

// NVIDIA's GPUs, each on its primary context. The first call on the platform
// opens the driver.
std::unique_ptr<Platform> CreateCudaPlatform(const Settings& settings);

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_PLATFORM_H_
