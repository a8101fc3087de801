// Keeps a kernel that runs on the CPU from reaching host memory through a
// pointer to absent data, which would fault on a GPU.

#ifndef RUNTIME_DEVICE_CPU_HOST_TRAP_H_
#define RUNTIME_DEVICE_CPU_HOST_TRAP_H_

#include "absl/status/status.h"
#include "runtime/base/address.h"
#include "runtime/device/module.h"

namespace libacc {

// Moves the address into the half of the address space that no program may
// touch. Distances between such addresses stay as they were.
DeviceAddress TrapHostAddress(HostAddress address);

// Calls the kernel. If it touches a trapped address, it ends there with an
// error. Any other fault goes to the handler that the program had.
absl::Status CallWithTraps(HostFunction function, void* arguments);

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CPU_HOST_TRAP_H_
