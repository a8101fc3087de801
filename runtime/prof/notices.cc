#include "runtime/prof/notices.h"

#include <atomic>
#include <cstdlib>

#include "runtime/prof/dispatcher.h"

namespace libacc {
namespace {

constinit std::atomic<DeviceId (*)()> pending_farewell = nullptr;

}  // namespace

bool HasTools() { return Dispatcher::IfActive() != nullptr; }

void TellTools(const Event& event) {
  if (Dispatcher* const dispatcher = Dispatcher::IfActive()) {
    dispatcher->OnEvent(event);
  }
}

void TellToolsOfError(DeviceId device, acc_error_t code,
                      const std::string& message) {
  if (Dispatcher* const dispatcher = Dispatcher::IfActive()) {
    dispatcher->OnError(device, code, message.c_str());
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
