#include "runtime/copy/batches.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>
#include <new>
#include <utility>

#include "runtime/copy/stream_copy.h"
#include "runtime/shape/layout.h"

namespace libacc {
namespace {

// The kernel gives each piece one warp, and each of its steps
// crosses the link. Short pieces keep that to a step or two.
constexpr size_t kLongestPiece = 1024;
constexpr size_t kWidestAccess = 16;

size_t TableBytes(size_t bytes) {
  return (bytes / kLongestPiece + 1) * sizeof(Piece);
}

// That of the widest access that could move all of `range`.
size_t NaturalAlignment(DeviceRange range) {
  return size_t{1} << std::countr_zero(range.begin.value() | range.size |
                                       kWidestAccess);
}

}  // namespace

Parcel::Parcel(Staging::Buffer buffer, CopyLimits limits)
    : buffer_(std::move(buffer)), limits_(limits) {}

HostAddress Parcel::Add(DeviceRange range) {
  const bool extends =
      !items_.empty() && items_.back().device.end() == range.begin;
  const size_t offset =
      extends ? used_ : RoundUp(used_, NaturalAlignment(range));
  const size_t table_bytes = table_bytes_ + TableBytes(range.size);
  if (RoundUp(offset + range.size, alignof(Piece)) + table_bytes >
      buffer_.size()) {
    return {};
  }

  if (extends) {
    items_.back().device.size += range.size;
  } else {
    items_.push_back({range, offset});
  }
  used_ = offset + range.size;
  table_bytes_ = table_bytes;
  return buffer_.host() + offset;
}

absl::Status Parcel::Submit(Stream& stream, Direction direction) {
  if (!IsEvenlySpaced()) return SubmitPieces(stream, direction);

  const DeviceRange first = items_.front().device;
  const bool is_upload = direction == Direction::kToDevice;
  Layout layout = {.row_bytes = first.size};
  if (items_.size() > 1) {
    const auto pitch =
        static_cast<ptrdiff_t>(items_[1].device.begin - first.begin);
    const auto packed = static_cast<ptrdiff_t>(first.size);
    layout.dimensions.push_back({items_.size(), is_upload ? pitch : packed,
                                 is_upload ? packed : pitch});
  }
  return CopyOnStream(stream, Method::kBoxes,
                      is_upload
                      ? Ends::Of(first.begin, buffer_.host())
                                 : Ends::Of(buffer_.host(), first.begin),
                                            layout, limits_);
}

Staging::Buffer Parcel::TakeBuffer() {
  buffer_.ShrinkTo(used_);
  return std::move(buffer_);
}

bool Parcel::IsEvenlySpaced() const {
  if (items_.size() == 1) return true;
  const DeviceRange first = items_[0].device;
  const size_t pitch = items_[1].device.begin - first.begin;
  if (pitch < first.size || pitch > limits_.max_pitch) return false;
  for (size_t i = 1; i < items_.size(); ++i) {
    const DeviceRange expected = {first.begin + i * pitch, first.size};
    if (items_[i].device != expected || items_[i].offset != i * first.size) {
      return false;
    }
  }
  return true;
}

absl::Status Parcel::SubmitPieces(Stream& stream, Direction direction) {
  const size_t table = RoundUp(used_, alignof(Piece));
  used_ = table;
  for (const auto& [range, offset] : items_) {
    for (size_t done = 0; done < range.size; done += kLongestPiece) {
      Piece piece = {
          .to = range.begin + done,
          .from = buffer_.device() + offset + done,
                                 .bytes = std::min(kLongestPiece,
                                                   range.size - done)};
      if (direction == Direction::kToHost) std::swap(piece.to, piece.from);
      new ((buffer_.host() + used_).pointer()) Piece(piece);
      used_ += sizeof(Piece);
    }
  }
  return stream.CopyPieces(buffer_.device() + table,
                                          (used_ - table) / sizeof(Piece));
}

UploadBatch::UploadBatch(Staging::Buffer buffer, CopyLimits limits)
    : parcel_(std::move(buffer), limits) {}

bool UploadBatch::Add(DeviceAddress to, HostRange from) {
  const HostAddress place = FindPlace({to, from.size});
  if (!place) return false;
  std::memcpy(place.pointer(), from.begin.pointer(), from.size);
  return true;
}

HostAddress UploadBatch::FindPlace(DeviceRange range) {
  // Only the last item that starts before the end of `range` can contain it,
  // and if that one doesn't overlap it, none does.
  const auto after = item_at_.lower_bound(range.end());
  if (after != item_at_.begin()) {
    const Parcel::Item& item = parcel_.items()[std::prev(after)->second];
    if (item.device.Contains(range)) {
      return parcel_.PlaceOf(item) + (range.begin - item.device.begin);
    }
    if (item.device.Overlaps(range)) return {};
  }
  const size_t index = parcel_.items().size();
  const HostAddress place = parcel_.Add(range);
  if (parcel_.items().size() > index) {
    item_at_.emplace_hint(after, range.begin, index);
  }
  return place;
}

absl::Status UploadBatch::Flush(Submission& submission) {
  absl::Status status =
      parcel_.Submit(submission.stream(), Direction::kToDevice);
  submission.OnCompletion({}, [buffer = parcel_.TakeBuffer()] {});
  return status;
}

DownloadBatch::DownloadBatch(Staging::Buffer buffer, CopyLimits limits)
    : parcel_(std::move(buffer), limits) {}

bool DownloadBatch::Add(HostRange to, DeviceAddress from) {
  const HostAddress place = parcel_.Add({from, to.size});
  if (!place) return false;
  hull_ = deliveries_.empty() ? to : hull_.Hull(to);
  deliveries_.push_back({to, place});
  return true;
}

absl::Status DownloadBatch::Flush(Submission& submission) {
  absl::Status status = parcel_.Submit(submission.stream(), Direction::kToHost);
  submission.OnCompletion(
      hull_, [buffer = parcel_.TakeBuffer(),
              deliveries = std::move(deliveries_)] { Scatter(deliveries); });
  return status;
}

void DownloadBatch::Scatter(const std::vector<Delivery>& deliveries) {
  constexpr size_t kPrefetched = 16;  // Each tends to lie on another page.
  for (size_t i = 0; i < deliveries.size(); ++i) {
    if (i + kPrefetched < deliveries.size()) {
      __builtin_prefetch(deliveries[i + kPrefetched].to.begin.pointer(), 1, 2);
    }
    const auto& [to, from] = deliveries[i];
    std::memcpy(to.begin.pointer(), from.pointer(), to.size);
  }
}

}  // namespace libacc
