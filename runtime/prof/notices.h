// What the tools of acc_callback.h are told beside the stream of events, which
// libacc's own observers read too. No lock of the runtime may be held.

#ifndef RUNTIME_PROF_NOTICES_H_
#define RUNTIME_PROF_NOTICES_H_

#include <optional>
#include <utility>

#include "include/acc_callback.h"
#include "runtime/trace/event.h"

namespace libacc {

// Reaches a tool as acc_device_none.
inline constexpr DeviceId kNoDevice = {DeviceType{acc_device_none}, -1};

// If not, the functions below do nothing.
bool HasTools();

void TellTools(const Event& event);

struct ToolError {
  acc_error_t code = acc_error_other;
  const char* message = nullptr;
  int driver_code = 0;
};
void TellToolsOfError(DeviceId device, const ToolError& error);

bool IsInToolCallback();

// Those of acc_api_info.
struct ApiHandles {
  void* device = nullptr;
  void* context = nullptr;
  void* stream = nullptr;
};
void SetHandleFinder(ApiHandles (*finder)(DeviceId, QueueId));
ApiHandles HandlesOf(DeviceId device, QueueId queue);

// Raises the start of a directive now, so that the events of its `wait` clause
// come inside it (5.1.3, 5.1.6). Tools then hear only the end of the next event
// of that kind on this thread.
class EarlyStart {
 public:
  EarlyStart() = default;
  // Raises the end, if no such event has come.
  ~EarlyStart() {
    if (kind_.has_value()) [[unlikely]] {
      End(*kind_);
    }
  }
  EarlyStart(const EarlyStart&) = delete;
  EarlyStart& operator=(const EarlyStart&) = delete;

  void Raise(EventKind kind, DeviceId device, QueueId queue);

 private:
  void End(EventKind kind) const;

  std::optional<EventKind> kind_;
  DeviceId device_;
  QueueId queue_ = QueueId::kSync;
};

// Raises acc_ev_runtime_shutdown, after which no tool is called again.
void DismissTools();
// Makes that happen at exit, before the static objects that exist now are
// destroyed.
void DismissToolsAtExit();
// DismissTools first calls `farewell`, which may raise events, and returns the
// device that the last event is to name.
void SetFarewell(DeviceId (*farewell)());

// Names the construct of this thread's events, where the call does not tell.
class ParentConstructScope {
 public:
  explicit ParentConstructScope(std::optional<acc_construct_t> construct)
      : outer_(std::exchange(current, construct)) {}
  ~ParentConstructScope() { current = outer_; }
  ParentConstructScope(const ParentConstructScope&) = delete;
  ParentConstructScope& operator=(const ParentConstructScope&) = delete;

  static std::optional<acc_construct_t> Current() { return current; }

 private:
  static constinit inline thread_local std::optional<acc_construct_t> current;

  const std::optional<acc_construct_t> outer_;
};

}  // namespace libacc

#endif  // RUNTIME_PROF_NOTICES_H_
