#ifndef RUNTIME_PROF_DISPATCHER_H_
#define RUNTIME_PROF_DISPATCHER_H_

#include <optional>

#include "runtime/prof/arguments.h"
#include "runtime/prof/callbacks.h"
#include "runtime/prof/notices.h"
#include "runtime/trace/observer.h"

namespace libacc {

// Turns libacc's events into those of acc_callback.h, and calls the tools'
// callbacks with no lock held: for an end event, in reverse order.
class Dispatcher : public Observer {
 public:
  // Where one thread is in its events. A callback starts afresh.
  struct Progress {
    bool in_callback = false;
    std::optional<EventKind> started_early;
    bool in_directive = false;  // An entry, an exit or an update.
    // The directive has moved data, for which the thread waits at its end.
    bool owes_wait = false;
  };
  static Progress& this_thread();

  // The process's dispatcher, which starts to observe when it is first needed.
  static Dispatcher& Get();
  // Null before that, after acc_ev_runtime_shutdown, and in a forked child.
  static Dispatcher* IfActive();

  static void SetEnabledOnThisThread(bool enabled);

  Callbacks& callbacks() { return callbacks_; }

  // Leaves out and adds events as chapter 5 asks, and raises them.
  void OnEvent(const Event& event) override;
  void Raise(const Event& event);
  void RaiseError(DeviceId device, const ToolError& error);

 private:
  void RaiseImplicitWait(DeviceId device);
  std::optional<Callback> Next(acc_event_t type, Callbacks::Order order,
                               const std::optional<Callback>& previous);
  // Calls `first` and those that follow it.
  void Call(const Callback& first, Callbacks::Order order,
            CallbackArguments& arguments);

  Callbacks callbacks_;
};

}  // namespace libacc

#endif  // RUNTIME_PROF_DISPATCHER_H_
