#include "runtime/device/emulated/scheduler.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace libacc {
namespace {

constinit thread_local bool in_task = false;

}  // namespace

void Scheduler::RemoveLane(Lane lane) {
  const std::lock_guard lock(mutex_);
  lanes_.erase(lane);
}

absl::StatusOr<Scheduler::Point> Scheduler::Push(Lane lane, Task task,
                                                 Point awaited) {
  const std::lock_guard lock(mutex_);
  if (!failure_.ok()) return failure_;
  const Point point = {lane, ++task_count_};
  std::deque<QueuedTask>& entries = lanes_[lane];
  entries.push_back({point.number, awaited, std::move(task)});
  if (entries.size() > kMaxLaneLength) Drain({lane, entries.front().number});
  return point;
}

absl::Status Scheduler::RunThrough(Point point) {
  const std::lock_guard lock(mutex_);
  Drain(point);
  return failure_;
}

void Scheduler::RunBetweenTasks(absl::FunctionRef<void()> step) {
  const std::lock_guard lock(mutex_);
  step();
}

void Scheduler::Drain(Point point) {
  while (failure_.ok() && !in_task) {
    const auto lane = lanes_.find(point.lane);
    if (lane == lanes_.end() || lane->second.front().number > point.number) {
      return;
    }
    QueuedTask entry = std::move(lane->second.front());
    lane->second.pop_front();
    if (lane->second.empty()) lanes_.erase(lane);

    DrainPredecessors({point.lane, entry.number});
    Drain(entry.awaited);
    if (entry.task == nullptr || !failure_.ok()) continue;
    in_task = true;
    const absl::Status status = entry.task();
    in_task = false;
    if (!status.ok()) {
      failure_ = absl::AbortedError(
          absl::StrCat("queued work faulted: ", status.message()));
    }
  }
}

// The default lane is ordered with every other, in both directions.
void Scheduler::DrainPredecessors(Point point) {
  if (point.lane != Lane::kDefault) {
    Drain({Lane::kDefault, point.number});
    return;
  }
  for (auto next = lanes_.upper_bound(Lane::kDefault); next != lanes_.end();) {
    const Lane lane = next->first;
    Drain({lane, point.number});
    next = lanes_.upper_bound(lane);
  }
}

}  // namespace libacc
