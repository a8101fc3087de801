#ifndef RUNTIME_PROF_DISPATCHER_H_
#define RUNTIME_PROF_DISPATCHER_H_

#include "runtime/prof/callbacks.h"
#include "runtime/trace/observer.h"

namespace libacc {

// Turns libacc's events into those of acc_prof.h, and calls the tools'
// callbacks with no lock held: for an end event, in reverse order.
class Dispatcher : public Observer {
 public:
  // The process's dispatcher, which starts to observe when it is first needed.
  static Dispatcher& Get();

  static void SetEnabledOnThisThread(bool enabled);

  Callbacks& callbacks() { return callbacks_; }

  void OnEvent(const Event& event) override;

 private:
  Callbacks callbacks_;
};

}  // namespace libacc

#endif  // RUNTIME_PROF_DISPATCHER_H_
