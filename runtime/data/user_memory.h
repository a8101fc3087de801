// Device memory that the program manages itself.

#ifndef RUNTIME_DATA_USER_MEMORY_H_
#define RUNTIME_DATA_USER_MEMORY_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "runtime/data/environment.h"

namespace libacc {

// Null if there is no room.
absl::StatusOr<DeviceAddress> Malloc(DataEnvironment& environment,
                                     size_t bytes);
absl::Status Free(DataEnvironment& environment, DeviceAddress address);

absl::Status MapData(DataEnvironment& environment, HostRange host,
                     DeviceAddress device);
absl::Status UnmapData(DataEnvironment& environment, HostAddress host);

// Refuses a range that overruns a block of the pool, where the driver would see
// nothing wrong. Memory from elsewhere is left to the driver.
absl::Status CheckDeviceRange(DataEnvironment& environment, DeviceRange range);

}  // namespace libacc

#endif  // RUNTIME_DATA_USER_MEMORY_H_
