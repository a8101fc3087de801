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

}  // namespace

void LockedEnvironment::RemoveLink(DeviceAddress cell) {
  std::erase_if(environment_.links_,
                [&](const Link& link) { return link.cell == cell; });
}

std::vector<DeviceRange> LockedEnvironment::DeviceMemory() {
  std::vector<DeviceRange> blocks;
  if (environment_.front_end_state_ != nullptr) {
    blocks = environment_.front_end_state_->DeviceMemory();
  }
  for (const Mapping* mapping : table().All()) {
    if (mapping->block) blocks.push_back(mapping->block.range());
  }
  for (const UserBlock& block : user_blocks().All())
    blocks.push_back(block.range);
  std::ranges::sort(blocks, {}, &DeviceRange::begin);
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
  return blocks;
}

void Transaction::AwaitTransitsSlowly(
    absl::FunctionRef<bool(HostRange)> touches) {
  ++environment_.waiting_threads_;
  environment_.arrived_.wait(lock_, [&] {
    return std::ranges::none_of(environment_.in_transit_,
                                [&](const Ranges* ranges) {
                                  return std::ranges::any_of(*ranges, touches);
                                });
  });
  --environment_.waiting_threads_;
}

Transfer& Transaction::Add(Transfer::Kind kind, SeenBy seen_by, HostRange host,
                           DeviceAddress device) {
  Transfer& transfer = transfers_.emplace_back();
  transfer.kind = kind;
  transfer.seen_by = seen_by;
  transfer.host = host;
  transfer.device = device;
  if (IsObserved()) [[unlikely]] {
    if (const Mapping* mapping = table().Find(host.begin))
      transfer.name = mapping->name;
  }
  return transfer;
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
  if (last != queue_) awaited_.push_back(std::exchange(last, queue_));
}

void Transaction::Release(SharedBlock block) {
  if (!block || block.is_shared()) return;
  Note(EventKind::kFree, {}, block.range().begin, block.range().size);
  freed_.emplace_back() = block.get();
}

void Transaction::Retire(std::unique_ptr<Mapping> mapping) {
  mapping->kind = MappingKind::kUser;  // So a region's end only counts down.
  std::erase_if(environment_.retired_,
                [](const auto& old) { return old->structured == 0; });
  environment_.retired_.push_back(std::move(mapping));
}

void Transaction::Expose(Mapping& mapping) {
  mapping.exposure = Exposure::kFlushing;
  ++environment_.exposures_;
  exposed_.push_back(mapping.host.begin);
  // A single copy has nothing to be batched with before the flush.
  if (transfers_.size() == 1) {
    transfers_[0].seen_by = SeenBy::kProgram;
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
          .implicit = is_known ? clause->implicit : assumes_implicit_,
          .is_inferred = is_known && clause->name == nullptr,
          .name = name};
}

absl::Status Transaction::Commit() {
  Transit transit;
  if (!transfers_.empty()) {
    Ranges ranges(transfers_.size());
    std::ranges::transform(transfers_, ranges.begin(), &Transfer::host);
    transit.Begin(*this, std::move(ranges));
  }
  return CommitWithoutTransit();
}

absl::Status Transaction::CommitWithoutTransit() {
  const uint64_t exposures = environment_.exposures_;
  lock_.unlock();

  for (const Event& event : events_) {
    if (!IsRemoval(event)) Emit([&] { return event; });
  }
  for (const QueueId awaited : awaited_) {
    RETURN_IF_ERROR(services().queues.Order(awaited, queue_));
  }
  for (absl::Span<const Transfer> rest = transfers_; !rest.empty();) {
    size_t done = 0;
    if (rest.size() > 1 && queue_ == QueueId::kSync && !IsObserved()) {
      ASSIGN_OR_RETURN(done, AppendSmallUploads(rest, services().copier));
    }
    if (done == 0) RETURN_IF_ERROR(RunTransfer(rest[done++]));
    rest.remove_prefix(done);
  }
  // Another thread may have exposed a mapping that these took for private.
  if (!exposed_.empty() || environment_.exposures_ != exposures) {
    RETURN_IF_ERROR(services().queues.Flush());
    FinishExposures();
  }
  for (const Event& event : events_) {
    if (IsRemoval(event)) Emit([&] { return event; });
  }
  FreeBlocks();
  return absl::OkStatus();
}

absl::Status Transaction::RunTransfer(const Transfer& transfer) {
  const auto run = [&] { return Run(transfer, services(), queue_); };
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
  for (const Block& block : freed_) {
    if (block.on_one_queue) {
      services().pool.FreeOn(queue_, block.range);
    } else {
      services().pool.Free(block.range);
    }
  }
}

// A mapping may have left since, and another taken its place. That one is not
// kFlushing, unless its own transaction is about to flush it.
void Transaction::FinishExposures() {
  const ReadGate::Reader reader(table().gate());
  for (const HostAddress address : exposed_) {
    Mapping* const mapping = table().Find(address);
    if (mapping != nullptr && mapping->exposure == Exposure::kFlushing) {
      mapping->exposure = Exposure::kExposed;
    }
  }
}

void Transit::Begin(Transaction& transaction, Ranges&& ranges) {
  if (ranges.empty()) return;
  environment_ = &transaction.environment_;
  ranges_ = std::move(ranges);
  environment_->in_transit_.push_back(&ranges_);
}

void Transit::End() {
  if (environment_ == nullptr) return;
  const std::lock_guard lock(environment_->mutex_);
  std::erase(environment_->in_transit_, &ranges_);
  if (environment_->waiting_threads_ > 0) environment_->arrived_.notify_all();
  environment_ = nullptr;
}

}  // namespace libacc
