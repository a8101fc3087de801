#ifndef RUNTIME_DATA_TRANSACTION_H_
#define RUNTIME_DATA_TRANSACTION_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "runtime/clause/clause.h"
#include "runtime/data/environment.h"
#include "runtime/data/transfer.h"

namespace libacc {

// What is doing the work, which decides which count it holds.
enum class Construct : uint8_t {
  kExecutable,  // enter data, exit data, update or a routine: the dynamic one.
  kData,        // A data region: the structured one.
  kCompute,     // Likewise, for one launch.
};

// The environment while its mutex is held. See the locking contract in
// environment.h.
class LockedEnvironment {
 public:
  explicit LockedEnvironment(DataEnvironment& environment)
      : environment_(environment), lock_(environment.mutex_) {}

  const DeviceServices& services() const { return environment_.services_; }
  PresentTable& table() { return environment_.table_; }
  Attachments& attachments() { return environment_.attachments_; }
  std::unique_ptr<FrontEndState>& front_end_state() {
    return environment_.front_end_state_;
  }
  std::vector<std::unique_ptr<Mapping>>& retired() {
    return environment_.retired_;
  }
  std::vector<Link>& links() { return environment_.links_; }
  absl::btree_map<DeviceAddress, Allocation>& allocations() {
    return environment_.allocations_;
  }
  std::deque<FreedBlock>& freed_blocks() { return environment_.freed_blocks_; }

  bool AnyInTransit() const { return !environment_.in_transit_.empty(); }

 protected:
  DataEnvironment& environment_;
  std::unique_lock<BriefMutex> lock_;
};

// One step of one directive: holds the mutex until Commit, and collects the
// device work.
class Transaction : public LockedEnvironment {
 public:
  explicit Transaction(DataEnvironment& environment,
                       QueueId queue = QueueId::kSync,
                       Construct construct = Construct::kExecutable)
      : LockedEnvironment(environment), queue_(queue), construct_(construct) {}

  QueueId queue() const { return queue_; }
  Construct construct() const { return construct_; }

  // Returns once `touches` is false for every range in transit. It may release
  // the mutex meanwhile, so it comes before anything else.
  void AwaitTransits(absl::FunctionRef<bool(HostRange)> touches) {
    if (AnyInTransit()) [[unlikely]] {
      AwaitTransitsSlowly(touches);
    }
  }
  void AwaitTransits(const Directive& directive) {
    AwaitTransits([&](HostRange busy) { return Touches(directive, busy); });
  }

  // Lets the events tell what asked for them. The clauses outlive Commit.
  void set_clauses(absl::Span<const DataClause> clauses) { clauses_ = clauses; }

  // Work for Commit. Transfers are made in this order.
  void Add(Transfer transfer) {
    if (IsObserved()) [[unlikely]] {
      Label(transfer);
    }
    work().transfers.push_back(std::move(transfer));
  }
  // The program can't know that two constructs on different queues attach and
  // detach the same pointer, so the later one waits for the earlier.
  void OrderPatch(DeviceAddress pointer);
  // Drops one use of the block; after the last it is freed.
  void Release(Block* block);
  // Completes the deferred copies of a mapping whose address is given out.
  void Expose(Mapping& mapping);
  void Note(EventKind kind, HostAddress host, DeviceAddress device,
            size_t bytes, const char* name = nullptr) {
    if (IsObserved()) [[unlikely]] {
      work().events.push_back(MakeEvent(kind, host, device, bytes, name));
    }
  }

  // Releases the mutex and does the work. Only other threads' directives on
  // the same data wait for it.
  absl::Status Commit() {
    if (work_.has_value()) return CommitWork(Others::kWait);
    lock_.unlock();
    return absl::OkStatus();
  }
  // The same for an update, which changes nothing that others must wait for.
  absl::Status CommitUpdate() {
    return work_.has_value() ? CommitWork(Others::kGoAhead) : Commit();
  }
  // The same when one transfer is all the work, which then needs no list.
  absl::Status CommitUpdate(const Transfer& transfer) {
    const uint64_t exposures = environment_.exposures_;
    lock_.unlock();
    absl::Status status = RunTransfer(transfer);
    if (status.ok() && environment_.exposures_ != exposures) [[unlikely]] {
      return services().queues.Flush();
    }
    return status;
  }

 private:
  friend class Transit;

  enum class Others { kWait, kGoAhead };
  struct Work {
    absl::InlinedVector<Transfer, 4> transfers;
    absl::InlinedVector<std::unique_ptr<Block>, 2> freed;
    absl::InlinedVector<HostAddress, 2> exposed;
    absl::InlinedVector<QueueId, 1> awaited;
    std::vector<Event> events;
  };

  Work& work() { return work_.has_value() ? *work_ : work_.emplace(); }
  Event MakeEvent(EventKind kind, HostAddress host, DeviceAddress device,
                  size_t bytes, const char* name) const;
  // Gives a transfer that has no name that of its mapping.
  void Label(Transfer& transfer);
  void AwaitTransitsSlowly(absl::FunctionRef<bool(HostRange)> touches);
  absl::Status CommitWork(Others others);
  absl::Status RunTransfer(const Transfer& transfer);
  void FreeBlocks();
  void FinishExposures();

  const QueueId queue_;
  const Construct construct_;
  absl::Span<const DataClause> clauses_;
  bool has_queued_patch_ = false;
  std::optional<Work> work_;
};

// Keeps host ranges in transit while it lives. It must outlive the lock of the
// transaction that it begins in.
class Transit {
 public:
  Transit() = default;
  ~Transit() { End(); }
  Transit(const Transit&) = delete;
  Transit& operator=(const Transit&) = delete;

  void Begin(Transaction& transaction, Ranges ranges);
  void End();

 private:
  DataEnvironment* environment_ = nullptr;
  Ranges ranges_;
};

inline SeenBy WhoSees(const Mapping& mapping) {
  return mapping.exposure.load(std::memory_order_relaxed) == Exposure::kPrivate
             ? SeenBy::kLibacc
             : SeenBy::kProgram;
}

}  // namespace libacc

#endif  // RUNTIME_DATA_TRANSACTION_H_
