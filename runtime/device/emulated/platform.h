#ifndef RUNTIME_DEVICE_EMULATED_PLATFORM_H_
#define RUNTIME_DEVICE_EMULATED_PLATFORM_H_

#include <memory>

#include "runtime/base/settings.h"
#include "runtime/device/device.h"

namespace libacc {

// Devices with memory and queues of their own, which run the compiler's host
// version of each kernel. They let people test data movement without a GPU.
std::unique_ptr<Platform> CreateEmulatedPlatform(const Settings& settings);

// Whether the calling thread is running a kernel of an emulated device.
bool InEmulatedKernel();
// For a thread that has called exit(). If it did so in such a kernel, as
// Fortran's STOP does, this releases the kernel's locks: the exit handlers may
// need a lock whose owner is waiting for one of them.
void AbandonEmulatedKernel();

}  // namespace libacc

#endif  // RUNTIME_DEVICE_EMULATED_PLATFORM_H_
