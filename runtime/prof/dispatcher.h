#ifndef RUNTIME_PROF_DISPATCHER_H_
#define RUNTIME_PROF_DISPATCHER_H_

#include "runtime/prof/callbacks.h"
#include "runtime/trace/observer.h"

namespace libacc {

// Turns libacc's events into those of acc_callback.h, and calls the tools'
// callbacks with no lock held: for an end event, in reverse order.
class Dispatcher : public Observer {
 public:
  // The process's dispatcher, which starts to observe when it is first needed.
  static Dispatcher& Get();
  // Null before that, after acc_ev_runtime_shutdown, and in a forked child.
  static Dispatcher* IfActive();

  static void SetEnabledOnThisThread(bool enabled);

  Callbacks& callbacks() { return callbacks_; }

  void OnEvent(const Event& event) override;
  void OnError(DeviceId device, acc_error_t code, const char* message);

 private:
  Callbacks::List Enabled(acc_event_t type);

  Callbacks callbacks_;
};

}  // namespace libacc

#endif  // RUNTIME_PROF_DISPATCHER_H_
