#ifndef RUNTIME_QUEUE_DOWNLOAD_INDEX_H_
#define RUNTIME_QUEUE_DOWNLOAD_INDEX_H_

#include <cstddef>
#include <cstdint>

#include "absl/container/btree_map.h"
#include "runtime/base/address.h"

namespace libacc {

// Which host bytes the work of one queue writes, and by which sequence number.
// Ranges that overlap merge and keep the later number, so an answer may be too
// late but never too early.
class DownloadIndex {
 public:
  // Numbers never fall from call to call.
  void Add(HostRange range, uint64_t sequence);
  // 0 if nothing writes into `range`.
  uint64_t LastWriter(HostRange range) const;
  void ForgetThrough(uint64_t sequence);

  size_t size() const { return by_end_.size(); }

 private:
  struct Download {
    HostAddress begin;
    uint64_t sequence;
  };

  absl::btree_map<HostAddress, Download> by_end_;  // Disjoint.
};

}  // namespace libacc

#endif  // RUNTIME_QUEUE_DOWNLOAD_INDEX_H_
