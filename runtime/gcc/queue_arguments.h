// The `async` and `wait` clauses, as GCC passes them.

#ifndef RUNTIME_GCC_QUEUE_ARGUMENTS_H_
#define RUNTIME_GCC_QUEUE_ARGUMENTS_H_

#include <cstdarg>

#include "absl/container/inlined_vector.h"
#include "include/openacc.h"
#include "runtime/base/queue_id.h"
#include "runtime/process/directives.h"
#include "runtime/process/thread_state.h"
#include "runtime/process/waits.h"
#include "runtime/prof/notices.h"

namespace libacc::gcc {

using Waits = absl::InlinedVector<int, 4>;

inline Waits ReadWaits(int count, va_list* arguments) {
  Waits waits;
  for (int i = 0; i < count; ++i) waits.push_back(va_arg(*arguments, int));
  return waits;
}

// In a clause, a `wait` without queues arrives as acc_async_noval.
inline void WaitForClause(ThreadState& thread, const Waits& waits,
                          QueueId waiting) {
  for (const int awaited : waits) {
    if (awaited == acc_async_noval) {
      WaitAll(thread.device(), waiting);
    } else {
      Wait(thread.device(), thread.Queue(awaited), waiting);
    }
  }
}

// Does a directive's waits, inside its event. It lives as long as the
// directive.
class WaitClause {
 public:
  WaitClause(ThreadState& thread, EventKind directive, const Waits& waits,
             QueueId waiting) {
    if (waits.empty()) return;
    start_.Raise(directive, thread.device().id(), waiting);
    WaitForClause(thread, waits, waiting);
  }

 private:
  EarlyStart start_;
};

}  // namespace libacc::gcc

// Declares `waits`, from the arguments that follow `count`.
#define LIBACC_READ_WAITS(waits, count)                   \
  va_list libacc_arguments;                               \
  va_start(libacc_arguments, count);                      \
  const ::libacc::gcc::Waits waits =                      \
      ::libacc::gcc::ReadWaits(count, &libacc_arguments); \
  va_end(libacc_arguments)

#endif  // RUNTIME_GCC_QUEUE_ARGUMENTS_H_
