// A device address that has left the runtime may be used by CUDA or MPI at any
// time, and so may whatever is attached under it. From then on no copy of that
// data is deferred or foreseen.

#ifndef RUNTIME_DATA_EXPOSURE_H_
#define RUNTIME_DATA_EXPOSURE_H_

#include "absl/status/statusor.h"
#include "runtime/data/transaction.h"

namespace libacc {

// Exposes the mapping and all that can be reached from it.
void ExposeReachable(Transaction& transaction, Mapping& mapping);

// The device address to hand to the program; null if the data is absent.
absl::StatusOr<DeviceAddress> Expose(DataEnvironment& environment,
                                     HostAddress address);

}  // namespace libacc

#endif  // RUNTIME_DATA_EXPOSURE_H_
