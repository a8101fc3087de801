#include "runtime/trace/observer.h"

#include <pthread.h>

#include <atomic>
#include <utility>

#include "absl/strings/str_cat.h"

namespace libacc {
namespace {

// A list that only grows, so that it is read without a lock.
struct Link {
  std::unique_ptr<Observer> observer;
  std::atomic<Link*> next = nullptr;
};
constinit std::atomic<Link*> first = nullptr;

template <typename Function>
void ForEachObserver(Function function) {
  for (Link* link = first; link != nullptr; link = link->next) {
    function(*link->observer);
  }
}

void StopObserving() { trace_internal::observed = false; }

}  // namespace

void trace_internal::Dispatch(const Event& event) {
  ForEachObserver([&](Observer& observer) { observer.OnEvent(event); });
}

void AddObserver(std::unique_ptr<Observer> observer) {
  auto* const link = new Link{std::move(observer)};
  std::atomic<Link*>* end = &first;
  for (Link* taken = nullptr; !end->compare_exchange_strong(taken, link);
       taken = nullptr) {
    end = &taken->next;
  }
  if (end == &first) pthread_atfork(nullptr, nullptr, StopObserving);
  trace_internal::observed = true;
}

void FinishObservers() {
  ForEachObserver([](Observer& observer) { observer.Finish(); });
}

int ThreadNumber() {
  static constinit std::atomic<int> next = 0;
  static constinit thread_local int number = -1;
  if (number < 0) number = next++;
  return number;
}

const char* Name(EventKind kind) {
  switch (kind) {
    case EventKind::kDeviceInit:
      return "init";
    case EventKind::kDeviceShutdown:
      return "shutdown";
    case EventKind::kCompute:
      return "compute";
    case EventKind::kEnter:
      return "enter";
    case EventKind::kExit:
      return "exit";
    case EventKind::kUpdate:
      return "update";
    case EventKind::kLaunch:
      return "launch";
    case EventKind::kUpload:
      return "upload";
    case EventKind::kDownload:
      return "download";
    case EventKind::kDeviceCopy:
      return "device copy";
    case EventKind::kWait:
      return "wait";
    case EventKind::kAllocate:
      return "allocate";
    case EventKind::kFree:
      return "free";
    case EventKind::kMap:
      return "map";
    case EventKind::kUnmap:
      return "unmap";
    case EventKind::kAttach:
      return "attach";
    case EventKind::kDetach:
      return "detach";
    default:
      return "other";
  }
}

std::string Name(DeviceId device, QueueId queue) {
  std::string name = absl::StrCat(Name(device.type), " ", device.number);
  if (queue == QueueId::kSync) return name;
  if (queue == QueueId::kSyncStream) return name + " synchronous queue";
  if (queue == QueueId::kInitialDefault) return name + " default queue";
  return absl::StrCat(name, " queue ", static_cast<int>(queue));
}

}  // namespace libacc
