#include "runtime/data/loose_descriptors.h"

#include "runtime/data/attach.h"

namespace libacc {
namespace {

bool Send(Transaction& transaction, const Attachment& now,
          LooseDescriptor& loose) {
  // A queued upload would not be ordered with the kernels of other queues.
  if (transaction.queue() != QueueId::kSync) return false;
  const absl::StatusOr<DeviceAddress> device =
      transaction.services().pool.Allocate(now.pointer.size);
  if (!device.ok()) return false;
  if (loose.block != nullptr) transaction.Release(loose.block);
  loose.block = new Block({*device, now.pointer.size}, 1);
  loose.data = now.device_value;
  loose.fingerprint = now.fingerprint;
  transaction.Note(EventKind::kAllocate, now.pointer.begin, *device,
                   now.pointer.size);
  WritePointer(transaction, now, *device, Visibility::kPrivate);
  return true;
}

}  // namespace

void HoldDescriptor(Transaction& transaction, HostRange descriptor) {
  ++transaction.loose_descriptors()[descriptor.begin].count;
}

void ReleaseDescriptor(Transaction& transaction, const PointerClause& clause) {
  auto& descriptors = transaction.loose_descriptors();
  const auto it = descriptors.find(clause.pointer.begin);
  if (it == descriptors.end()) return;
  LooseDescriptor& loose = it->second;
  if (--loose.count > 0 && !clause.finalize) return;
  if (loose.block != nullptr) transaction.Release(loose.block);
  descriptors.erase(it);
}

bool ViewDescriptor(Transaction& transaction, HostRange descriptor,
                    DeviceAddress data, Region& region) {
  auto& descriptors = transaction.loose_descriptors();
  const auto it = descriptors.find(descriptor.begin);
  if (it == descriptors.end()) return false;
  LooseDescriptor& loose = it->second;
  const Attachment now = {descriptor, {}, data, PointerFingerprint(descriptor)};
  const bool is_current = loose.block != nullptr && loose.data == data &&
                          loose.fingerprint == now.fingerprint;
  if (!is_current && !Send(transaction, now, loose)) return false;
  ++loose.block->users;
  region.blocks.push_back(loose.block);
  region.views.push_back({descriptor, loose.block->range.begin});
  return true;
}

}  // namespace libacc
