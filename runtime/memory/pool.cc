#include "runtime/memory/pool.h"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <utility>

#include "absl/strings/str_format.h"
#include "runtime/base/status.h"
#include "runtime/base/status_details.h"
#include "runtime/memory/pool_policy.h"

namespace libacc {
namespace {

// The budget alone would let millions of tiny blocks wait in `retired_`.
constexpr size_t kMaxRetired = 16384;

}  // namespace

Pool::Pool(Device& device, Queues& queues, const Settings& settings)
    : device_(device),
      queues_(queues),
      caches_(settings.fast_paths),
      poisons_(caches_ && device.poisons_memory()) {}

Pool::~Pool() {
  queues_.Abandon();
  for (const auto& [address, slab] : slabs_) {
    device_.Free(address).IgnoreError();
  }
}

absl::StatusOr<DeviceAddress> Pool::Allocate(size_t bytes) {
  return AllocateOn(QueueId::kSync, bytes);
}

absl::StatusOr<DeviceAddress> Pool::AllocateOn(QueueId queue, size_t bytes) {
  if (bytes > kMaxBlockSize) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "out of device memory: no device can hold %d bytes", bytes));
  }
  const size_t size = BlockSize(bytes);
  Lock lock(mutex_);
  if (const auto own = reserves_.find(queue); own != reserves_.end()) {
    if (const auto address = Take(own->second.extents, size, Fit::kAny)) {
      return *address;
    }
  }
  ASSIGN_OR_RETURN(const DeviceAddress address, AllocateFree(size, lock));
  lock.unlock();
  // Poison doesn't wait its turn, and work on kSync may still read the block.
  if (poisons_ &&
      queues_.KnownToHavePassed(queues_.TakeTicket(QueueId::kSync))) {
    device_.Poison({address, size});
  }
  return address;
}

void Pool::Free(DeviceRange block) { Free(block, queues_.TakeFence()); }

void Pool::FreeOn(QueueId queue, DeviceRange block) {
  if (queue == QueueId::kSync || !queues_.AnyBusy()) {
    Free(block, Fence());
    return;
  }
  const Ticket ticket = queues_.TakeTicket(queue);
  if (!caches_) {
    Free(block, Fence{ticket});
    return;
  }
  const Lock lock(mutex_);
  Reserve& reserve = reserves_[queue];
  reserve.sequence = std::max(reserve.sequence, ticket.sequence);
  reserve.extents.Add(EndLife(block));
}

void Pool::Free(DeviceRange block, Fence fence) {
  Lock lock(mutex_);
  if (fence.empty()) {
    free_.Add(EndLife(block));
  } else {
    retired_.push_back({std::move(fence), EndLife(block)});
  }
  // A slab that can't be released stays, and the next allocation reports why.
  if (!caches_) ReleaseUncached(lock).IgnoreError();
}

absl::StatusOr<bool> Pool::TakeBack(DeviceRange block) {
  const size_t size = BlockSize(block.size);
  Lock lock(mutex_);
  RetireReserves();
  RETURN_IF_ERROR(Reclaim(Patience::kBlock, lock));
  const Slab* const slab = FindSlab(block.begin);
  if (slab == nullptr || slab->size_class != ClassOf(size) ||
      !free_.Remove({block.begin, size})) {
    return false;
  }
  BeginLife(size);
  return true;
}

DeviceRange Pool::SlabOf(DeviceAddress address) {
  const Lock lock(mutex_);
  const Slab* const slab = FindSlab(address);
  return slab == nullptr ? DeviceRange() : slab->range;
}

absl::Status Pool::Trim() {
  Lock lock(mutex_);
  return TrimLocked(lock);
}

Pool::Usage Pool::usage() {
  const Lock lock(mutex_);
  return usage_;
}

absl::StatusOr<DeviceAddress> Pool::AllocateFree(size_t size, Lock& lock) {
  ReclaimAllIfIdle();
  while (retired_.size() > kMaxRetired) {
    RETURN_IF_ERROR(TryReclaimOldest(Patience::kBlock, lock).status());
  }
  if (!caches_) RETURN_IF_ERROR(ReleaseUncached(lock));
  if (const auto address = Take(free_, size, Fit::kSnug)) return *address;
  return AllocateAfterMiss(size, lock);
}

// Tries the remedies from the cheapest to the dearest.
absl::StatusOr<DeviceAddress> Pool::AllocateAfterMiss(size_t size, Lock& lock) {
  size_t slab_size = size;
  if (caches_) {
    RETURN_IF_ERROR(Reclaim(Patience::kPoll, lock));
    if (const auto address = Take(free_, size, Fit::kSnug)) return *address;
    if (!device_memory_) {
      ASSIGN_OR_RETURN(const MemoryInfo info, device_.GetMemoryInfo());
      device_memory_ = info.total;
    }
    slab_size = SlabSize(size, *device_memory_);
  }

  while (Excess(size, slab_size) != 0) {
    if (const auto address = Take(free_, size, Fit::kAny)) return *address;
    if (retired_.empty()) RetireReserves();
    if (retired_.empty()) {
      RETURN_IF_ERROR(ReleaseIdleSlabs(Excess(size, slab_size), lock));
      break;
    }
    RETURN_IF_ERROR(TryReclaimOldest(Patience::kBlock, lock).status());
  }

  absl::StatusOr<DeviceAddress> grown = Grow(size, slab_size);
  if (!absl::IsResourceExhausted(grown.status())) return grown;
  return AllocateAfterTrim(size, lock);
}

absl::StatusOr<DeviceAddress> Pool::AllocateAfterTrim(size_t size, Lock& lock) {
  if (const auto address = Take(free_, size, Fit::kAny)) return *address;
  RETURN_IF_ERROR(TrimLocked(lock));
  if (const auto address = Take(free_, size, Fit::kAny)) return *address;
  absl::StatusOr<DeviceAddress> grown = Grow(size, size);
  if (!absl::IsResourceExhausted(grown.status())) return grown;
  return OutOfMemory(size, grown.status());
}

std::optional<DeviceAddress> Pool::Take(FreeList& list, size_t size, Fit fit) {
  if (!caches_) return std::nullopt;
  const std::optional<Extent> extent = list.BestFit(size);
  if (!extent || (fit == Fit::kSnug && extent->is_whole_slab() &&
                  IsOversized(extent->range.size, size))) {
    return std::nullopt;
  }
  list.Carve(*extent, size);
  BeginLife(size);
  return extent->range.begin;
}

absl::StatusOr<DeviceAddress> Pool::Grow(size_t size, size_t slab_size) {
  ASSIGN_OR_RETURN(const DeviceAddress address, device_.Allocate(slab_size));
  const Slab& slab = slabs_[address] = {{address, slab_size}, ClassOf(size)};
  if (size < slab_size) free_.Add({{address + size, slab_size - size}, &slab});
  usage_.held += slab_size;
  BeginLife(size);
  return address;
}

// By how much a new slab for a block of `size` would break the budget.
size_t Pool::Excess(size_t size, size_t slab_size) const {
  const size_t budget = Budget(std::max(peak_live_, usage_.live + size));
  return std::max(usage_.held + slab_size, budget) - budget;
}

const Slab* Pool::FindSlab(DeviceAddress address) const {
  const auto after = slabs_.upper_bound(address);
  if (after == slabs_.begin()) return nullptr;
  const Slab& slab = std::prev(after)->second;
  return slab.range.Contains(address) ? &slab : nullptr;
}

void Pool::BeginLife(size_t size) {
  usage_.live += size;
  peak_live_ = std::max(peak_live_, usage_.live);
}

Extent Pool::EndLife(DeviceRange block) {
  const Extent extent = {{block.begin, BlockSize(block.size)},
                         FindSlab(block.begin)};
  assert(extent.slab != nullptr && extent.slab->range.Contains(extent.range));
  usage_.live -= extent.range.size;
  return extent;
}

void Pool::RetireReserves() {
  for (auto& [queue, reserve] : reserves_) {
    for (const Extent& extent : reserve.extents.TakeAll()) {
      retired_.push_back({Fence{Ticket{queue, reserve.sequence}}, extent});
    }
  }
  reserves_.clear();
}

void Pool::ReclaimAllIfIdle() {
  if ((retired_.empty() && reserves_.empty()) || queues_.AnyBusy()) return;
  RetireReserves();
  while (!retired_.empty()) ReclaimOldest();
}

void Pool::ReclaimOldest() {
  free_.Add(retired_.front().extent);
  retired_.pop_front();
  ++reclaimed_count_;
}

absl::StatusOr<bool> Pool::TryReclaimOldest(Patience patience, Lock& lock) {
  const uint64_t position = reclaimed_count_;
  const Fence fence = retired_.front().fence;
  lock.unlock();
  // Polls every queue, so that each gets its marker now and not in turn.
  bool all_passed = true;
  for (const Ticket ticket : fence) {
    ASSIGN_OR_RETURN(const bool passed, HasPassed(ticket, patience));
    all_passed = all_passed && passed;
  }
  lock.lock();
  if (all_passed && position == reclaimed_count_) ReclaimOldest();
  return all_passed;
}

// Leaves alone what other threads retire meanwhile, and so always ends.
absl::Status Pool::Reclaim(Patience patience, Lock& lock) {
  const uint64_t end = reclaimed_count_ + retired_.size();
  while (reclaimed_count_ < end) {
    ASSIGN_OR_RETURN(const bool passed, TryReclaimOldest(patience, lock));
    if (!passed) break;
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Pool::HasPassed(Ticket ticket, Patience patience) {
  if (patience == Patience::kKnown) return queues_.KnownToHavePassed(ticket);
  if (patience == Patience::kPoll) return queues_.Passed(ticket);
  RETURN_IF_ERROR(queues_.Await(ticket));
  return true;
}

absl::Status Pool::ReleaseIdleSlabs(size_t bytes, Lock& lock) {
  lock.unlock();
  const std::lock_guard releasing(release_mutex_);
  lock.lock();
  const std::vector<Extent> idle = free_.TakeWholeSlabs(bytes);
  if (idle.empty()) return absl::OkStatus();

  // A deferred upload may still be bound for a block that has been freed.
  lock.unlock();
  absl::Status status = queues_.Await(queues_.TakeTicket(QueueId::kSync));
  for (const Extent& slab : idle) {
    // Forgotten first: the device may give the address to another thread.
    lock.lock();
    auto entry = slabs_.extract(slab.range.begin);
    lock.unlock();
    if (status.ok()) status = device_.Free(slab.range.begin);
    const Lock settle(mutex_);
    if (status.ok()) {
      usage_.held -= slab.range.size;
    } else {
      slabs_.insert(std::move(entry));
      free_.Add(slab);
    }
  }
  lock.lock();
  return status;
}

absl::Status Pool::ReleaseUncached(Lock& lock) {
  RETURN_IF_ERROR(Reclaim(Patience::kKnown, lock));
  return free_.empty() ? absl::OkStatus() : ReleaseIdleSlabs(SIZE_MAX, lock);
}

absl::Status Pool::TrimLocked(Lock& lock) {
  RetireReserves();
  RETURN_IF_ERROR(Reclaim(Patience::kBlock, lock));
  return ReleaseIdleSlabs(SIZE_MAX, lock);
}

absl::Status Pool::OutOfMemory(size_t size, const absl::Status& cause) {
  return WithDetailsOf(
      cause,
      absl::ResourceExhaustedError(absl::StrFormat(
          "out of device memory: no room for %d bytes beside the %d in use: %s",
          size, usage_.live, cause.message())));
}

}  // namespace libacc
