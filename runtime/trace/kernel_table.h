#ifndef RUNTIME_TRACE_KERNEL_TABLE_H_
#define RUNTIME_TRACE_KERNEL_TABLE_H_

#include <climits>
#include <mutex>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "runtime/base/call_site.h"
#include "runtime/trace/event.h"

namespace libacc {

// The profile's table of kernels: how long each ran on the GPU, and with how
// many gangs, workers and lanes. Thread-safe.
class KernelTable {
 public:
  // A launch that its device does not time is left out.
  void Add(const Event& launch);
  // Empty if there is no row; otherwise it starts with a line break.
  std::string Table();

 private:
  struct Sizes {
    void Add(int size);
    std::string Text() const;  // "128", or "4-128"

    int least = INT_MAX;
    int most = 0;
  };
  struct Row {
    CallSite site;
    std::string kernel;
    int64_t launches = 0;
    Sizes gangs;
    Sizes workers;
    Sizes lanes;
  };

  std::mutex mutex_;
  absl::flat_hash_map<SharedKernelTime, Row> rows_;
};

}  // namespace libacc

#endif  // RUNTIME_TRACE_KERNEL_TABLE_H_
