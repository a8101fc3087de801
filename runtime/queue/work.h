// The forms that work takes on its way through Queues.

#ifndef RUNTIME_QUEUE_WORK_H_
#define RUNTIME_QUEUE_WORK_H_

#include <cstdint>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/functional/any_invocable.h"
#include "absl/status/status.h"
#include "runtime/base/address.h"
#include "runtime/base/queue_id.h"
#include "runtime/device/stream.h"

namespace libacc {

// A point on a queue: all its work up to there, deferred work included. Taking
// one calls no driver. The default ticket has always passed.
struct Ticket {
  QueueId queue = QueueId::kSync;
  uint64_t sequence = 0;

  bool operator==(const Ticket&) const = default;
};

// A point on each of several queues.
using Fence = absl::InlinedVector<Ticket, 2>;

// Whether work changes Queues::write_epoch().
enum class Effect {
  kWritesDevice,
  kKeepsEpoch,  // It only reads, or its author accounts for what it writes.
};

// What remains to do on the host once device work has passed, such as to
// scatter staged bytes into the program's memory.
struct Completion {
  // Covers the host bytes that the work or its step writes; may be empty.
  HostRange writes;
  // May be null. It is destroyed only after the work has passed, whether or not
  // it ran, so it can own the staging memory. Neither it nor its destructor may
  // call Queues or Pool, or take a lock that is held around such calls.
  absl::AnyInvocable<void()> step;
};

// One piece of work while it is put on a stream.
class Submission {
 public:
  using Completions = absl::InlinedVector<Completion, 1>;

  explicit Submission(Stream& stream) : stream_(stream) {}

  Stream& stream() const { return stream_; }

  // Completions run in the order of their work, on whichever thread learns that
  // it has passed; those of work that failed don't run. A download straight
  // into the program's memory needs one too, with no step, and must come after
  // SettleDownloads lest an older step overwrite it.
  void OnCompletion(HostRange writes, absl::AnyInvocable<void()> step) {
    completions_.push_back({writes, std::move(step)});
  }

  Completions TakeCompletions() { return std::move(completions_); }

 private:
  Stream& stream_;
  Completions completions_;
};

// Work that has its place on a queue but has not reached the stream, so that
// more can join it.
//
// The lock of Queues guards an open batch. Its methods and its destructor run
// under that lock, so they must not wait, call Queues or Pool, or take a lock
// that is held around such calls: get staging memory before opening the batch.
class Batch {
 public:
  virtual ~Batch() = default;

  // Called at most once; the batch is then destroyed.
  virtual absl::Status Flush(Submission& submission) = 0;

  // Whether the work may write host bytes in `range`. Never on kSync.
  virtual bool DownloadsInto(HostRange range) const = 0;
};

}  // namespace libacc

#endif  // RUNTIME_QUEUE_WORK_H_
