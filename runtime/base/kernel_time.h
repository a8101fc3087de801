#ifndef RUNTIME_BASE_KERNEL_TIME_H_
#define RUNTIME_BASE_KERNEL_TIME_H_

#include <atomic>
#include <cstdint>
#include <memory>

namespace libacc {

// How long one kernel has run on its device. The back end adds each launch some
// time after it has ended, and the profile reads the sums at exit. They may be
// estimates from a sample, and lack the last few launches.
struct KernelTime {
  std::atomic<int64_t> nanoseconds = 0;
  std::atomic<int64_t> launches = 0;
};
using SharedKernelTime = std::shared_ptr<KernelTime>;

}  // namespace libacc

#endif  // RUNTIME_BASE_KERNEL_TIME_H_
