// The bookkeeping behind Queues. It submits to streams but never waits.

#ifndef RUNTIME_QUEUE_PENDING_WORK_H_
#define RUNTIME_QUEUE_PENDING_WORK_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "runtime/device/device.h"
#include "runtime/queue/download_index.h"
#include "runtime/queue/work.h"

namespace libacc {

// A marker that covers a queue's work through `sequence`. A thread that waits
// for it holds a copy, which it drops under the lock.
struct Checkpoint {
  uint64_t sequence = 0;
  std::shared_ptr<Marker> marker;
};

// Work is numbered once it is on the stream, and a batch when it opens. So
// with no batch open, the stream holds everything through `issued`.
struct Queue {
  // What follows from the queue's passing `sequence`: a completion is due, or
  // the queue that it waited for has passed a point too.
  struct Consequence {
    uint64_t sequence = 0;
    Completion completion;
    Queue* awaited = nullptr;
    uint64_t awaited_sequence = 0;
  };
  // The latest work that a thread has added, until it has passed.
  struct Contribution {
    std::thread::id thread;
    uint64_t sequence = 0;
  };
  static constexpr size_t kNotBusy = SIZE_MAX;

  bool busy() const { return busy_index != kNotBusy; }
  size_t backlog() const { return consequences.size() + checkpoints.size(); }
  // Notes that the calling thread has a part in the latest work.
  void Contribute();
  // The calling thread's latest work; 0 if all of it has passed.
  uint64_t LastContribution() const;

  QueueId id = QueueId::kSync;
  std::shared_ptr<Stream> stream;  // Shared with the threads that are using it.
  // libacc's own, while the queue runs on another. The program may hold it
  // still, and put it back later.
  std::shared_ptr<Stream> replaced_stream;
  bool shared = false;
  size_t busy_index = kNotBusy;

  uint64_t issued = 0;
  uint64_t passed = 0;
  uint64_t last_staged_download = 0;

  std::unique_ptr<Batch> batch;
  uint64_t batch_sequence = 0;
  absl::Status lost_batch;

  std::deque<Consequence> consequences;  // By sequence.
  std::deque<Checkpoint> checkpoints;    // By sequence.
  DownloadIndex downloads;
  std::vector<Contribution> contributions;
};

// Every method but summary() and Retire() needs the lock of Queues.
class PendingWork {
 public:
  // Lets the common calls see without the lock that they have nothing to do.
  // When work moves from one count to another, the new one rises first; read
  // them in this order.
  struct Summary {
    std::atomic<size_t> batches = 0;  // Open or lost.
    std::atomic<bool> sync_has_batch = false;
    std::atomic<bool> sync_is_unfinished = false;
    std::atomic<size_t> busy = 0;
    std::atomic<size_t> downloads = 0;  // Completions with a host range.
    std::atomic<size_t> due = 0;        // Completions that passed, until run.
    std::atomic<bool> any_shared = false;
  };

  explicit PendingWork(Device& device);

  const Summary& summary() const { return summary_; }
  Queue& sync() { return sync_; }
  const std::vector<Queue*>& busy() const { return busy_; }
  // The busy queues that a wait would make idle.
  size_t CountWorking() const { return busy_.size() - shared_count_; }

  Queue* Find(QueueId id) {
    if (id == QueueId::kSync) return &sync_;
    if (id == last_found_->id) return last_found_;
    const auto found = queues_.find(id);
    if (found == queues_.end()) return nullptr;
    return last_found_ = found->second.get();
  }
  absl::StatusOr<Queue*> FindOrCreate(QueueId id);
  void Share(Queue& queue);

  // Numbers new work.
  Ticket Issue(Queue& queue);
  // Covers the work so far, the program's own on a shared stream included.
  Ticket Current(Queue& queue);
  // Attaches the completions to the latest number.
  void TakeCompletions(Queue& queue, Submission& submission,
                       const absl::Status& outcome);

  // The queue has no open batch.
  Ticket OpenBatch(Queue& queue, std::unique_ptr<Batch> batch);
  absl::Status FlushBatch(Queue& queue) {
    return queue.batch == nullptr ? queue.lost_batch : FlushOpenBatch(queue);
  }

  absl::Status Order(Queue& awaited, Queue& waiting);
  // The earliest one that covers `sequence`, which has not passed.
  absl::StatusOr<Checkpoint> FindOrRecordCheckpoint(Queue& queue,
                                                    uint64_t sequence);
  // Notes that the queue has passed `sequence`, and all that follows from it.
  void Advance(Queue& queue, uint64_t sequence);

  // In causal order. They count as due until they are retired.
  std::vector<Completion> TakeDue();
  void Retire(size_t count) { summary_.due -= count; }

  // Waits only for work that can't be dropped.
  void Abandon();

 private:
  absl::Status FlushOpenBatch(Queue& queue);
  void CloseBatch(Queue& queue);
  absl::StatusOr<std::shared_ptr<Marker>> Record(Queue& queue);
  void Recycle(std::shared_ptr<Marker> marker);
  void UpdateBusy(Queue& queue);

  Device& device_;
  Summary summary_;
  Queue sync_;
  absl::flat_hash_map<QueueId, std::unique_ptr<Queue>> queues_;
  Queue* last_found_ = &sync_;  // Queues are never removed.
  std::vector<Queue*> busy_;
  size_t shared_count_ = 0;
  std::vector<Completion> due_;
  std::vector<std::shared_ptr<Marker>> spare_markers_;
};

}  // namespace libacc

#endif  // RUNTIME_QUEUE_PENDING_WORK_H_
