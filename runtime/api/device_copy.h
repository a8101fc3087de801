#ifndef RUNTIME_API_DEVICE_COPY_H_
#define RUNTIME_API_DEVICE_COPY_H_

#include <memory>

#include "runtime/base/address.h"
#include "runtime/process/device_runtime.h"
#include "runtime/shape/shape.h"

namespace libacc {

// The copy behind all the memcpy routines, which name device memory by its
// address. `to` and `from` are the first elements. An error ends the process.
void CopyByAddress(DeviceRuntime& device, Direction direction, void* to,
                   const void* from, const Shape& shape, QueueId queue);

// Copies to another device, on a queue of the source. Both addresses have been
// exposed. An error ends the process.
void CopyToPeer(DeviceRuntime& source, DeviceRange from,
                std::shared_ptr<DeviceRuntime> target, DeviceAddress to,
                QueueId queue);

}  // namespace libacc

#endif  // RUNTIME_API_DEVICE_COPY_H_
