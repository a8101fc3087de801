#include "runtime/prof/dispatcher.h"

#include <atomic>
#include <memory>
#include <utility>

#include "runtime/trace/open_spans.h"

namespace libacc {
namespace {

using Order = Callbacks::Order;

constinit std::atomic<Dispatcher*> active = nullptr;
constinit thread_local bool thread_enabled = true;
constinit thread_local OpenSpans<void*> tool_infos;

bool IsDataDirective(EventKind kind) {
  return kind == EventKind::kEnter || kind == EventKind::kExit ||
         kind == EventKind::kUpdate;
}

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

Dispatcher::Progress& Dispatcher::this_thread() {
  static constinit thread_local Progress progress;
  return progress;
}

void Dispatcher::OnEvent(const Event& event) {
  // Only the host's waits have events (5.1.10).
  if (event.kind == EventKind::kWait && event.waiting != QueueId::kSync) return;
  Progress& progress = this_thread();
  const bool ends = event.phase == Phase::kEnd;
  if (IsDataDirective(event.kind)) progress.in_directive = !ends;
  if (event.phase == Phase::kBegin && progress.started_early == event.kind) {
    progress.started_early.reset();
    return;
  }
  if (ends && IsDataDirective(event.kind) && progress.owes_wait) {
    RaiseImplicitWait(event.device_id);
  }
  Raise(event);
  if (ends && IsDeviceWork(event.kind) && event.queue == QueueId::kSync) {
    progress.owes_wait = true;
    if (!progress.in_directive) RaiseImplicitWait(event.device_id);
  }
}

void Dispatcher::Raise(const Event& event) {
  const acc_event_t type = EventType(event);
  if (type == acc_ev_none || active == nullptr) return;
  if (type == acc_ev_runtime_shutdown) active = nullptr;
  Order order = Order::kOldestFirst;
  void* tool_info = nullptr;
  if (event.phase == Phase::kEnd) {
    order = Order::kNewestFirst;
    if (void* const* const kept = tool_infos.Pop()) tool_info = *kept;
  }
  if (const std::optional<Callback> first = Next(type, order, {})) {
    CallbackArguments arguments(event, type, ParentConstructScope::Current());
    arguments.tool_info() = tool_info;
    Call(*first, order, arguments);
    tool_info = arguments.tool_info();
  }
  if (event.phase == Phase::kBegin) tool_infos.Push(tool_info);
}

void Dispatcher::RaiseError(DeviceId device, const ToolError& error) {
  const auto first = Next(acc_ev_error, Order::kOldestFirst, {});
  if (!first.has_value()) return;
  CallbackArguments arguments({.device_id = device, .implicit = true},
                              acc_ev_error, ParentConstructScope::Current());
  arguments.SetError(error);
  Call(*first, Order::kOldestFirst, arguments);
}

void Dispatcher::RaiseImplicitWait(DeviceId device) {
  this_thread().owes_wait = false;
  for (const Phase phase : {Phase::kBegin, Phase::kEnd}) {
    Raise({.kind = EventKind::kWait,
           .phase = phase,
           .device_id = device,
           .implicit = true});
  }
}

std::optional<Callback> Dispatcher::Next(
    acc_event_t type, Order order, const std::optional<Callback>& previous) {
  return thread_enabled ? callbacks_.Next(type, order, previous) : std::nullopt;
}

void Dispatcher::Call(const Callback& first, Order order,
                      CallbackArguments& arguments) {
  const Progress outer = std::exchange(this_thread(), {.in_callback = true});
  for (std::optional<Callback> each = first; each.has_value();
       each = Next(arguments.type(), order, each)) {
    arguments.Call(*each);
  }
  this_thread() = outer;
}

}  // namespace libacc
