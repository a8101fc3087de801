// The one stream of events that the log, the profile, the timeline, the
// checker and acc_prof observe.

#ifndef RUNTIME_TRACE_EVENT_H_
#define RUNTIME_TRACE_EVENT_H_

#include <atomic>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/base/address.h"
#include "runtime/base/device_type.h"
#include "runtime/base/kernel_time.h"
#include "runtime/base/queue_id.h"

namespace libacc {

enum class EventKind : uint8_t {
  // These have a begin and an end.
  kDeviceInit,
  kDeviceShutdown,
  kCompute,  // A whole compute construct, with its entry, launch and exit.
  kEnter,    // The data clauses at the start of a construct, or enter data.
  kExit,
  kUpdate,
  kLaunch,
  kUpload,
  kDownload,
  kDeviceCopy,
  kWait,
  // These are instants.
  kAllocate,  // From the pool, for a mapping or for acc_malloc.
  kFree,
  kMap,
  kUnmap,
  kAttach,
  kDetach,
  kRuntimeShutdown,
  // So are these, which only the checker looks at.
  kCopyOutSkipped,  // A copyout clause met data that stays present.
  kTargetLeft,      // The target of the attached pointer `host` was unmapped.
  kHostFreed,       // Memory that `enter data` has mapped is about to end.
  kExpired,         // The same for other mapped memory, which is no mistake.
  kFoundIdle,       // The program tested the queue; kSync stands for all.
};

enum class Phase : uint8_t { kInstant, kBegin, kEnd };

struct DeviceId {
  DeviceType type = DeviceType::kHost;
  int number = 0;

  auto operator<=>(const DeviceId&) const = default;
};

// Observers run on the thread that made the call, so its site is
// CallScope::Current().
struct Event {
  EventKind kind = EventKind::kEnter;
  Phase phase = Phase::kInstant;
  DeviceId device_id = {};
  QueueId queue = QueueId::kSync;
  // The first byte on each side. For kAttach and kDetach: the pointer on the
  // host, and the value that it gets on the device.
  HostAddress host = {};
  DeviceAddress device = {};
  size_t bytes = 0;
  bool implicit = false;  // Part of a compute construct.
  // libacc has added the clause, so the program is not to blame for it.
  bool is_inferred = false;
  const char* name = nullptr;  // Of the data, as its clause spells it.
  // For kLaunch.
  const char* kernel = nullptr;
  int gangs = 0;
  int workers = 0;
  int vector_length = 0;
  std::span<const std::byte> arguments = {};  // With the launch's temporaries.
  const SharedKernelTime* kernel_time = nullptr;
  // For a transfer: its bytes have gaps between them.
  bool strided = false;
  // For kWait, whose `queue` is the awaited one, or kSync for all: the queue
  // that waits, or kSync if the host does.
  QueueId waiting = QueueId::kSync;
  // For kWait: any one of several queues will do. Only the end says which.
  bool for_any = false;
};

namespace trace_internal {
inline constinit std::atomic<bool> observed = false;
void Dispatch(const Event& event);
}  // namespace trace_internal

inline bool IsObserved() {
  return trace_internal::observed.load(std::memory_order_relaxed);
}

// The event comes from a function so that building it costs nothing while
// nobody observes. No lock of the runtime may be held: a profiler's callback
// may call acc_* routines.
template <typename MakeEvent>
void Emit(MakeEvent make_event) {
  if (IsObserved()) [[unlikely]] {
    trace_internal::Dispatch(make_event());
  }
}

// Emits the begin of an event now, and its end when it goes out of scope.
template <typename MakeEvent>
class EventScope {
 public:
  explicit EventScope(MakeEvent make_event)
      : make_event_(make_event), observed_(IsObserved()) {
    if (observed_) [[unlikely]] {
      Dispatch(Phase::kBegin);
    }
  }
  ~EventScope() {
    if (observed_) [[unlikely]] {
      Dispatch(Phase::kEnd);
    }
  }
  EventScope(const EventScope&) = delete;
  EventScope& operator=(const EventScope&) = delete;

 private:
  void Dispatch(Phase phase) const {
    Event event = make_event_();
    event.phase = phase;
    trace_internal::Dispatch(event);
  }

  MakeEvent make_event_;
  const bool observed_;
};

}  // namespace libacc

#endif  // RUNTIME_TRACE_EVENT_H_
