#ifndef RUNTIME_DEVICE_EMULATED_SCHEDULER_H_
#define RUNTIME_DEVICE_EMULATED_SCHEDULER_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace libacc {

// Runs the work of an emulated device's streams as late as the rules allow, so
// that a missing wait shows as a wrong result in every run.
//
// Work runs, one task at a time, on the thread that asks for it, and with it
// only what must precede it. A task that fails loses the device, as a fault
// does a GPU: every later call gives kAborted.
class Scheduler {
 public:
  using Task = absl::AnyInvocable<absl::Status()>;

  // The work of one stream.
  enum class Lane : uint64_t { kDefault = 0 };

  // Tasks are numbered across all lanes, in the order of their submission.
  struct Point {
    Lane lane = Lane::kDefault;
    uint64_t number = 0;
  };

  // A longer lane runs its oldest task, which keeps memory flat.
  static constexpr size_t kMaxLaneLength = 1024;

  Lane AddLane() { return Lane{++lane_count_}; }
  // Drops the lane's tasks.
  void RemoveLane(Lane lane);

  // `task` may be null. It runs after `awaited`.
  absl::StatusOr<Point> Push(Lane lane, Task task, Point awaited);
  absl::Status RunThrough(Point point);
  // Calls `step` at once, but not while a task runs.
  void RunBetweenTasks(absl::FunctionRef<void()> step);
  // For a task that will never return: lets the other threads go on. The
  // calling thread runs no further task.
  void AbandonTask() { mutex_.unlock(); }

 private:
  struct QueuedTask {
    uint64_t number;
    Point awaited;
    Task task;
  };

  // These need `mutex_`.
  void Drain(Point point);
  void DrainPredecessors(Point point);

  std::atomic<uint64_t> lane_count_ = 0;
  // Held while a task runs. A kernel that calls exit() comes back here through
  // the exit handlers.
  std::recursive_mutex mutex_;
  uint64_t task_count_ = 0;
  std::map<Lane, std::deque<QueuedTask>> lanes_;  // Only those with tasks.
  absl::Status failure_;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_EMULATED_SCHEDULER_H_
