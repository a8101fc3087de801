#ifndef RUNTIME_CHECK_RANGE_MAP_H_
#define RUNTIME_CHECK_RANGE_MAP_H_

#include <iterator>
#include <map>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "runtime/base/address.h"

namespace libacc {

// A note for each of some disjoint host ranges. Not thread-safe.
template <typename Note>
class RangeMap {
 public:
  struct Noted {
    HostRange range;
    Note note;
  };

  // Replaces the entries that it overlaps.
  void Set(HostRange range, Note note) {
    Erase(range);
    entries_.emplace(range.begin, Noted{range, std::move(note)});
  }

  void Erase(HostRange range) {
    const auto [first, end] = Find(range);
    entries_.erase(first, end);
  }

  // In address order. Each is valid until it is erased or replaced.
  absl::InlinedVector<Noted*, 2> Overlapping(HostRange range) {
    absl::InlinedVector<Noted*, 2> found;
    for (auto [it, end] = Find(range); it != end; ++it) {
      found.push_back(&it->second);
    }
    return found;
  }

 private:
  auto Find(HostRange range) {
    auto first = entries_.lower_bound(range.begin);
    if (first != entries_.begin() &&
        std::prev(first)->second.range.Overlaps(range)) {
      --first;
    }
    return std::pair(first, entries_.lower_bound(range.end()));
  }

  std::map<HostAddress, Noted> entries_;
};

}  // namespace libacc

#endif  // RUNTIME_CHECK_RANGE_MAP_H_
