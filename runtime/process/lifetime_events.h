// The events of data that comes or goes with its device or its image, and not
// by a directive. Only tools are told: to libacc's checker and log they would
// look like the program's doing. No lock may be held.

#ifndef RUNTIME_PROCESS_LIFETIME_EVENTS_H_
#define RUNTIME_PROCESS_LIFETIME_EVENTS_H_

#include "runtime/process/device_runtime.h"

namespace libacc {

// Creates the `declare` globals of a new device, or those of a new image.
void AnnounceGlobals(DeviceRuntime& device);
void AnnounceGlobals(DeviceRuntime& device, const Image& image);

// Deletes and frees whatever a device holds when it is shut down.
void AnnounceRelease(DeviceRuntime& device);

// A whole shutdown. The device stays open for the program's destructors.
void AnnounceShutdownAtExit(DeviceRuntime& device);

}  // namespace libacc

#endif  // RUNTIME_PROCESS_LIFETIME_EVENTS_H_
