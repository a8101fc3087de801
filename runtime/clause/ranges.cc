#include "runtime/clause/ranges.h"

#include <algorithm>

namespace libacc {
namespace {

// How often the first `period` ranges occur in a row, evenly spaced.
size_t CountRepeats(absl::Span<const HostRange> ranges, size_t period) {
  if (ranges.size() <= period) return 1;
  const size_t stride = ranges[period].begin - ranges[0].begin;
  size_t next = period;
  while (next < ranges.size() &&
         ranges[next] == HostRange{ranges[next - period].begin + stride,
                                   ranges[next - period].size}) {
    ++next;
  }
  return next / period;
}

}  // namespace

Ranges Normalize(Ranges ranges) {
  if (ranges.size() < 2) return ranges;
  std::ranges::sort(ranges, {}, &HostRange::begin);
  size_t last = 0;
  for (size_t next = 1; next < ranges.size(); ++next) {
    if (ranges[last].Overlaps(ranges[next])) {
      ranges[last] = ranges[last].Hull(ranges[next]);
    } else {
      ranges[++last] = ranges[next];
    }
  }
  ranges.resize(last + 1);
  return ranges;
}

Ranges Subtract(absl::Span<const HostRange> ranges,
                absl::Span<const HostRange> holes) {
  Ranges rest;
  const auto* hole = holes.begin();
  for (const HostRange range : ranges) {
    HostAddress next = range.begin;
    for (; hole != holes.end() && hole->begin < range.end(); ++hole) {
      if (next < hole->begin) {
        rest.push_back(HostRange::Between(next, hole->begin));
      }
      next = std::max(next, hole->end());
      if (hole->end() > range.end()) break;  // It may cut the next range too.
    }
    if (next < range.end()) {
      rest.push_back(HostRange::Between(next, range.end()));
    }
  }
  return rest;
}

Ranges Intersect(absl::Span<const HostRange> ranges, HostRange window) {
  Ranges inside;
  for (const auto* it =
           std::ranges::upper_bound(ranges, window.begin, {}, &HostRange::end);
       it != ranges.end() && it->begin < window.end(); ++it) {
    inside.push_back(it->Intersection(window));
  }
  return inside;
}

absl::InlinedVector<RangeSeries, 4> FindSeries(
    absl::Span<const HostRange> ranges) {
  constexpr size_t kMaxPeriod = 16;
  // Shorter series are better left to be batched with their neighbours.
  constexpr size_t kMinRepeats = 32;

  absl::InlinedVector<RangeSeries, 4> series;
  while (!ranges.empty()) {
    size_t period = 1;
    size_t repeats = CountRepeats(ranges, period);
    while (repeats < kMinRepeats && period < kMaxPeriod &&
           period * kMinRepeats < ranges.size()) {
      repeats = CountRepeats(ranges, ++period);
    }
    if (repeats < kMinRepeats) {
      series.push_back({ranges.front()});
      ranges.remove_prefix(1);
      continue;
    }
    const size_t stride = ranges[period].begin - ranges[0].begin;
    for (const HostRange first : ranges.first(period)) {
      series.push_back({first, repeats, stride});
    }
    ranges.remove_prefix(period * repeats);
  }
  return series;
}

}  // namespace libacc
