// How work gets onto a queue. waits.cc has how the host learns that it is done.

#include "runtime/queue/queues.h"

#include <cstddef>
#include <utility>

#include "runtime/base/status.h"
#include "runtime/queue/pending_work.h"

namespace libacc {
namespace {

// These keep memory flat, and fences short, in a program that never waits. A
// GPU holds fewer operations than that before it makes the host wait itself.
constexpr size_t kMaxBacklog = 4096;
constexpr size_t kMaxWorkingQueues = 1024;

}  // namespace

Queues::Queues(Device& device)
    : default_stream_(device.default_stream()),
      device_(device),
      pending_(std::make_unique<PendingWork>(device)) {}

Queues::~Queues() { Abandon(); }

absl::Status Queues::Submit(QueueId queue,
                            absl::FunctionRef<absl::Status(Stream&)> work) {
  if (queue != QueueId::kSync) {
    return Enqueue(queue, Effect::kWritesDevice,
                   [work](Submission& submission) {
                     return work(submission.stream());
                   })
        .status();
  }
  // The caller completes this work, so it needs no number and no lock.
  RETURN_IF_ERROR(WaitForBusy());
  if (pending_->summary().sync_has_batch) {
    const Lock lock(mutex_);
    RETURN_IF_ERROR(pending_->FlushBatch(pending_->sync()));
  }
  absl::Status status = work(default_stream_);
  Account(Effect::kWritesDevice);
  return status;
}

absl::StatusOr<Ticket> Queues::Enqueue(
    QueueId queue, Effect effect,
    absl::FunctionRef<absl::Status(Submission&)> work) {
  Lock lock(mutex_, std::defer_lock);
  ASSIGN_OR_RETURN(Queue* const target, Admit(queue, lock));
  RETURN_IF_ERROR(pending_->FlushBatch(*target));
  const std::shared_ptr<Stream> stream = target->stream;
  lock.unlock();

  Submission submission(*stream);
  const absl::Status outcome = work(submission);

  lock.lock();
  const Ticket ticket = pending_->Issue(*target);
  pending_->TakeCompletions(*target, submission, outcome);
  const absl::Status concluded = Conclude(*target, effect, std::move(lock));
  RETURN_IF_ERROR(outcome);
  RETURN_IF_ERROR(concluded);
  return ticket;
}

absl::StatusOr<Ticket> Queues::Defer(QueueId queue, Effect effect,
                                     std::unique_ptr<Batch> batch) {
  Lock lock(mutex_, std::defer_lock);
  ASSIGN_OR_RETURN(Queue* const target, Admit(queue, lock));
  RETURN_IF_ERROR(pending_->FlushBatch(*target));
  const Ticket ticket = pending_->OpenBatch(*target, std::move(batch));
  if (target->shared) RETURN_IF_ERROR(pending_->FlushBatch(*target));
  RETURN_IF_ERROR(Conclude(*target, effect, std::move(lock)));
  return ticket;
}

absl::StatusOr<bool> Queues::Append(QueueId queue, Effect effect,
                                    absl::FunctionRef<bool(Batch&)> append) {
  if (pending_->summary().batches == 0) return false;
  if (queue == QueueId::kSync) RETURN_IF_ERROR(WaitForBusy());
  const Lock lock(mutex_);
  Queue* const target = pending_->Find(queue);
  if (target == nullptr || target->batch == nullptr) return false;
  if (queue != QueueId::kSync) {
    RETURN_IF_ERROR(pending_->FlushBatch(pending_->sync()));
  }
  if (!append(*target->batch)) return false;
  target->Contribute();
  Account(effect);
  return true;
}

absl::Status Queues::Order(QueueId awaited, QueueId waiting) {
  if (awaited == waiting) return absl::OkStatus();
  if (waiting == QueueId::kSync) return Wait(awaited);

  Lock lock(mutex_, std::defer_lock);
  ASSIGN_OR_RETURN(Queue* const later, Admit(waiting, lock));
  Queue* const earlier = pending_->Find(awaited);
  if (earlier == nullptr) return absl::OkStatus();
  if (earlier->busy()) RETURN_IF_ERROR(pending_->Order(*earlier, *later));
  // The program may synchronize a shared stream itself, and then expects the
  // downloads of the awaited queue too.
  if (!later->shared) return absl::OkStatus();
  const bool has_host_work = !earlier->consequences.empty();
  lock.unlock();
  if (has_host_work) return Wait(awaited);
  RunCompletions();
  return absl::OkStatus();
}

absl::Status Queues::OrderAll(QueueId waiting) {
  if (waiting == QueueId::kSync) return WaitAll();
  for (const Ticket ticket : TakeFence()) {
    RETURN_IF_ERROR(Order(ticket.queue, waiting));
  }
  return absl::OkStatus();
}

absl::StatusOr<void*> Queues::ShareStream(QueueId queue) {
  if (queue == QueueId::kSync) {
    if (!IsShared(QueueId::kSyncStream)) {
      RETURN_IF_ERROR(AdoptStream(queue, default_stream_.native()));
    }
    queue = QueueId::kSyncStream;
  }
  Lock lock(mutex_, std::defer_lock);
  ASSIGN_OR_RETURN(Queue* const target, Admit(queue, lock));
  RETURN_IF_ERROR(pending_->FlushBatch(*target));
  // From the second time on, nothing is left for libacc to finish.
  const bool has_host_work = !target->shared && !target->consequences.empty();
  pending_->Share(*target);
  void* const native = target->stream->native();
  lock.unlock();
  if (has_host_work) RETURN_IF_ERROR(Wait(queue));
  RETURN_IF_ERROR(PrepareForProgram());
  return native;
}

absl::Status Queues::AdoptStream(QueueId queue, void* native) {
  if (queue == QueueId::kSync) queue = QueueId::kSyncStream;
  ASSIGN_OR_RETURN(std::shared_ptr<Stream> stream, device_.AdoptStream(native));
  RETURN_IF_ERROR(Wait(queue));
  Lock lock(mutex_);
  ASSIGN_OR_RETURN(Queue* const target, pending_->FindOrCreate(queue));
  RETURN_IF_ERROR(pending_->FlushBatch(*target));
  target->stream.swap(stream);
  if (!target->replaced_stream) target->replaced_stream = std::move(stream);
  pending_->Share(*target);
  lock.unlock();
  return PrepareForProgram();
}

// Not left to the queue's next work: CUDA refuses to wait for the default
// stream once the program has begun to capture the queue's.
absl::Status Queues::PrepareForProgram() {
  if (pending_->summary().sync_is_unfinished) {
    RETURN_IF_ERROR(Wait(QueueId::kSync));
  }
  RunCompletions();
  return absl::OkStatus();
}

bool Queues::IsShared(QueueId queue) {
  if (queue == QueueId::kSync || !pending_->summary().any_shared) return false;
  const Lock lock(mutex_);
  const Queue* const found = pending_->Find(queue);
  return found != nullptr && found->shared;
}

void* Queues::NativeStream(QueueId queue) {
  if (queue == QueueId::kSync) return default_stream_.native();
  const Lock lock(mutex_);
  if (queue == QueueId::kSyncStream && pending_->Find(queue) == nullptr) {
    return default_stream_.native();
  }
  const absl::StatusOr<Queue*> found = pending_->FindOrCreate(queue);
  return found.ok() ? (*found)->stream->native() : nullptr;
}

absl::Status Queues::Flush() {
  if (pending_->summary().batches != 0) {
    const Lock lock(mutex_);
    for (Queue* const queue : pending_->busy()) {
      RETURN_IF_ERROR(pending_->FlushBatch(*queue));
    }
  }
  if (!pending_->summary().sync_is_unfinished) return absl::OkStatus();
  return Wait(QueueId::kSync);
}

void Queues::Abandon() {
  const Lock lock(mutex_);
  pending_->Abandon();
}

absl::StatusOr<Queue*> Queues::Admit(QueueId id, Lock& lock) {
  if (id == QueueId::kSync) RETURN_IF_ERROR(WaitForBusy());
  lock.lock();
  ASSIGN_OR_RETURN(Queue* const queue, pending_->FindOrCreate(id));
  RETURN_IF_ERROR(MakeRoom(*queue, lock));
  if (id == QueueId::kSync) return queue;

  RETURN_IF_ERROR(pending_->FlushBatch(pending_->sync()));
  // Only libacc's own streams are sure to follow the default stream.
  if (queue->shared && pending_->summary().sync_is_unfinished) {
    lock.unlock();
    RETURN_IF_ERROR(Wait(QueueId::kSync));
    lock.lock();
  }
  return queue;
}

absl::Status Queues::MakeRoom(const Queue& queue, Lock& lock) {
  const bool too_many =
      !queue.busy() && pending_->CountWorking() >= kMaxWorkingQueues;
  if (!too_many && queue.backlog() < kMaxBacklog) return absl::OkStatus();
  lock.unlock();
  RETURN_IF_ERROR(too_many ? WaitForBusy() : Wait(queue.id));
  lock.lock();
  return absl::OkStatus();
}

absl::Status Queues::Conclude(Queue& queue, Effect effect, Lock lock) {
  Account(effect);
  const bool must_wait =
      queue.shared && queue.last_staged_download > queue.passed;
  lock.unlock();
  return must_wait ? Wait(queue.id) : absl::OkStatus();
}

// Comes after the work is submitted: whoever reads the new epoch and then
// downloads must get the new bytes.
void Queues::Account(Effect effect) {
  if (effect == Effect::kWritesDevice) ++write_epoch_;
}

}  // namespace libacc
