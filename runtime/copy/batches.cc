#include "runtime/copy/batches.h"

#include <cstring>
#include <iterator>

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

bool UploadBatch::Cover(DeviceRange range) {
  constexpr size_t kWidestGap = 4096;
  constexpr size_t kMostHulls = 8;
  bool overlaps = false;
  DeviceRange* grown = nullptr;
  for (DeviceRange& hull : hulls_) {
    overlaps |= hull.Overlaps(range);
    if (range.begin - hull.begin <= hull.size + kWidestGap) grown = &hull;
  }
  if (grown == nullptr) {
    grown = hulls_.size() < kMostHulls ? &hulls_.emplace_back(range)
                                       : &hulls_.back();
  }
  *grown = grown->Hull(range);
  return overlaps;
}

const UploadBatch::Upload* UploadBatch::FindOverlapping(DeviceRange range) {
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

absl::Status DownloadBatch::Flush(Submission& submission) {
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
