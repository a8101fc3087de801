// What the tools of acc_callback.h are told beside the stream of events, which
// libacc's own observers read too. No lock of the runtime may be held.

#ifndef RUNTIME_PROF_NOTICES_H_
#define RUNTIME_PROF_NOTICES_H_

#include <optional>
#include <string>
#include <utility>

#include "include/acc_callback.h"
#include "runtime/trace/event.h"

namespace libacc {

// Reaches a tool as acc_device_none.
inline constexpr DeviceId kNoDevice = {DeviceType{acc_device_none}, -1};

// If not, the functions below do nothing.
bool HasTools();

void TellTools(const Event& event);
void TellToolsOfError(DeviceId device, acc_error_t code,
                      const std::string& message);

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
