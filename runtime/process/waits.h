// The `wait` directive and clause, and their routines. An error ends the
// process.

#ifndef RUNTIME_PROCESS_WAITS_H_
#define RUNTIME_PROCESS_WAITS_H_

#include "runtime/process/device_runtime.h"

namespace libacc {

// With kSync as `waiting`, the host waits.
void Wait(DeviceRuntime& device, QueueId awaited, QueueId waiting);
void WaitAll(DeviceRuntime& device, QueueId waiting);

}  // namespace libacc

#endif  // RUNTIME_PROCESS_WAITS_H_
