#include "runtime/copy/copier.h"

#include <algorithm>
#include <memory>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/copy/batches.h"
#include "runtime/shape/layout.h"

namespace libacc {
namespace {

constexpr size_t kBatchBytes = size_t{256} << 10;
constexpr size_t kLargestCopiesPerBatch = 8;

// Such a copy takes one round trip whichever way it goes, so planning and
// staging it would only add to that.
bool IsTinyAndAwaited(size_t bytes, Copier::Route route) {
  constexpr size_t kTinyBytes = 4096;
  return route.is_sync() && !route.is_private() && bytes <= kTinyBytes;
}

absl::Status UploadNow(Queues& queues, DeviceAddress to, HostRange from) {
  return queues.Submit(QueueId::kSync, [&](Stream& stream) {
    RETURN_IF_ERROR(stream.Upload(to, from.begin, from.size));
    return stream.Synchronize();
  });
}

absl::Status DownloadNow(Queues& queues, HostRange to, DeviceAddress from) {
  return queues.Submit(QueueId::kSync, [&](Stream& stream) {
    RETURN_IF_ERROR(stream.Download(to.begin, from, to.size));
    return stream.Synchronize();
  });
}

Layout Flat(size_t bytes) { return {.row_bytes = bytes}; }

}  // namespace

Copier::Copier(Device& device, Queues& queues, Pool& pool,
               const Settings& settings, const CopyTuning& tuning)
    : device_(device),
      queues_(queues),
      pool_(pool),
      batch_bytes_(std::min(kBatchBytes, settings.pinned_memory / 8)),
      largest_small_copy_(
          settings.fast_paths ? batch_bytes_ / kLargestCopiesPerBatch : 0),
      gate_(tuning.kernel_threshold_nanoseconds),
      staging_(device, queues, settings.pinned_memory),
      transfers_(device, queues, staging_, gate_, settings, tuning),
      read_ahead_(queues, pool, staging_) {}

absl::Status Copier::Upload(DeviceAddress to, HostRange from, Route route) {
  if (from.empty()) return absl::OkStatus();
  route = Actual(route);
  if (IsTinyAndAwaited(from.size, route)) return UploadNow(queues_, to, from);
  // The program's own work on the default stream may have yet to write pinned
  // memory, and a synchronous copy comes after that.
  if (MayBatch(from.size, route) &&
      !(route.is_sync() && device_.IsPinned(from))) {
    if (!route.is_sync()) RETURN_IF_ERROR(queues_.SettleDownloads(from));
    ASSIGN_OR_RETURN(const bool deferred, DeferUpload(to, from, route.queue));
    if (deferred) return absl::OkStatus();
  }
  return transfers_.Copy(Ends::Of(to, from.begin), Flat(from.size), route);
}

absl::Status Copier::Download(HostRange to, DeviceAddress from, Route route) {
  if (to.empty()) return absl::OkStatus();
  route = Actual(route);
  // The batch searches what it delivers. libacc's own reads wait at once
  // anyway.
  if (!route.is_sync() && !route.is_for_libacc && MayBatch(to.size, route)) {
    ASSIGN_OR_RETURN(
        const bool taken,
        AddToBatch<DownloadBatch>(route.queue, Effect::kKeepsEpoch, from, to));
    if (taken) return absl::OkStatus();
  }
  RETURN_IF_ERROR(Fetch(to, from, route));
  return Watch(to, route);
}

absl::Status Copier::Fetch(HostRange to, DeviceAddress from, Route route) {
  if (IsTinyAndAwaited(to.size, route)) return DownloadNow(queues_, to, from);
  if (route.is_sync() && MayBatch(to.size, route)) {
    ASSIGN_OR_RETURN(const bool taken, read_ahead_.Download(to, from));
    if (taken) return absl::OkStatus();
  }
  return transfers_.Copy(Ends::Of(to.begin, from), Flat(to.size), route);
}

absl::Status Copier::Watch(HostRange to, Route route) {
  if (route.is_for_libacc || largest_small_copy_ == 0 ||
      !address_watch_.is_searching()) {
    return absl::OkStatus();
  }
  if (route.is_sync()) return NoteArrival(to);
  // Otherwise the program may wait without libacc, and then free the memory.
  if (!route.is_private() || queues_.IsShared(route.queue)) {
    return absl::OkStatus();
  }
  const auto search_at_the_end = [&](Submission& submission) {
    submission.OnCompletion({}, [this, to] { address_watch_.Search(to); });
    return absl::OkStatus();
  };
  return queues_.Enqueue(route.queue, Effect::kKeepsEpoch, search_at_the_end)
      .status();
}

absl::Status Copier::Write(DeviceAddress to, absl::Span<const std::byte> bytes,
                           Route route) {
  if (bytes.empty()) return absl::OkStatus();
  route = Actual(route);
  const HostRange from = {HostAddress(bytes.data()), bytes.size()};
  if (IsTinyAndAwaited(from.size, route)) return UploadNow(queues_, to, from);
  if (MayBatch(from.size, route)) {
    ASSIGN_OR_RETURN(const bool deferred, DeferUpload(to, from, route.queue));
    if (deferred) return absl::OkStatus();
  }
  if (route.is_sync()) {
    return transfers_.Copy(Ends::Of(to, from.begin), Flat(from.size), route);
  }
  const auto upload_a_copy = [&](Submission& submission) {
    std::vector<std::byte> copy(bytes.begin(), bytes.end());
    const HostAddress source(copy.data());
    submission.OnCompletion({}, [copy = std::move(copy)] {});
    return submission.stream().Upload(to, source, bytes.size());
  };
  return queues_.Enqueue(route.queue, Effect::kWritesDevice, upload_a_copy)
      .status();
}

absl::Status Copier::Upload(DeviceAddress to, HostAddress from,
                            const Shape& shape, Route route) {
  const Layout layout = Canonicalize(shape);
  if (layout.dimensions.empty()) {
    return Upload(to + layout.to_offset,
                  {from + layout.from_offset, layout.row_bytes}, route);
  }
  return transfers_.Copy(Ends::Of(to, from), layout, Actual(route));
}

absl::Status Copier::Download(HostAddress to, DeviceAddress from,
                              const Shape& shape, Route route) {
  const Layout layout = Canonicalize(shape);
  if (layout.dimensions.empty()) {
    return Download({to + layout.to_offset, layout.row_bytes},
                    from + layout.from_offset, route);
  }
  return transfers_.Copy(Ends::Of(to, from), layout, Actual(route));
}

absl::Status Copier::CopyWithin(DeviceAddress to, DeviceAddress from,
                                const Shape& shape, Route route) {
  return transfers_.Copy(Ends::Of(to, from), Canonicalize(shape),
                         Actual(route));
}

absl::StatusOr<size_t> Copier::AppendUploads(
    absl::Span<const SmallUpload> uploads) {
  // As in Upload.
  const auto* const end =
      std::ranges::find_if(uploads, [&](const SmallUpload& upload) {
        return upload.from.size > largest_small_copy_ ||
               (upload.is_of_program && device_.IsPinned(upload.from));
      });
  const auto* next = uploads.begin();
  const auto add = [&](Batch& open) {
    if (typeid(open) != typeid(UploadBatch) || address_watch_.has_found())
      return false;
    while (next != end &&
           static_cast<UploadBatch&>(open).Add(next->to, next->from))
      ++next;
    return next != uploads.begin();
  };
  RETURN_IF_ERROR(
      queues_.Append(QueueId::kSync, Effect::kKeepsEpoch, add).status());
  for (const auto* upload = uploads.begin(); upload != next; ++upload) {
    read_ahead_.NoteWrite(upload->to, upload->from);
  }
  return next - uploads.begin();
}

absl::StatusOr<std::shared_ptr<RowOffer>> Copier::OfferRows(
    const NextRows& rows, QueueId queue) {
  std::shared_ptr<RowOffer> offer;
  const auto ask = [&](Batch& open) {
    if (typeid(open) == typeid(DownloadBatch))
      offer = static_cast<DownloadBatch&>(open).Offer(rows);
    return offer != nullptr;
  };
  RETURN_IF_ERROR(queues_.Append(queue, Effect::kKeepsEpoch, ask).status());
  return offer;
}

absl::StatusOr<bool> Copier::DeferUpload(DeviceAddress to, HostRange from,
                                         QueueId queue) {
  if (queue != QueueId::kSync) {
    return AddToBatch<UploadBatch>(queue, Effect::kWritesDevice, to, from);
  }
  RETURN_IF_ERROR(queues_.WaitForBusy());        // They may write the source.
  if (address_watch_.has_found()) return false;  // Or have shown an address.
  // The downloads of a deep copy alternate with pointer patches, so these must
  // not end the read-ahead.
  ASSIGN_OR_RETURN(
      const bool deferred,
      AddToBatch<UploadBatch>(queue, Effect::kKeepsEpoch, to, from));
  if (deferred) read_ahead_.NoteWrite(to, from);
  return deferred;
}

template <typename BatchType>
inline absl::StatusOr<bool> Copier::AddToBatch(QueueId queue, Effect effect,
                                               DeviceAddress device,
                                               HostRange host) {
  const auto add = [&](Batch& open) {
    return typeid(open) == typeid(BatchType) &&
           static_cast<BatchType&>(open).Add(device, host);
  };
  ASSIGN_OR_RETURN(const bool added, queues_.Append(queue, effect, add));
  if (added) return true;
  return OpenBatch<BatchType>(queue, effect, device, host);
}

template <typename BatchType>
[[gnu::noinline]] absl::StatusOr<bool> Copier::OpenBatch(QueueId queue,
                                                         Effect effect,
                                                         DeviceAddress device,
                                                         HostRange host) {
  if (queue != QueueId::kSync && queues_.IsShared(queue)) return false;

  ASSIGN_OR_RETURN(Staging::Buffer buffer, staging_.Lease(batch_bytes_));
  auto batch = std::make_unique<BatchType>(StagedRanges(
      std::move(buffer), pool_.SlabOf(device), device_.copy_limits(), gate_));
  if constexpr (std::is_same_v<BatchType, DownloadBatch>) {
    batch->set_watch(&address_watch_);
  }
  if (!batch->Add(device, host)) return false;
  RETURN_IF_ERROR(queues_.Defer(queue, effect, std::move(batch)).status());
  return true;
}

}  // namespace libacc
