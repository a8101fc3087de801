#ifndef RUNTIME_TRACE_OBSERVER_H_
#define RUNTIME_TRACE_OBSERVER_H_

#include <chrono>
#include <memory>
#include <string>

#include "runtime/trace/event.h"

namespace libacc {

// Receives the events of all threads, each on the thread that caused it. On one
// thread, begins and ends nest; an observer that is added late may see an end
// without its begin.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void OnEvent(const Event& event) = 0;
  // Called once at exit. Other threads may still send events.
  virtual void Finish() {}
};

// The observer lives as long as the process, and gets no events in a forked
// child, whose reports would be mixed into its parent's.
void AddObserver(std::unique_ptr<Observer> observer);

// Finishes the observers in the order in which they were added.
void FinishObservers();

// The clock of all observers.
inline std::chrono::nanoseconds Now() {
  return std::chrono::steady_clock::now().time_since_epoch();
}

// Numbers the threads from 0, in the order in which they first ask.
int ThreadNumber();

// "upload", "attach"
const char* Name(EventKind kind);
// "nvidia 0", "nvidia 0 queue 3"
std::string Name(DeviceId device, QueueId queue = QueueId::kSync);

constexpr bool IsTransfer(EventKind kind) {
  return kind == EventKind::kUpload || kind == EventKind::kDownload ||
         kind == EventKind::kDeviceCopy;
}

constexpr bool IsDeviceWork(EventKind kind) {
  return kind == EventKind::kLaunch || IsTransfer(kind);
}

// Whether the work on the event's queue is complete when the event ends; for
// kSync, on all the device's queues. Synchronous uploads may be deferred.
constexpr bool CompletesQueuedWork(const Event& event) {
  if (event.kind == EventKind::kFoundIdle) return true;
  if (event.kind == EventKind::kWait) return event.waiting == QueueId::kSync;
  return event.queue == QueueId::kSync &&
         (event.kind == EventKind::kCompute ||
          event.kind == EventKind::kDownload ||
          event.kind == EventKind::kDeviceShutdown);
}

}  // namespace libacc

#endif  // RUNTIME_TRACE_OBSERVER_H_
