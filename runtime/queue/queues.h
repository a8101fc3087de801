#ifndef RUNTIME_QUEUE_QUEUES_H_
#define RUNTIME_QUEUE_QUEUES_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "runtime/base/address.h"
#include "runtime/base/brief_mutex.h"
#include "runtime/base/queue_id.h"
#include "runtime/device/device.h"
#include "runtime/queue/work.h"

namespace libacc {

class PendingWork;
struct Queue;

// The activity queues of one device, and the order between them.
//
// A queue is created on first use. It is busy from its first work until the
// host learns that all its work has passed; a queue whose stream the program
// holds is always busy. kSync is the default stream, and never counts as busy:
//  - work on kSync starts once the busy queues and their completions are done;
//  - work on another queue runs after all earlier work of kSync, deferred work
//    included.
// A queue has at most one open batch, which is flushed before anything else is
// submitted to the queue, and before it is awaited, tested or ordered.
//
// Every method may be called from any thread. No lock is held while waiting for
// the device or during the `work` of a caller. A queue's backlog is bounded, so
// a call that adds to it may wait for earlier work. If a batch fails to flush,
// work has been lost, and its queue reports that from then on.
class Queues {
 public:
  explicit Queues(Device& device);
  ~Queues();  // Abandons.

  // Calls `work` with the queue's stream, once all that must precede it has
  // been submitted. For kSync that is all earlier work on every queue, which
  // has then also completed; the caller follows with Wait(kSync) unless `work`
  // waits itself.
  absl::Status Submit(QueueId queue,
                      absl::FunctionRef<absl::Status(Stream&)> work);

  // As Submit, for work with a ticket or completions. Work on kSync may be left
  // running: like deferred work, it is complete after Flush.
  absl::StatusOr<Ticket> Enqueue(
      QueueId queue, Effect effect,
      absl::FunctionRef<absl::Status(Submission&)> work);

  // Makes `batch` the queue's open batch. The ticket also covers whatever is
  // appended to it. On a shared queue the batch is flushed at once.
  absl::StatusOr<Ticket> Defer(QueueId queue, Effect effect,
                               std::unique_ptr<Batch> batch);
  // Calls `append` with the open batch, under the lock. False if there is none
  // or `append` declines; the caller then goes on to Defer or Enqueue.
  absl::StatusOr<bool> Append(QueueId queue, Effect effect,
                              absl::FunctionRef<bool(Batch&)> append);

  // Return when the work has completed and its results are in host memory.
  absl::Status Wait(QueueId queue);
  absl::Status WaitAll();
  // Whether that is so for the work that the calling thread has added.
  absl::StatusOr<bool> Test(QueueId queue);
  absl::StatusOr<bool> TestAll();
  // What precedes all work on kSync. It leaves the batch of kSync open, and
  // takes no lock when no queue is busy.
  absl::Status WaitForBusy();

  // Later work on `waiting` runs after the work that is on `awaited` now. If
  // `waiting` is kSync, the host waits.
  absl::Status Order(QueueId awaited, QueueId waiting);
  absl::Status OrderAll(QueueId waiting);

  // The work that is on a queue now, or on all the busy ones.
  Ticket TakeTicket(QueueId queue);
  Fence TakeFence();
  bool AnyBusy() const;

  // These flush and record a marker if they must, and on success the ticket's
  // completions have run. A marker covers all the work before it, so to avoid
  // waiting for later work too, Mark the ticket right after taking it.
  absl::StatusOr<bool> Passed(Ticket ticket);
  absl::Status Await(Ticket ticket);
  absl::Status Mark(Ticket ticket);
  // From what the host has learned so far: no driver call and no completions.
  bool KnownToHavePassed(Ticket ticket);

  // From now on the program may submit to the stream and synchronize it without
  // libacc, so nothing on this queue is deferred, and a download that needs a
  // completion step is awaited at once. Null if not CUDA.
  //
  // For kSync the stream becomes that of kSyncStream, and is the default stream
  // until another is adopted. libacc's own work stays on kSync, which follows
  // that queue as it does every busy one.
  absl::StatusOr<void*> ShareStream(QueueId queue);
  absl::Status AdoptStream(QueueId queue, void* native);
  bool IsShared(QueueId queue);
  // For a tool, which only looks at it. Null if it can't be made.
  void* NativeStream(QueueId queue);

  // Completes the queued downloads into `range`, so that the host may read it.
  // Work on a stream needs only the staged ones: it is ordered with the others.
  enum class Downloads { kAll, kStaged };
  absl::Status SettleDownloads(HostRange range,
                               Downloads which = Downloads::kAll);

  // Submits all deferred work and completes that of kSync: a device address is
  // about to leave the runtime. Writes nothing shared if there is none.
  absl::Status Flush();

  // Changes whenever work that may write device memory has been submitted.
  uint64_t write_epoch() const { return write_epoch_.load(); }

  // Drops all batches and completions, and leaves no work running. Whoever owns
  // memory that work may use calls this before freeing it for good. No other
  // call may be in progress.
  void Abandon();

 private:
  using Lock = std::unique_lock<BriefMutex>;
  enum class Patience { kPoll, kBlock };

  // Does what must precede new work on a queue, except to flush its own batch.
  // Takes `lock`, which is not held yet.
  absl::StatusOr<Queue*> Admit(QueueId id, Lock& lock);
  // Releases `lock` while it waits.
  absl::Status MakeRoom(const Queue& queue, Lock& lock);
  // Follows new work: gives up `lock`, and sees to a shared queue's promise.
  absl::Status Conclude(Queue& queue, Effect effect, Lock lock);
  void Account(Effect effect);
  // The last step before the program uses a queue's stream itself.
  absl::Status PrepareForProgram();

  absl::StatusOr<bool> Finish(QueueId id, Patience patience);
  absl::Status FinishBusy();
  absl::StatusOr<bool> Reach(Ticket ticket, Patience patience);
  void RunCompletions();

  Stream& default_stream_;
  Device& device_;
  // Held while completions run, which keeps them in order and makes a wait
  // outlast them. Taken before `mutex_`.
  std::mutex completion_mutex_;
  BriefMutex mutex_;  // Guards `pending_`, except for its summary.
  const std::unique_ptr<PendingWork> pending_;
  std::atomic<uint64_t> write_epoch_ = 0;
};

}  // namespace libacc

#endif  // RUNTIME_QUEUE_QUEUES_H_
