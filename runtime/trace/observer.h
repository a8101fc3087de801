#ifndef RUNTIME_TRACE_OBSERVER_H_
#define RUNTIME_TRACE_OBSERVER_H_

#include <memory>

#include "runtime/trace/event.h"

namespace libacc {

// Receives the events of all threads, each on the thread that caused it. On one
// thread, begins and ends nest; an observer that is added late may see an end
// without its begin.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void OnEvent(const Event& event) = 0;
  // Called once at exit. Other threads may still send events.
  virtual void Finish() {}
};

// The observer lives as long as the process, and gets no events in a forked
// child, whose reports would be mixed into its parent's.
void AddObserver(std::unique_ptr<Observer> observer);

// Finishes the observers in the order in which they were added.
void FinishObservers();

// "upload", "attach"
const char* Name(EventKind kind);

}  // namespace libacc

#endif  // RUNTIME_TRACE_OBSERVER_H_
