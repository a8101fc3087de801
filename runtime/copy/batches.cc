#include "runtime/copy/batches.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <utility>

#include "runtime/shape/host_copy.h"

namespace libacc {
namespace {

void Scatter(const std::vector<Strip<HostSpace>>& deliveries) {
  constexpr size_t kPrefetched = 16;  // Each tends to lie on another page.
  for (size_t i = 0; i < deliveries.size(); ++i) {
    if (i + kPrefetched < deliveries.size()) {
      __builtin_prefetch(deliveries[i + kPrefetched].first.pointer(), 1, 2);
    }
    const Strip<HostSpace>& strip = deliveries[i];
    if (strip.count > kPrefetched) {
      CopyOnHost(strip.first, strip.place, strip.PackedOn(Side::kFrom));
      continue;
    }
    for (size_t row = 0; row < strip.count; ++row) {
      std::memcpy((strip.first + row * strip.pitch).pointer(),
                  (strip.place + row * strip.bytes).pointer(), strip.bytes);
    }
  }
}

}  // namespace

bool UploadBatch::Add(DeviceAddress to, HostRange from) {
  const DeviceRange range = {to, from.size};
  HostAddress place;
  if (const Upload* earlier = Cover(range) ? FindOverlapping(range) : nullptr) {
    if (!DeviceRange{earlier->begin, earlier->place.size}.Contains(range))
      return false;
    place = earlier->place.begin + (to - earlier->begin);
  } else {
    place = ranges_.Add(to, from.size);
    if (!place) return false;
    unsorted_.emplace_back() = {to, {place, from.size}};
  }
  std::memcpy(place.pointer(), from.begin.pointer(), from.size);
  return true;
}

// The gap is for the pointers of one struct, which come in any order.
inline void UploadBatch::Cluster::Add(DeviceRange range) {
  if (range.begin >= hull.end()) {
    gap = DeviceRange::Between(hull.end(), range.begin);
  } else if (range.end() <= hull.begin) {
    gap = DeviceRange::Between(range.end(), hull.begin);
  } else if (gap.Contains(range)) {
    const DeviceRange below = DeviceRange::Between(gap.begin, range.begin);
    const DeviceRange above = DeviceRange::Between(range.end(), gap.end());
    gap = below.size >= above.size ? below : above;
  } else {
    gap = {};
  }
  hull = hull.Hull(range);
}

bool UploadBatch::Cover(DeviceRange range) {
  constexpr size_t kNear = 4096;
  constexpr size_t kMostClusters = 8;
  bool overlaps = false;
  Cluster* nearby = nullptr;
  for (Cluster& cluster : clusters_) {
    const DeviceRange hull = cluster.hull;
    if (range.begin > hull.end() + kNear || range.end() + kNear < hull.begin)
      continue;
    overlaps |= hull.Overlaps(range) && !cluster.gap.Contains(range);
    nearby = &cluster;
  }
  if (nearby == nullptr && clusters_.size() < kMostClusters) {
    clusters_.push_back({range});
  } else {
    (nearby != nullptr ? *nearby : clusters_.back()).Add(range);
  }
  return overlaps;
}

const UploadBatch::Upload* UploadBatch::FindOverlapping(DeviceRange range) {
  // Sorting costs as much as many searches from end to end.
  constexpr int kSearchesBeforeSorting = 16;
  if (++searches_ <= kSearchesBeforeSorting) {
    const auto found =
        std::ranges::find_if(unsorted_, [&](const Upload& upload) {
          return range.Overlaps({upload.begin, upload.place.size});
        });
    return found != unsorted_.end() ? &*found : nullptr;
  }
  for (const Upload& upload : unsorted_)
    sorted_.insert(sorted_.end(), {upload.begin, upload});
  unsorted_.clear();
  // If the last that starts before the end of the range misses it, all do.
  const auto after = sorted_.lower_bound(range.end());
  if (after == sorted_.begin()) return nullptr;
  const Upload& last = std::prev(after)->second;
  return last.begin + last.place.size > range.begin ? &last : nullptr;
}

absl::Status UploadBatch::Flush(Submission& submission) {
  absl::Status status =
      ranges_.Submit(submission.stream(), Direction::kToDevice);
  submission.OnCompletion({}, [buffer = ranges_.TakeBuffer()] {});
  return status;
}

bool DownloadBatch::AddAnywhere(DeviceAddress from, HostRange to) {
  const HostRange hull = deliveries_.empty() ? to : hull_.Hull(to);
  const HostAddress place = ranges_.Add(from, to.size);
  if (!place) return false;
  hull_ = hull;
  if (deliveries_.empty() ||
      !deliveries_.back().Extend(to.begin, to.size, place)) {
    deliveries_.emplace_back(to.begin, to.size, place);
  }
  return true;
}

std::shared_ptr<RowOffer> DownloadBatch::Offer(const NextRows& rows) {
  CloseOffer();
  const Strip<HostSpace>& last = deliveries_.back();
  if (!last.IsNextRow(rows.first.begin, rows.first.size) ||
      last.pitch != rows.pitch)
    return nullptr;
  const size_t count =
      std::min(rows.count,
               ranges_.RoomForRows(rows.device, rows.first.size, rows.pitch));
  if (count == 0) return nullptr;
  offered_ = {rows.first.begin, (count - 1) * rows.pitch + rows.first.size};
  offer_ = std::make_shared<RowOffer>(count);
  return offer_;
}

void DownloadBatch::CloseOffer() {
  if (offer_ == nullptr) return;
  const size_t taken = std::exchange(offer_, nullptr)->Close();
  ranges_.AddRows(taken);
  Strip<HostSpace>& last = deliveries_.back();
  last.count += taken;
  hull_ = hull_.Hull({last.first + (last.count - 1) * last.pitch, last.bytes});
  offered_ = {};
}

absl::Status DownloadBatch::Flush(Submission& submission) {
  CloseOffer();
  absl::Status status = ranges_.Submit(submission.stream(), Direction::kToHost);
  submission.OnCompletion(
      hull_, [buffer = ranges_.TakeBuffer(),
              deliveries = std::move(deliveries_), watch = watch_] {
        Scatter(deliveries);
        for (const Strip<HostSpace>& strip : deliveries) {
          watch->Search({strip.place, strip.count * strip.bytes});
        }
      });
  return status;
}

}  // namespace libacc
