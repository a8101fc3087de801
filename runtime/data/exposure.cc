#include "runtime/data/exposure.h"

#include "runtime/base/status.h"

namespace libacc {

// A list rather than recursion: a linked list of a million nodes is fair use.
void ExposeReachable(Transaction& transaction, Mapping& mapping) {
  const PresentTable& table = transaction.table();
  PresentTable::Mappings pending = {&mapping};
  transaction.Expose(mapping);
  const auto visit = [&](Mapping* next) {
    if (next == nullptr || next->exposure != Exposure::kPrivate) return;
    transaction.Expose(*next);
    pending.push_back(next);
  };

  while (!pending.empty()) {
    const HostRange range = pending.back()->host;
    pending.pop_back();
    for (Mapping* member : table.MembersOverlapping(range)) visit(member);
    for (const Attachment& attachment :
         transaction.attachments().WithPointerIn(range)) {
      if (attachment.target) visit(table.Find(attachment.target));
    }
  }
}

absl::StatusOr<DeviceAddress> Expose(DataEnvironment& environment,
                                     HostAddress address) {
  Transaction transaction(environment);
  transaction.AwaitTransits([&](HostRange busy) {
    const Mapping* const mapping = transaction.table().Find(address);
    return mapping != nullptr && mapping->host.Overlaps(busy);
  });
  Mapping* const mapping = transaction.table().Find(address);
  if (mapping == nullptr) return DeviceAddress();
  ExposeReachable(transaction, *mapping);
  const DeviceAddress device = mapping->ToDevice(address);
  RETURN_IF_ERROR(transaction.Commit());
  return device;
}

}  // namespace libacc
