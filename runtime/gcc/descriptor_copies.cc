#include "runtime/gcc/descriptor_copies.h"

#include <algorithm>
#include <cstdint>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "runtime/data/attach.h"
#include "runtime/data/transaction.h"
#include "runtime/process/error.h"

namespace libacc::gcc {
namespace {

struct Copy {
  uint64_t holds = 0;
  SharedBlock block;  // None until a kernel needs it.
  // What the device copy was made from.
  DeviceAddress data;
  uint64_t fingerprint = 0;
};

struct Copies : FrontEndState {
  std::vector<DeviceRange> DeviceMemory() const override {
    std::vector<DeviceRange> blocks;
    for (const auto& [address, copy] : by_address) {
      if (copy.block) blocks.push_back(copy.block.range());
    }
    return blocks;
  }

  absl::flat_hash_map<HostAddress, Copy> by_address;
};

auto& CopiesOf(Transaction& transaction) {
  return transaction.front_end<Copies>().by_address;
}

bool IsDescriptor(const PointerCell& cell) {
  return cell.pointer.pointer.size > sizeof(void*);
}

// Returns whether the copy is now as the host's descriptor is.
bool Refresh(Transaction& transaction, const PointerClause& descriptor,
             Copy& copy) {
  const HostAddress value = LoadPointer(descriptor.pointer.begin);
  const Mapping* const array =
      transaction.table().Find(value + descriptor.bias);
  if (array == nullptr) return false;
  const Attachment now = {descriptor.pointer,
                          {},
                          array->ToDevice(value),
                          PointerFingerprint(descriptor.pointer)};
  if (copy.block && copy.data == now.device_value &&
      copy.fingerprint == now.fingerprint) {
    return true;
  }
  // A queued upload would not be ordered with the kernels of other queues.
  if (transaction.queue() != QueueId::kSync) return false;
  const absl::StatusOr<DeviceAddress> device =
      transaction.services().pool.Allocate(now.pointer.size);
  if (!device.ok()) return false;
  transaction.Release(std::move(copy.block));
  copy = {copy.holds, SharedBlock({*device, now.pointer.size}),
          now.device_value, now.fingerprint};
  transaction.Note(EventKind::kAllocate, now.pointer.begin, *device,
                   now.pointer.size);
  WritePointer(transaction, now.pointer, now.device_value, *device,
               SeenBy::kLibacc);
  return true;
}

}  // namespace

void HoldDescriptors(DataEnvironment& environment,
                     absl::Span<const HostRange> descriptors) {
  if (descriptors.empty()) return;
  Transaction transaction(environment);
  for (const HostRange descriptor : descriptors) {
    if (transaction.table().Find(descriptor) != nullptr) continue;
    ++CopiesOf(transaction)[descriptor.begin].holds;
  }
}

void ReleaseDescriptors(DataEnvironment& environment,
                        absl::Span<const HostRange> descriptors, Holds holds) {
  if (descriptors.empty()) return;
  const absl::Status status = [&] {
    Transaction transaction(environment);
    auto& copies = CopiesOf(transaction);
    for (const HostRange descriptor : descriptors) {
      const auto found = copies.find(descriptor.begin);
      if (found == copies.end()) continue;
      Copy& copy = found->second;
      if (--copy.holds > 0 && holds == Holds::kOne) continue;
      transaction.Release(std::move(copy.block));
      copies.erase(found);
    }
    return transaction.Commit();
  }();
  OrFail(status);
}

DescriptorCopies::DescriptorCopies(DataEnvironment& environment,
                                   absl::Span<const PointerCell> cells,
                                   QueueId queue)
    : environment_(environment) {
  if (std::ranges::none_of(cells, IsDescriptor)) return;
  Transaction transaction(environment, queue);
  transaction.AssumeImplicit();
  // Another thread may be sending one of the copies.
  transaction.AwaitTransits([&](HostRange busy) {
    return std::ranges::any_of(cells, [&](const PointerCell& cell) {
      return cell.pointer.pointer.Overlaps(busy);
    });
  });
  auto& copies = CopiesOf(transaction);
  for (const PointerCell& cell : cells) {
    const HostRange descriptor = cell.pointer.pointer;
    const auto found =
        IsDescriptor(cell) ? copies.find(descriptor.begin) : copies.end();
    if (found == copies.end() ||
        transaction.table().Find(descriptor) != nullptr ||
        !Refresh(transaction, cell.pointer, found->second)) {
      continue;
    }
    blocks_.push_back(found->second.block.Share());
    views_.push_back({descriptor, blocks_.back().range().begin});
  }
  OrFail(transaction.Commit());
}

DescriptorCopies::~DescriptorCopies() {
  if (blocks_.empty()) return;
  Transaction transaction(environment_);
  transaction.AssumeImplicit();
  for (SharedBlock& block : blocks_) transaction.Release(std::move(block));
  OrFail(transaction.Commit());
}

}  // namespace libacc::gcc
