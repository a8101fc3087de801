#include "runtime/queue/download_index.h"

#include <algorithm>

namespace libacc {

void DownloadIndex::Add(HostRange range, uint64_t sequence) {
  auto next = by_end_.upper_bound(range.begin);
  while (next != by_end_.end() && next->second.begin < range.end()) {
    range = range.Hull(HostRange::Between(next->second.begin, next->first));
    next = by_end_.erase(next);
  }
  by_end_.insert(next, {range.end(), Download{range.begin, sequence}});
}

uint64_t DownloadIndex::LastWriter(HostRange range) const {
  uint64_t last = 0;
  for (auto next = by_end_.upper_bound(range.begin);
       next != by_end_.end() && next->second.begin < range.end(); ++next) {
    last = std::max(last, next->second.sequence);
  }
  return last;
}

void DownloadIndex::ForgetThrough(uint64_t sequence) {
  absl::erase_if(by_end_, [sequence](const auto& entry) {
    return entry.second.sequence <= sequence;
  });
}

}  // namespace libacc
