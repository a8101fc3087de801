// Sets of host bytes, as lists of ranges.

#ifndef RUNTIME_CLAUSE_RANGES_H_
#define RUNTIME_CLAUSE_RANGES_H_

#include <cstddef>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "runtime/base/address.h"

namespace libacc {

using Ranges = absl::InlinedVector<HostRange, 4>;

// The same bytes as sorted, disjoint ranges. Ranges that merely touch stay
// apart, since they may belong to different mappings.
Ranges Normalize(Ranges ranges);

// The lists that these take and return are sorted and disjoint.
Ranges Subtract(absl::Span<const HostRange> ranges,
                absl::Span<const HostRange> holes);
Ranges Intersect(absl::Span<const HostRange> ranges, HostRange window);

// `count` ranges of one size, `stride` bytes apart.
struct RangeSeries {
  HostRange first;
  size_t count = 1;
  size_t stride = 0;

  bool operator==(const RangeSeries&) const = default;
};

// The same bytes in fewer entries, where they repeat as in an array of structs.
absl::InlinedVector<RangeSeries, 4> FindSeries(
    absl::Span<const HostRange> ranges);

}  // namespace libacc

#endif  // RUNTIME_CLAUSE_RANGES_H_
