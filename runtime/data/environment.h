// The data environment of one device.
//
// THE LOCKING CONTRACT
//
// One mutex guards the table, the counts and the attachments. They are reached
// only through a LockedEnvironment, which holds it and is mostly a Transaction.
// That decides what must move and writes it down; the bytes move in Commit,
// after the mutex has been released. So no lock is held across a copy, a wait
// or a profiler's callback.
//
// Meanwhile the host ranges concerned are *in transit*. A transaction first
// waits until none of its own ranges is, so a thread that finds data present
// also finds it copied.
//
// The lookups of this class take no mutex: they pass the table's ReadGate.
//
// The order of locks is: this mutex, the pool's, the queues'.

#ifndef RUNTIME_DATA_ENVIRONMENT_H_
#define RUNTIME_DATA_ENVIRONMENT_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/container/btree_map.h"
#include "runtime/base/address.h"
#include "runtime/base/brief_mutex.h"
#include "runtime/base/call_site.h"
#include "runtime/base/settings.h"
#include "runtime/clause/ranges.h"
#include "runtime/copy/copier.h"
#include "runtime/data/user_blocks.h"
#include "runtime/device/device.h"
#include "runtime/memory/pool.h"
#include "runtime/present/attachments.h"
#include "runtime/present/present_table.h"
#include "runtime/queue/queues.h"
#include "runtime/trace/event.h"

namespace libacc {

// The lower layers of one device, which outlive its data environment.
struct DeviceServices {
  DeviceId id;
  const Settings& settings;
  Device& device;
  Queues& queues;
  Pool& pool;
  Copier& copier;
};

// A `declare link` variable, and the device's pointer to it.
struct Link {
  HostRange variable;
  DeviceAddress cell;
};

// What a front end keeps for one device. The environment's mutex guards it.
class FrontEndState {
 public:
  virtual ~FrontEndState() = default;
  virtual std::vector<DeviceRange> DeviceMemory() const = 0;
};

class DataEnvironment {
 public:
  struct Location {
    DeviceAddress device;  // Null if absent.
    Exposure exposure = Exposure::kPrivate;
  };

  explicit DataEnvironment(const DeviceServices& services);
  DataEnvironment(const DataEnvironment&) = delete;
  DataEnvironment& operator=(const DataEnvironment&) = delete;

  const DeviceServices& services() const { return services_; }

  // Where the range starts on the device. Its address must not reach the
  // program unless it is exposed: see exposure.h.
  Location Locate(HostRange range) const {
    const ReadGate::Reader reader(table_.gate());
    const Mapping* const mapping = table_.Search(range);
    if (mapping == nullptr) return {};
    return {mapping->ToDevice(range.begin),
            mapping->exposure.load(std::memory_order_acquire)};
  }
  // Null if no mapping holds the address.
  HostAddress HostAddressOf(DeviceAddress address) const;
  // The mapping that holds the address; empty if none does.
  HostRange ExtentAround(HostAddress address) const;
  // Whether the range is present, and not just as a struct member.
  bool IsInWhole(HostRange range) const;
  // Whether any byte of the range, which is not empty, is present.
  bool OverlapsAny(HostRange range) const;
  // How many mappings have been exposed so far.
  uint64_t exposures() const { return exposures_; }
  // How often the mutex has been taken. While this stands still, nothing
  // changes.
  uint64_t version() const { return version_.load(std::memory_order_relaxed); }

 private:
  friend class LockedEnvironment;
  friend class Transaction;
  friend class Transit;

  const DeviceServices services_;

  BriefMutex mutex_;
  std::atomic<uint64_t> version_ = 0;
  PresentTable table_;
  Attachments attachments_;
  UserBlocks user_blocks_;
  std::unique_ptr<FrontEndState> front_end_state_;
  std::vector<Link> links_;
  // The queue that last wrote each pointer, while any queue is busy.
  absl::btree_map<DeviceAddress, QueueId> queued_patches_;
  // Out of the table, but an open region still points at them.
  std::vector<std::unique_ptr<Mapping>> retired_;
  std::vector<const Ranges*> in_transit_;
  std::condition_variable_any arrived_;
  size_t waiting_threads_ = 0;  // For `arrived_`.
  // Written under the mutex.
  std::atomic<uint64_t> exposures_ = 0;
};

}  // namespace libacc

#endif  // RUNTIME_DATA_ENVIRONMENT_H_
