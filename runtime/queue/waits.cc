// The part of Queues by which the host learns that work is done.

#include <algorithm>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/queue/pending_work.h"
#include "runtime/queue/queues.h"

namespace libacc {
namespace {

absl::StatusOr<bool> TrueIfOk(const absl::Status& status) {
  if (status.ok()) return true;
  return status;
}

}  // namespace

absl::Status Queues::Wait(QueueId queue) {
  if (queue == QueueId::kSync && !pending_->summary().sync_is_unfinished) {
    RETURN_IF_ERROR(default_stream_.Synchronize());
    RunCompletions();
    return absl::OkStatus();
  }
  return Finish(queue, Patience::kBlock).status();
}

absl::Status Queues::WaitAll() {
  RETURN_IF_ERROR(WaitForBusy());
  return Flush();
}

absl::Status Queues::WaitForBusy() {
  if (AnyBusy()) return FinishBusy();
  RunCompletions();
  return absl::OkStatus();
}

absl::StatusOr<bool> Queues::Test(QueueId queue) {
  Lock lock(mutex_);
  const Queue* const found = pending_->Find(queue);
  // Nobody knows whose work is on a shared stream.
  const bool tests_all = found == nullptr || found->shared ||
                         found->LastContribution() == found->issued;
  const Ticket own = {queue, tests_all ? 0 : found->LastContribution()};
  lock.unlock();
  return tests_all ? Finish(queue, Patience::kPoll) : Passed(own);
}

absl::StatusOr<bool> Queues::TestAll() {
  bool all_idle = true;
  for (const Ticket busy : TakeFence()) {
    ASSIGN_OR_RETURN(const bool idle, Test(busy.queue));
    all_idle = all_idle && idle;
  }
  RunCompletions();
  return all_idle;
}

bool Queues::AnyBusy() const { return pending_->summary().busy != 0; }

Ticket Queues::TakeTicket(QueueId queue) {
  const Lock lock(mutex_);
  Queue* const found = pending_->Find(queue);
  return found == nullptr ? Ticket{queue} : pending_->Current(*found);
}

Fence Queues::TakeFence() {
  Fence fence;
  if (!AnyBusy()) return fence;
  const Lock lock(mutex_);
  for (Queue* const queue : pending_->busy()) {
    fence.push_back(pending_->Current(*queue));
  }
  return fence;
}

absl::StatusOr<bool> Queues::Passed(Ticket ticket) {
  return Reach(ticket, Patience::kPoll);
}

absl::Status Queues::Await(Ticket ticket) {
  return Reach(ticket, Patience::kBlock).status();
}

absl::Status Queues::Mark(Ticket ticket) {
  const Lock lock(mutex_);
  Queue* const queue = pending_->Find(ticket.queue);
  if (queue == nullptr || ticket.sequence <= queue->passed) {
    return absl::OkStatus();
  }
  return pending_->FindOrRecordCheckpoint(*queue, ticket.sequence).status();
}

bool Queues::KnownToHavePassed(Ticket ticket) {
  const Lock lock(mutex_);
  const Queue* const queue = pending_->Find(ticket.queue);
  return queue == nullptr || ticket.sequence <= queue->passed;
}

absl::Status Queues::SettleDownloads(HostRange range, Downloads which) {
  const PendingWork::Summary& summary = pending_->summary();
  if (!range.empty() &&
      ((summary.batches != 0 && AnyBusy()) || summary.downloads != 0)) {
    Fence writers;
    const auto consider = [&](const Queue& queue) {
      const bool deferred =
          queue.batch != nullptr && queue.batch->DownloadsInto(range);
      uint64_t last = queue.downloads.LastWriter(range);
      if (which == Downloads::kStaged) {
        last = std::min(last, queue.last_staged_download);
      }
      if (deferred) last = queue.issued;
      if (last > queue.passed) writers.push_back({queue.id, last});
    };
    Lock lock(mutex_);
    consider(pending_->sync());
    for (const Queue* const queue : pending_->busy()) consider(*queue);
    lock.unlock();
    for (const Ticket writer : writers) RETURN_IF_ERROR(Await(writer));
  }
  RunCompletions();
  return absl::OkStatus();
}

absl::StatusOr<bool> Queues::Finish(QueueId id, Patience patience) {
  Lock lock(mutex_);
  Queue* const queue = pending_->Find(id);
  if (queue != nullptr && (queue->busy() || id == QueueId::kSync)) {
    RETURN_IF_ERROR(pending_->FlushBatch(*queue));
    const uint64_t sequence = queue->issued;
    const std::shared_ptr<Stream> stream = queue->stream;
    lock.unlock();
    ASSIGN_OR_RETURN(const bool idle, patience == Patience::kPoll
                                          ? stream->IsIdle()
                                          : TrueIfOk(stream->Synchronize()));
    if (!idle) return false;
    lock.lock();
    pending_->Advance(*queue, sequence);
  }
  lock.unlock();
  RunCompletions();
  return true;
}

absl::Status Queues::FinishBusy() {
  absl::InlinedVector<QueueId, 8> busy;
  Lock lock(mutex_);
  // All batches start before the first wait, so that the queues overlap.
  for (Queue* const queue : pending_->busy()) {
    RETURN_IF_ERROR(pending_->FlushBatch(*queue));
    busy.push_back(queue->id);
  }
  lock.unlock();
  for (const QueueId id : busy) RETURN_IF_ERROR(Wait(id));
  RunCompletions();
  return absl::OkStatus();
}

absl::StatusOr<bool> Queues::Reach(Ticket ticket, Patience patience) {
  Lock lock(mutex_);
  Queue* const queue = pending_->Find(ticket.queue);
  if (queue != nullptr && ticket.sequence > queue->passed) {
    ASSIGN_OR_RETURN(Checkpoint checkpoint,
                     pending_->FindOrRecordCheckpoint(*queue, ticket.sequence));
    lock.unlock();
    absl::StatusOr<bool> passed =
        patience == Patience::kPoll
            ? checkpoint.marker->Passed()
            : TrueIfOk(checkpoint.marker->Synchronize());
    lock.lock();
    checkpoint.marker.reset();
    if (!passed.value_or(false)) return passed;
    pending_->Advance(*queue, checkpoint.sequence);
  }
  lock.unlock();
  RunCompletions();
  return true;
}

void Queues::RunCompletions() {
  if (pending_->summary().due == 0) return;
  const std::lock_guard in_order(completion_mutex_);
  Lock lock(mutex_);
  std::vector<Completion> due = pending_->TakeDue();
  lock.unlock();
  for (Completion& completion : due) {
    if (completion.step) completion.step();
    completion.step = nullptr;
  }
  pending_->Retire(due.size());
}

}  // namespace libacc
