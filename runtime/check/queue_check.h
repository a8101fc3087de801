#ifndef RUNTIME_CHECK_QUEUE_CHECK_H_
#define RUNTIME_CHECK_QUEUE_CHECK_H_

#include <cstdint>
#include <map>
#include <optional>

#include "absl/functional/function_ref.h"
#include "runtime/check/findings.h"
#include "runtime/trace/event.h"

namespace libacc {

// Finds work on one device's queues that the program never waits for. It goes
// by what the program has asked, not by what happens to be complete. Not
// thread-safe.
class QueueCheck {
 public:
  explicit QueueCheck(Findings& findings) : findings_(findings) {}

  void OnEvent(const Event& event);
  // A queue is shared if the program holds its stream, and so can wait for it
  // without libacc.
  void AtExit(absl::FunctionRef<bool(QueueId)> is_shared);

 private:
  struct Submission {
    CallSite site;
    uint64_t number = 0;  // Counts from 1 on each queue.
  };
  struct Queue {
    Submission last;
    std::optional<Submission> last_download;
    uint64_t awaited = 0;
    // The last submission of other queues that this one has been told to await.
    std::map<QueueId, uint64_t> follows;
  };

  void Order(QueueId awaited, QueueId waiting);
  void Complete(Queue& queue);

  Findings& findings_;
  std::map<QueueId, Queue> queues_;
};

}  // namespace libacc

#endif  // RUNTIME_CHECK_QUEUE_CHECK_H_
