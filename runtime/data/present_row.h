// The short way for an update of one contiguous range. A halo may come row by
// row, in thousands of those.

#ifndef RUNTIME_DATA_PRESENT_ROW_H_
#define RUNTIME_DATA_PRESENT_ROW_H_

#include "absl/status/statusor.h"
#include "runtime/base/status.h"
#include "runtime/data/transaction.h"

namespace libacc {

// Does what Update would, if that is one copy and nobody observes it. Otherwise
// it does nothing and returns false.
inline absl::StatusOr<bool> UpdatePresentRow(DataEnvironment& environment,
                                             HostRange row, Direction direction,
                                             QueueId queue) {
  DeviceAddress device;
  CopyRoute route = {queue};
  uint64_t exposures = 0;
  {
    LockedEnvironment locked(environment);
    if (row.empty() || !locked.MayTakeShortWay()) return false;
    const Mapping* const mapping = locked.table().FindAgain(row);
    if (mapping == nullptr || locked.attachments().AnyPointerIn(row))
      return false;
    device = mapping->ToDevice(row.begin);
    route.seen_by = WhoSees(*mapping);
    exposures = environment.exposures();
  }
  const DeviceServices& services = environment.services();
  RETURN_IF_ERROR(direction == Direction::kToHost
                      ? services.copier.Download(row, device, route)
                      : services.copier.Upload(device, row, route));
  // Another thread may have exposed the mapping that this took for private.
  if (environment.exposures() != exposures) [[unlikely]] {
    RETURN_IF_ERROR(services.queues.Flush());
  }
  return true;
}

}  // namespace libacc

#endif  // RUNTIME_DATA_PRESENT_ROW_H_
