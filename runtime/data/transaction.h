#ifndef RUNTIME_DATA_TRANSACTION_H_
#define RUNTIME_DATA_TRANSACTION_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "runtime/clause/clause.h"
#include "runtime/data/environment.h"
#include "runtime/data/transfer.h"

namespace libacc {

// The environment while its mutex is held. See the locking contract in
// environment.h.
class LockedEnvironment {
 public:
  explicit LockedEnvironment(DataEnvironment& environment)
      : environment_(environment), lock_(environment.mutex_) {
    environment.version_.store(environment.version() + 1,
                               std::memory_order_relaxed);
  }

  const DeviceServices& services() const { return environment_.services_; }
  PresentTable& table() { return environment_.table_; }
  Attachments& attachments() { return environment_.attachments_; }
  UserBlocks& user_blocks() { return environment_.user_blocks_; }

  absl::Span<const Link> links() const { return environment_.links_; }
  void AddLink(Link link) { environment_.links_.push_back(link); }
  void RemoveLink(DeviceAddress cell);

  // Made on first use. All callers name the same type.
  template <typename State>
  State& front_end() {
    std::unique_ptr<FrontEndState>& state = environment_.front_end_state_;
    if (state == nullptr) state = std::make_unique<State>();
    return static_cast<State&>(*state);
  }

  // Every block that is in use, once each.
  std::vector<DeviceRange> DeviceMemory();

  bool AnyInTransit() const { return !environment_.in_transit_.empty(); }
  // Whether a directive may skip its transaction, and with that its events.
  bool MayTakeShortWay() const {
    return !IsObserved() && services().settings.fast_paths && !AnyInTransit();
  }

 protected:
  DataEnvironment& environment_;
  std::unique_lock<BriefMutex> lock_;
};

// One step of one directive: holds the mutex until Commit, and collects the
// device work.
class Transaction : public LockedEnvironment {
 public:
  explicit Transaction(DataEnvironment& environment,
                       QueueId queue = QueueId::kSync)
      : LockedEnvironment(environment), queue_(queue) {}

  QueueId queue() const { return queue_; }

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
  // An event that no clause is known to have asked for counts as implicit.
  void AssumeImplicit() { assumes_implicit_ = true; }

  // Work for Commit. Transfers are made in this order. The result is valid
  // until the next is added, and bears the name of its mapping.
  Transfer& Add(Transfer::Kind kind, SeenBy seen_by, HostRange host,
                DeviceAddress device);
  // The program can't know that two constructs on different queues attach and
  // detach the same pointer, so the later one waits for the earlier.
  void OrderPatch(DeviceAddress pointer);
  // After the last hold on a block, its memory is freed.
  void Release(SharedBlock block);
  // Keeps a mapping that has left the table for the regions that still hold it.
  void Retire(std::unique_ptr<Mapping> mapping);
  // Completes the deferred copies of a mapping whose address is given out.
  void Expose(Mapping& mapping);
  void Note(EventKind kind, HostAddress host, DeviceAddress device,
            size_t bytes, const char* name = nullptr) {
    if (IsObserved()) [[unlikely]] {
      events_.push_back(MakeEvent(kind, host, device, bytes, name));
    }
  }

  // Releases the mutex and does the work. Only other threads' directives on
  // the same data wait for it.
  absl::Status Commit();
  // The same if no mapping has changed, so that nobody need wait.
  absl::Status CommitWithoutTransit();

 private:
  friend class Transit;

  Event MakeEvent(EventKind kind, HostAddress host, DeviceAddress device,
                  size_t bytes, const char* name) const;
  void AwaitTransitsSlowly(absl::FunctionRef<bool(HostRange)> touches);
  absl::Status RunTransfer(const Transfer& transfer);
  void FreeBlocks();
  void FinishExposures();

  const QueueId queue_;
  absl::Span<const DataClause> clauses_;
  bool assumes_implicit_ = false;
  bool has_queued_patch_ = false;

  absl::InlinedVector<Transfer, 4> transfers_;
  absl::InlinedVector<Block, 4> freed_;
  absl::InlinedVector<HostAddress, 2> exposed_;
  absl::InlinedVector<QueueId, 1> awaited_;
  std::vector<Event> events_;
};

// Keeps host ranges in transit while it lives. It must outlive the lock of the
// transaction that it begins in.
class Transit {
 public:
  Transit() = default;
  ~Transit() { End(); }
  Transit(const Transit&) = delete;
  Transit& operator=(const Transit&) = delete;

  void Begin(Transaction& transaction, Ranges&& ranges);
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
