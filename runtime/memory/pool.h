#ifndef RUNTIME_MEMORY_POOL_H_
#define RUNTIME_MEMORY_POOL_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/base/address.h"
#include "runtime/base/brief_mutex.h"
#include "runtime/base/settings.h"
#include "runtime/memory/pool_free_list.h"
#include "runtime/queue/queues.h"

namespace libacc {

// Device memory, reused in stream order.
//
// Blocks are carved from slabs, which are plain allocations of the device and
// so suit CUDA-aware MPI. Each byte of a slab is in one of four states:
//   live      handed out;
//   retired   freed, but work that was queued then may still touch it;
//   reserved  likewise, but only on one queue, which may have it back at once;
//   free      for anyone.
// Work on kSync needs no such care, since all later work runs after it; it is
// only completed before a slab goes back to the device.
//
// Before the pool outgrows Budget() it waits for retired and reserved memory,
// and then releases idle slabs. Live blocks never move, so only gaps between
// them can take it further. Without the fast paths each block is a slab, which
// is released by the first call that finds it free.
//
// Every method may be called from any thread, and under a caller's lock.
class Pool {
 public:
  struct Usage {
    size_t live = 0;  // Handed out and not freed, rounded up to the alignment.
    size_t held = 0;  // Taken from the device.
  };

  Pool(Device& device, Queues& queues, const Settings& settings);
  ~Pool();  // Abandons the work of the queues, and frees live blocks too.

  // Aligned to 16 bytes, and to Device::kAlignment from 256 bytes on. Any queue
  // may use the block at once. Trims and retries before kResourceExhausted.
  absl::StatusOr<DeviceAddress> Allocate(size_t bytes);
  // The block is reused only after all the work that is queued now, deferred
  // work included. Never waits for a busy queue. Its size is the one asked for.
  void Free(DeviceRange block);

  // For a block that only work on `queue` touches from allocation to release,
  // so that the same queue can reuse it without waiting.
  absl::StatusOr<DeviceAddress> AllocateOn(QueueId queue, size_t bytes);
  void FreeOn(QueueId queue, DeviceRange block);

  // Makes a block that was freed live again, after the work that may touch it.
  // False if a part of it is in other use, or has gone back to the device.
  absl::StatusOr<bool> TakeBack(DeviceRange block);

  // The device allocation that holds `address`; empty if it isn't the pool's.
  DeviceRange SlabOf(DeviceAddress address);

  // Waits for freed blocks, and gives all unused memory back to the device.
  absl::Status Trim();
  Usage usage();

 private:
  using Lock = std::unique_lock<BriefMutex>;
  enum class Fit { kSnug, kAny };  // kSnug passes over an oversized idle slab.
  enum class Patience { kKnown, kPoll, kBlock };

  struct Retired {
    Fence fence;
    Extent extent;
  };
  struct Reserve {
    uint64_t sequence = 0;  // The queue's work through this may touch it.
    FreeList extents;
  };

  // These are called with `mutex_` held. Those that are given the lock release
  // it while they call Queues.
  absl::StatusOr<DeviceAddress> AllocateFree(size_t size, Lock& lock);
  absl::StatusOr<DeviceAddress> AllocateAfterMiss(size_t size, Lock& lock);
  absl::StatusOr<DeviceAddress> AllocateAfterTrim(size_t size, Lock& lock);
  std::optional<DeviceAddress> Take(FreeList& list, size_t size, Fit fit);
  absl::StatusOr<DeviceAddress> Grow(size_t size, size_t slab_size);
  size_t Excess(size_t size, size_t slab_size) const;
  const Slab* FindSlab(DeviceAddress address) const;
  void BeginLife(size_t size);
  Extent EndLife(DeviceRange block);
  void RetireReserves();
  void ReclaimAllIfIdle();
  void ReclaimOldest();
  absl::StatusOr<bool> TryReclaimOldest(Patience patience, Lock& lock);
  absl::Status Reclaim(Patience patience, Lock& lock);
  absl::Status ReleaseIdleSlabs(size_t bytes, Lock& lock);
  absl::Status ReleaseUncached(Lock& lock);
  absl::Status TrimLocked(Lock& lock);

  void Free(DeviceRange block, Fence fence);
  absl::StatusOr<bool> HasPassed(Ticket ticket, Patience patience);
  absl::Status OutOfMemory(size_t size, const absl::Status& cause);

  Device& device_;
  Queues& queues_;
  const bool caches_;
  const bool poisons_;

  // Held while slabs are on their way back to the device, so that a trim isn't
  // over before they have arrived. Taken before `mutex_`.
  std::mutex release_mutex_;
  BriefMutex mutex_;  // Guards the rest. Never held while waiting.
  std::map<DeviceAddress, Slab> slabs_;
  FreeList free_;
  std::deque<Retired> retired_;   // Oldest first.
  uint64_t reclaimed_count_ = 0;  // How many have left `retired_`.
  std::map<QueueId, Reserve> reserves_;
  Usage usage_;
  size_t peak_live_ = 0;
  std::optional<size_t> device_memory_;
};

}  // namespace libacc

#endif  // RUNTIME_MEMORY_POOL_H_
