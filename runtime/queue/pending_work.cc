#include "runtime/queue/pending_work.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "runtime/base/status_details.h"

namespace libacc {

void Queue::Contribute() {
  const std::thread::id thread = std::this_thread::get_id();
  const auto own =
      std::ranges::find(contributions, thread, &Contribution::thread);
  if (own == contributions.end()) {
    contributions.push_back({thread, issued});
  } else {
    own->sequence = issued;
  }
}

uint64_t Queue::LastContribution() const {
  const auto own = std::ranges::find(contributions, std::this_thread::get_id(),
                                     &Contribution::thread);
  return own == contributions.end() ? 0 : own->sequence;
}

PendingWork::PendingWork(Device& device) : device_(device) {
  // Owns nothing: the device does.
  sync_.stream = {std::shared_ptr<Stream>(), &device.default_stream()};
}

absl::StatusOr<Queue*> PendingWork::FindOrCreate(QueueId id) {
  Queue* queue = Find(id);
  if (queue == nullptr) {
    queue = (queues_[id] = std::make_unique<Queue>()).get();
    queue->id = id;
  }
  if (queue->stream == nullptr) {
    ASSIGN_OR_RETURN(queue->stream, device_.CreateStream());
  }
  return queue;
}

void PendingWork::Share(Queue& queue) {
  if (!std::exchange(queue.shared, true)) ++shared_count_;
  summary_.any_shared = true;
  UpdateBusy(queue);
}

Ticket PendingWork::Issue(Queue& queue) {
  ++queue.issued;
  queue.Contribute();
  UpdateBusy(queue);
  return {queue.id, queue.issued};
}

Ticket PendingWork::Current(Queue& queue) {
  return queue.shared ? Issue(queue) : Ticket{queue.id, queue.issued};
}

void PendingWork::TakeCompletions(Queue& queue, Submission& submission,
                                  const absl::Status& outcome) {
  for (Completion& completion : submission.TakeCompletions()) {
    // Part of the work may be running, so what the step owns must last.
    if (!outcome.ok()) completion.step = [kept = std::move(completion.step)] {};
    if (!completion.writes.empty()) {
      ++summary_.downloads;
      queue.downloads.Add(completion.writes, queue.issued);
      if (completion.step) queue.last_staged_download = queue.issued;
    }
    queue.consequences.push_back({queue.issued, std::move(completion)});
  }
}

Ticket PendingWork::OpenBatch(Queue& queue, std::unique_ptr<Batch> batch) {
  const Ticket ticket = Issue(queue);
  queue.batch = std::move(batch);
  queue.batch_sequence = ticket.sequence;
  ++summary_.batches;
  if (&queue == &sync_) summary_.sync_has_batch = true;
  return ticket;
}

absl::Status PendingWork::FlushOpenBatch(Queue& queue) {
  Submission submission(*queue.stream);
  const absl::Status status = queue.batch->Flush(submission);
  TakeCompletions(queue, submission, status);
  if (status.ok()) {
    CloseBatch(queue);
    return absl::OkStatus();
  }
  // The calls that made the batch have returned, so nobody can try again; and
  // a caller that gets kResourceExhausted would think that it could.
  queue.batch.reset();
  queue.lost_batch = WithDetailsOf(
      status,
      {absl::IsAborted(status) ? status.code() : absl::StatusCode::kInternal,
       absl::StrCat("an earlier copy failed: ", status.message())});
  return queue.lost_batch;
}

void PendingWork::CloseBatch(Queue& queue) {
  queue.batch.reset();
  queue.lost_batch = absl::OkStatus();
  if (&queue == &sync_) summary_.sync_has_batch = false;
  --summary_.batches;
}

absl::Status PendingWork::Order(Queue& awaited, Queue& waiting) {
  RETURN_IF_ERROR(FlushBatch(awaited));
  RETURN_IF_ERROR(FlushBatch(waiting));
  ASSIGN_OR_RETURN(std::shared_ptr<Marker> marker, Record(awaited));
  RETURN_IF_ERROR(waiting.stream->WaitFor(*marker));
  Recycle(std::move(marker));
  waiting.consequences.push_back({.sequence = Issue(waiting).sequence,
                                  .awaited = &awaited,
                                  .awaited_sequence = awaited.issued});
  return absl::OkStatus();
}

absl::StatusOr<Checkpoint> PendingWork::FindOrRecordCheckpoint(
    Queue& queue, uint64_t sequence) {
  const auto found = std::partition_point(
      queue.checkpoints.begin(), queue.checkpoints.end(),
      [sequence](const Checkpoint& each) { return each.sequence < sequence; });
  if (found != queue.checkpoints.end()) return *found;

  Checkpoint checkpoint = {queue.issued};
  if (queue.batch != nullptr && sequence < queue.batch_sequence) {
    checkpoint.sequence = queue.batch_sequence - 1;  // The batch can stay open.
  } else {
    RETURN_IF_ERROR(FlushBatch(queue));
  }
  ASSIGN_OR_RETURN(checkpoint.marker, Record(queue));
  return queue.checkpoints.emplace_back(std::move(checkpoint));
}

void PendingWork::Advance(Queue& queue, uint64_t sequence) {
  if (sequence <= queue.passed) return;
  while (!queue.consequences.empty() &&
         queue.consequences.front().sequence <= sequence) {
    Queue::Consequence next = std::move(queue.consequences.front());
    queue.consequences.pop_front();
    if (next.awaited != nullptr) {
      Advance(*next.awaited, next.awaited_sequence);
      continue;
    }
    ++summary_.due;
    if (!next.completion.writes.empty()) --summary_.downloads;
    due_.push_back(std::move(next.completion));
  }
  while (!queue.checkpoints.empty() &&
         queue.checkpoints.front().sequence <= sequence) {
    Recycle(std::move(queue.checkpoints.front().marker));
    queue.checkpoints.pop_front();
  }
  // Only once most entries are stale, which keeps the cost per entry constant.
  if (queue.downloads.size() > 2 * queue.consequences.size()) {
    queue.downloads.ForgetThrough(sequence);
  }
  std::erase_if(queue.contributions,
                [&](const auto& each) { return each.sequence <= sequence; });
  queue.passed = sequence;
  UpdateBusy(queue);
}

std::vector<Completion> PendingWork::TakeDue() {
  return std::exchange(due_, {});
}

void PendingWork::Abandon() {
  // Streams go first: batches and completions own memory that work may use.
  for (const auto& [id, queue] : queues_) {
    queue->stream.reset();
    queue->replaced_stream.reset();
  }
  if (summary_.sync_is_unfinished) sync_.stream->Synchronize().IgnoreError();

  const auto clear = [this](Queue& queue) {
    if (queue.batch != nullptr || !queue.lost_batch.ok()) CloseBatch(queue);
    queue.consequences.clear();
    queue.shared = false;
    Advance(queue, queue.issued);
    UpdateBusy(queue);
  };
  clear(sync_);
  for (const auto& [id, queue] : queues_) clear(*queue);
  shared_count_ = 0;
  summary_.downloads = 0;
  Retire(TakeDue().size());
}

absl::StatusOr<std::shared_ptr<Marker>> PendingWork::Record(Queue& queue) {
  std::shared_ptr<Marker> marker;
  if (spare_markers_.empty()) {
    ASSIGN_OR_RETURN(marker, device_.CreateMarker());
  } else {
    marker = std::move(spare_markers_.back());
    spare_markers_.pop_back();
  }
  RETURN_IF_ERROR(queue.stream->Record(*marker));
  return marker;
}

void PendingWork::Recycle(std::shared_ptr<Marker> marker) {
  if (marker.use_count() == 1) spare_markers_.push_back(std::move(marker));
}

void PendingWork::UpdateBusy(Queue& queue) {
  const bool busy = queue.shared || queue.passed < queue.issued;
  if (&queue == &sync_) {
    if (summary_.sync_is_unfinished != busy) summary_.sync_is_unfinished = busy;
    return;
  }
  if (busy == queue.busy()) return;
  if (busy) {
    queue.busy_index = busy_.size();
    busy_.push_back(&queue);
  } else {
    busy_.back()->busy_index = queue.busy_index;
    busy_[queue.busy_index] = busy_.back();
    busy_.pop_back();
    queue.busy_index = Queue::kNotBusy;
  }
  summary_.busy = busy_.size();
}

}  // namespace libacc
