#include "runtime/prof/dispatcher.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>

#include "runtime/prof/arguments.h"
#include "runtime/prof/notices.h"
#include "runtime/trace/open_spans.h"

namespace libacc {
namespace {

constinit std::atomic<Dispatcher*> active = nullptr;
constinit thread_local bool thread_enabled = true;
constinit thread_local OpenSpans<void*> tool_infos;

}  // namespace

Dispatcher& Dispatcher::Get() {
  static Dispatcher* const dispatcher = [] {
    auto owned = std::make_unique<Dispatcher>();
    Dispatcher* const observer = owned.get();
    active = observer;
    AddObserver(std::move(owned));
    return observer;
  }();
  return *dispatcher;
}

Dispatcher* Dispatcher::IfActive() {
  return IsObserved() ? active.load() : nullptr;
}

void Dispatcher::SetEnabledOnThisThread(bool enabled) {
  thread_enabled = enabled;
}

Callbacks::List Dispatcher::Enabled(acc_event_t type) {
  return thread_enabled ? callbacks_.Enabled(type) : Callbacks::List();
}

void Dispatcher::OnEvent(const Event& event) {
  const acc_event_t type = EventType(event);
  if (type == acc_ev_none || active == nullptr) return;
  if (type == acc_ev_runtime_shutdown) active = nullptr;
  Callbacks::List callbacks = Enabled(type);
  void* tool_info = nullptr;
  if (event.phase == Phase::kEnd) {
    std::ranges::reverse(callbacks);
    if (void* const* const kept = tool_infos.Pop()) tool_info = *kept;
  }
  if (!callbacks.empty()) {
    CallbackArguments arguments(event, type, ParentConstructScope::Current());
    arguments.tool_info() = tool_info;
    arguments.Call(callbacks);
    tool_info = arguments.tool_info();
  }
  if (event.phase == Phase::kBegin) tool_infos.Push(tool_info);
}

void Dispatcher::OnError(DeviceId device, acc_error_t code,
                         const char* message) {
  CallbackArguments arguments({.device_id = device}, acc_ev_error,
                              ParentConstructScope::Current());
  arguments.SetError(code, message);
  arguments.Call(Enabled(acc_ev_error));
}

}  // namespace libacc
