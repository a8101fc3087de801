#include "runtime/data/present_row.h"

#include "runtime/base/status.h"
#include "runtime/data/transaction.h"

namespace libacc {
namespace {

// The rows after `row` that lie in its mapping; none if a pointer lies among
// them.
NextRows RowsAfter(LockedEnvironment& locked, const Mapping& mapping,
                   HostRange row, size_t pitch) {
  const HostRange rest = HostRange::Between(row.begin, mapping.host.end());
  if (locked.attachments().AnyPointerIn(rest)) return {};
  const HostAddress next = row.begin + pitch;
  return {{next, row.size},
          mapping.ToDevice(next),
          pitch,
          (rest.size - row.size) / pitch};
}

}  // namespace

inline bool RowUpdates::Follow(HostRange row, QueueId queue) {
  constexpr int kRowsBeforeAnOffer = 8;
  if (row != next_ || queue != queue_) {
    pitch_ = row.begin - (next_.begin - pitch_);
    queue_ = queue;
    streak_ = 0;
  }
  next_ = {row.begin + pitch_, row.size};
  if (++streak_ < kRowsBeforeAnOffer) return false;
  streak_ = 0;
  return pitch_ > row.size;
}

absl::StatusOr<bool> RowUpdates::Update(DataEnvironment& environment,
                                        HostRange row, Direction direction,
                                        QueueId queue) {
  offer_ = nullptr;
  DeviceAddress device;
  CopyRoute route = {queue};
  uint64_t exposures = 0;
  NextRows next;
  {
    LockedEnvironment locked(environment);
    if (row.empty() || !locked.MayTakeShortWay()) return false;
    const Mapping* const mapping = locked.table().FindAgain(row);
    if (mapping == nullptr || locked.attachments().AnyPointerIn(row))
      return false;
    device = mapping->ToDevice(row.begin);
    route.seen_by = WhoSees(*mapping);
    exposures = environment.exposures();
    if (direction == Direction::kToHost && !route.is_sync() &&
        route.is_private() && Follow(row, queue)) {
      next = RowsAfter(locked, *mapping, row, pitch_);
      environment_ = &environment;
      version_ = environment.version();
    }
  }
  const DeviceServices& services = environment.services();
  RETURN_IF_ERROR(direction == Direction::kToHost
                      ? services.copier.Download(row, device, route)
                      : services.copier.Upload(device, row, route));
  if (next.count > 0) {
    ASSIGN_OR_RETURN(offer_, services.copier.OfferRows(next, queue));
  }
  // Another thread may have exposed the mapping that this took for private.
  if (environment.exposures() != exposures) [[unlikely]] {
    RETURN_IF_ERROR(services.queues.Flush());
  }
  return true;
}

}  // namespace libacc
