#ifndef RUNTIME_PROCESS_THREAD_STATE_H_
#define RUNTIME_PROCESS_THREAD_STATE_H_

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/base/call_site.h"
#include "runtime/base/queue_id.h"
#include "runtime/base/thread_local.h"
#include "runtime/clause/ranges.h"
#include "runtime/data/present_row.h"
#include "runtime/data/region.h"
#include "runtime/process/device_hold.h"
#include "runtime/process/device_runtime.h"

namespace libacc {

// What belongs to one host thread: its current device, its default queue and
// its open data regions. An error in these methods ends the process.
class ThreadState {
 public:
  struct OpenRegion {
    DeviceRuntime* device = nullptr;  // Null if the region holds nothing.
    Region region;
    QueueId queue = QueueId::kSync;  // Of its end.
    // These are of a region that accx_region_begin has opened.
    const Caller* end = nullptr;
    bool is_kernels = false;
    // Its end copies out a variable that may be gone by the program's `wait`.
    bool awaits_end = false;
    bool is_declare = false;
    Ranges declared;  // If so, the pointers and descriptors that it names.
  };

  static ThreadState& Get() { return current != nullptr ? *current : Create(); }

  // For errors and the exit, so they start nothing and cannot fail. The device
  // is kNoDevice until the thread has needed one.
  static DeviceId KnownDevice();
  static std::string DescribeUnfinishedLaunches();
  // Whether a `declare` of a function that this thread is in names the pointer
  // or descriptor. It too starts nothing.
  static bool DeclaresLocal(HostAddress holder);
  // Null unless the thread has used the device, and it is open.
  static DeviceRuntime* Find(DeviceId id);

  // The current device, opened if need be. Valid until this thread's next call.
  DeviceRuntime& device() {
    if (!is_settled_ || device_->closed()) [[unlikely]] {
      Refresh();
    }
    used_in_ = CallScope::Count();
    return *device_;
  }
  // The same, but null rather than opening it.
  DeviceRuntime* bound_device() const {
    return device_ != nullptr && !device_->closed() ? device_ : nullptr;
  }
  // Any device. Valid until this thread's next call.
  DeviceRuntime& Open(DeviceId id);
  // The same, but a device that fails to start does not end the process.
  absl::StatusOr<DeviceRuntime*> TryOpen(DeviceId id);
  // Keeps a device that this call has opened for as long as the result lives.
  std::shared_ptr<DeviceRuntime> Share(const DeviceRuntime& device) const;
  // Work on a GPU makes its context the current one. After work on another, the
  // program's own CUDA calls must go to the calling thread's device again.
  static void ReturnToOwnDevice();
  bool is_opening() const { return !opening_.empty(); }
  // What is left out does not narrow the choice of devices.
  void Shutdown(std::optional<DeviceType> type = std::nullopt,
                std::optional<int> number = std::nullopt);

  DeviceId device_id();
  // The number that goes with a type that the thread turns to.
  int NumberFor(DeviceType type);
  void Choose(DeviceId id);
  // Sets the number for a later turn to the type, which is not the current one.
  void Remember(DeviceId id);

  // The queue that an async argument stands for.
  QueueId Queue(int async) const {
    const QueueId queue = NamedQueue(async);
    return all_synchronous_ ? QueueId::kSync : queue;
  }
  // The same without regard to LIBACC_SYNC.
  QueueId NamedQueue(int async) const {
    return async >= 0 || async == static_cast<int>(QueueId::kSync)
               ? QueueId{async}
               : SpecialQueue(async);
  }
  QueueId default_queue() const { return default_queue_; }
  void SetDefaultQueue(int async);

  RowUpdates& row_updates() { return row_updates_; }

  // Valid until it is popped. It is empty but for `region.held`, which the
  // caller sets: that mostly has the right length from the time before.
  OpenRegion& PushRegionToFill() {
    if (depth_ == regions_.size()) [[unlikely]] {
      AddRegion();
    }
    OpenRegion& open = *regions_[depth_++];
    open.device = nullptr;
    open.queue = QueueId::kSync;
    open.end = nullptr;
    open.is_kernels = open.awaits_end = open.is_declare = false;
    return open;
  }
  // The same, but empty.
  OpenRegion& PushRegion() {
    OpenRegion& open = PushRegionToFill();
    open.region.held.clear();
    return open;
  }
  OpenRegion& InnermostRegion() {
    if (depth_ == 0) [[unlikely]] {
      FailWithoutRegion();
    }
    return *regions_[depth_ - 1];
  }
  bool has_open_region() const { return depth_ > 0; }
  // The caller has cleared the region, but perhaps for `held`.
  void PopRegion() { --depth_; }

 private:
  ThreadState();
  static ThreadState& Create();
  static void Destroy(void* state);
  void Refresh();
  void Bind();
  void AddRegion();
  [[noreturn]] static void FailWithoutRegion();
  // Lets go of the devices that have been shut down.
  void ReleaseClosed();
  QueueId SpecialQueue(int async) const;

  static constinit inline LIBACC_HOT_THREAD_LOCAL ThreadState* current =
      nullptr;

  DeviceRuntime* device_ = nullptr;
  uint64_t used_in_ = 0;  // The latest call that asked for it.
  // There is a device, with no old one to let go and no loader to watch.
  bool is_settled_ = false;
  const bool all_synchronous_;
  QueueId default_queue_ = QueueId::kInitialDefault;
  RowUpdates row_updates_;
  size_t depth_ = 0;
  // Those beyond the depth wait to be used again.
  std::vector<std::unique_ptr<OpenRegion>> regions_;
  // The latest number for each type; the last entry is the current device.
  std::vector<DeviceId> choices_;
  std::list<DeviceHold> holds_;
  // A callback of one device's init event may start another.
  std::vector<DeviceId> opening_;
};

}  // namespace libacc

#endif  // RUNTIME_PROCESS_THREAD_STATE_H_
