#include "runtime/data/transaction.h"

#include <algorithm>
#include <utility>

#include "runtime/base/status.h"

namespace libacc {
namespace {

bool IsRemoval(const Event& event) {
  return event.kind == EventKind::kUnmap || event.kind == EventKind::kFree;
}

// The others are libacc's own doing, or have been noted as an attach.
bool IsAskedFor(const Transfer& transfer) {
  return transfer.kind <= Transfer::Kind::kMove;
}

EventKind EventKindOf(const Transfer& transfer) {
  switch (transfer.kind) {
    case Transfer::Kind::kDownload:
      return EventKind::kDownload;
    case Transfer::Kind::kMove:
      return EventKind::kDeviceCopy;
    default:
      return EventKind::kUpload;
  }
}

// A launch's upload may be a firstprivate array, whose values are those of this
// moment. Staging reads them at once; without it they need a copy.
absl::Status RunForLaunch(const Transfer& transfer,
                          const DeviceServices& services, QueueId queue) {
  const Settings& settings = services.settings;
  if (transfer.kind != Transfer::Kind::kUpload || queue == QueueId::kSync ||
      (settings.fast_paths && settings.pinned_memory > 0)) {
    return Run(transfer, services.copier, services.queues, queue);
  }
  const HostRange host = transfer.host;
  RETURN_IF_ERROR(services.queues.SettleDownloads(host));
  return services.copier.Write(
      transfer.device,
      {static_cast<const std::byte*>(host.begin.pointer()), host.size},
      {queue, transfer.seen_by});
}

}  // namespace

void Transaction::AwaitTransitsSlowly(
    absl::FunctionRef<bool(HostRange)> touches) {
  environment_.arrived_.wait(lock_, [&] {
    return std::ranges::none_of(environment_.in_transit_,
                                [&](const Ranges* ranges) {
                                  return std::ranges::any_of(*ranges, touches);
                                });
  });
}

void Transaction::OrderPatch(DeviceAddress pointer) {
  if (queue_ == QueueId::kSync) return;
  auto& patches = environment_.queued_patches_;
  // If all earlier patches have been submitted and are over, they can go.
  if (!std::exchange(has_queued_patch_, true) && !AnyInTransit() &&
      !services().queues.AnyBusy()) {
    patches.clear();
  }
  QueueId& last = patches.try_emplace(pointer, queue_).first->second;
  if (last != queue_) work().awaited.push_back(std::exchange(last, queue_));
}

void Transaction::Release(Block* block) {
  if (--block->users > 0) return;
  Note(EventKind::kFree, {}, block->range.begin, block->range.size);
  work().freed.emplace_back(block);
}

void Transaction::Expose(Mapping& mapping) {
  mapping.exposure = Exposure::kFlushing;
  ++environment_.exposures_;
  work().exposed.push_back(mapping.host.begin);
  // A single copy has nothing to be batched with before the flush.
  if (work().transfers.size() == 1) {
    work().transfers[0].seen_by = SeenBy::kProgram;
  }
}

// Only a compiler that names its clauses says which are implicit.
Event Transaction::MakeEvent(EventKind kind, HostAddress host,
                             DeviceAddress device, size_t bytes,
                             const char* name) const {
  const auto is_cause = [&](const DataClause& clause) {
    return name != nullptr ? clause.name == name
                           : clause.implicit && clause.range.Contains(host);
  };
  const auto* const clause = std::ranges::find_if(clauses_, is_cause);
  const bool is_known = clause != clauses_.end();
  return {.kind = kind,
          .device_id = services().id,
          .queue = queue_,
          .host = host,
          .device = device,
          .bytes = bytes,
          .implicit =
              is_known ? clause->implicit : construct_ == Construct::kCompute,
          .is_inferred = is_known && clause->name == nullptr,
          .name = name};
}

void Transaction::Label(Transfer& transfer) {
  if (transfer.name != nullptr) return;
  const Mapping* const mapping = table().Find(transfer.host.begin);
  if (mapping != nullptr) transfer.name = mapping->name;
}

absl::Status Transaction::CommitWork(Others others) {
  Transit transit;
  if (others == Others::kWait && !work().transfers.empty()) {
    Ranges ranges;
    for (const Transfer& transfer : work().transfers) {
      ranges.push_back(transfer.host);
    }
    transit.Begin(*this, std::move(ranges));
  }
  const uint64_t exposures = environment_.exposures_;
  lock_.unlock();

  for (const Event& event : work().events) {
    if (!IsRemoval(event)) Emit([&] { return event; });
  }
  for (const QueueId awaited : work().awaited) {
    RETURN_IF_ERROR(services().queues.Order(awaited, queue_));
  }
  for (const Transfer& transfer : work().transfers) {
    RETURN_IF_ERROR(RunTransfer(transfer));
  }
  // Another thread may have exposed a mapping that these took for private.
  if (!work().exposed.empty() || environment_.exposures_ != exposures) {
    RETURN_IF_ERROR(services().queues.Flush());
    FinishExposures();
  }
  for (const Event& event : work().events) {
    if (IsRemoval(event)) Emit([&] { return event; });
  }
  FreeBlocks();
  return absl::OkStatus();
}

absl::Status Transaction::RunTransfer(const Transfer& transfer) {
  const auto run = [&] {
    return construct_ == Construct::kCompute
               ? RunForLaunch(transfer, services(), queue_)
               : Run(transfer, services().copier, services().queues, queue_);
  };
  if (!IsObserved() || !IsAskedFor(transfer)) return run();
  const EventScope scope([&] {
    Event event = MakeEvent(EventKindOf(transfer), transfer.host.begin,
                            transfer.device, BytesOf(transfer), transfer.name);
    event.strided = event.bytes != transfer.host.size;
    return event;
  });
  return run();
}

void Transaction::FreeBlocks() {
  for (const std::unique_ptr<Block>& block : work().freed) {
    if (block->on_one_queue) {
      services().pool.FreeOn(queue_, block->range);
    } else {
      services().pool.Free(block->range);
    }
  }
}

// A mapping may have left since, and another taken its place. That one is not
// kFlushing, unless its own transaction is about to flush it.
void Transaction::FinishExposures() {
  const ReadGate::Reader reader(table().gate());
  for (const HostAddress address : work().exposed) {
    Mapping* const mapping = table().Find(address);
    if (mapping != nullptr && mapping->exposure == Exposure::kFlushing) {
      mapping->exposure = Exposure::kExposed;
    }
  }
}

void Transit::Begin(Transaction& transaction, Ranges ranges) {
  if (ranges.empty()) return;
  environment_ = &transaction.environment_;
  ranges_ = std::move(ranges);
  environment_->in_transit_.push_back(&ranges_);
}

void Transit::End() {
  if (environment_ == nullptr) return;
  const std::lock_guard lock(environment_->mutex_);
  std::erase(environment_->in_transit_, &ranges_);
  environment_->arrived_.notify_all();
  environment_ = nullptr;
}

}  // namespace libacc
