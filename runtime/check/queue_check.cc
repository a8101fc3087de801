#include "runtime/check/queue_check.h"

#include <algorithm>

#include "runtime/trace/observer.h"

namespace libacc {
namespace {

constexpr FindingKind kDownloadNeverAwaited = {"never-awaited",
                                               Severity::kError};
constexpr FindingKind kWorkNeverAwaited = {"never-awaited", Severity::kAdvice};

}  // namespace

void QueueCheck::OnEvent(const Event& event) {
  if (event.phase == Phase::kBegin) return;
  if (CompletesQueuedWork(event)) {
    for (auto& [id, queue] : queues_) {
      if (event.queue == id || event.queue == QueueId::kSync) Complete(queue);
    }
  } else if (event.kind == EventKind::kWait) {
    Order(event.queue, event.waiting);
  } else if (IsDeviceWork(event.kind)) {
    if (event.queue == QueueId::kSync) return;
    Queue& queue = queues_[event.queue];
    queue.last = {CallScope::Current(), queue.last.number + 1};
    if (event.kind == EventKind::kDownload) queue.last_download = queue.last;
  }
}

void QueueCheck::Order(QueueId awaited, QueueId waiting) {
  auto& follows = queues_[waiting].follows;
  for (const auto& [id, queue] : queues_) {
    if (id == waiting || (id != awaited && awaited != QueueId::kSync)) continue;
    follows[id] = queue.last.number;
    for (const auto& [earlier, number] : queue.follows) {
      follows[earlier] = std::max(follows[earlier], number);
    }
  }
}

void QueueCheck::Complete(Queue& queue) {
  queue.awaited = queue.last.number;
  for (const auto& [id, number] : queue.follows) {
    uint64_t& awaited = queues_.at(id).awaited;
    awaited = std::max(awaited, number);
  }
  queue.follows.clear();
}

void QueueCheck::AtExit(absl::FunctionRef<bool(QueueId)> is_shared) {
  for (auto& [id, queue] : queues_) {
    if (is_shared(id)) Complete(queue);
  }
  for (const auto& [id, queue] : queues_) {
    if (queue.last_download && queue.last_download->number > queue.awaited) {
      findings_.Add(kDownloadNeverAwaited, queue.last_download->site,
                    "the program ended without waiting for this copy to the "
                    "host\nThe host's data is undefined until a `wait` for the "
                    "queue.");
    } else if (queue.last.number > queue.awaited) {
      findings_.Add(kWorkNeverAwaited, queue.last.site,
                    "the program ended without waiting for this queued work\n"
                    "It may never have run, and a fault in it goes unseen. Add "
                    "a `wait`.");
    }
  }
}

}  // namespace libacc
