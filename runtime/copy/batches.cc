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
  const HostAddress place = FindPlace({to, from.size});
  if (!place) return false;
  std::memcpy(place.pointer(), from.begin.pointer(), from.size);
  return true;
}

HostAddress UploadBatch::FindPlace(DeviceRange range) {
  // Only the last upload that starts before the end of `range` can contain it,
  // and if that one doesn't overlap it, none does.
  const bool is_last = places_.empty() || places_.rbegin()->first < range.end();
  const auto after = is_last ? places_.end() : places_.lower_bound(range.end());
  if (after != places_.begin()) {
    const auto& [begin, place] = *std::prev(after);
    const DeviceRange earlier = {begin, place.size};
    if (earlier.Contains(range)) return place.begin + (range.begin - begin);
    if (earlier.Overlaps(range)) return {};
  }
  const HostAddress place = ranges_.Add(range.begin, range.size);
  if (place) places_.insert(after, {range.begin, {place, range.size}});
  return place;
}

absl::Status UploadBatch::Flush(Submission& submission) {
  absl::Status status =
      ranges_.Submit(submission.stream(), Direction::kToDevice);
  submission.OnCompletion({}, [buffer = ranges_.TakeBuffer()] {});
  return status;
}

bool DownloadBatch::Add(DeviceAddress from, HostRange to) {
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
