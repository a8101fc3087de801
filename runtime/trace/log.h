#ifndef RUNTIME_TRACE_LOG_H_
#define RUNTIME_TRACE_LOG_H_

#include "runtime/trace/observer.h"

namespace libacc {

// Reports each operation before it runs, so that after a crash or a hang the
// last line is the one to look at.
class Log : public Observer {
 public:
  void OnEvent(const Event& event) override;
};

}  // namespace libacc

#endif  // RUNTIME_TRACE_LOG_H_
