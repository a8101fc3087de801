#include "runtime/prof/notices.h"

#include <atomic>
#include <cstdlib>

#include "runtime/prof/dispatcher.h"

namespace libacc {
namespace {

constinit std::atomic<DeviceId (*)()> pending_farewell = nullptr;
constinit std::atomic<ApiHandles (*)(DeviceId, QueueId)> handle_finder =
    nullptr;

}  // namespace

bool HasTools() { return Dispatcher::IfActive() != nullptr; }

void TellTools(const Event& event) {
  if (Dispatcher* const dispatcher = Dispatcher::IfActive()) {
    dispatcher->Raise(event);
  }
}

void TellToolsOfError(DeviceId device, const ToolError& error) {
  if (Dispatcher* const dispatcher = Dispatcher::IfActive()) {
    dispatcher->RaiseError(device, error);
  }
}

bool IsInToolCallback() { return Dispatcher::this_thread().in_callback; }

void SetHandleFinder(ApiHandles (*finder)(DeviceId, QueueId)) {
  handle_finder = finder;
}

ApiHandles HandlesOf(DeviceId device, QueueId queue) {
  const auto finder = handle_finder.load();
  return finder != nullptr ? finder(device, queue) : ApiHandles();
}

void EarlyStart::Raise(EventKind kind, DeviceId device, QueueId queue) {
  if (!HasTools()) return;
  kind_ = kind;
  device_ = device;
  queue_ = queue;
  TellTools({kind, Phase::kBegin, device, queue});
  Dispatcher::this_thread().started_early = kind;
}

void EarlyStart::End(EventKind kind) const {
  if (std::exchange(Dispatcher::this_thread().started_early, {})) {
    TellTools({kind, Phase::kEnd, device_, queue_});
  }
}

void DismissTools() {
  if (!HasTools()) return;
  // A callback of the farewell may call exit, which leads here again.
  const auto farewell = pending_farewell.exchange(nullptr);
  TellTools({.kind = EventKind::kRuntimeShutdown,
             .device_id = farewell != nullptr ? farewell() : kNoDevice});
}

void DismissToolsAtExit() { std::atexit(DismissTools); }

void SetFarewell(DeviceId (*farewell)()) { pending_farewell = farewell; }

}  // namespace libacc
