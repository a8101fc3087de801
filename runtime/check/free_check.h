#ifndef RUNTIME_CHECK_FREE_CHECK_H_
#define RUNTIME_CHECK_FREE_CHECK_H_

#include <pthread.h>

#include <atomic>
#include <map>
#include <mutex>

#include "runtime/check/findings.h"
#include "runtime/check/range_map.h"
#include "runtime/trace/event.h"

namespace libacc {

// Finds host memory that is freed while it is mapped on any device.
//
// OnRelease runs inside every `free` of the process, libacc's own included, so
// under any lock. It therefore keeps its own copy of the mapped ranges, behind
// a mutex that is held around nothing else. Thread-safe.
class FreeCheck {
 public:
  explicit FreeCheck(Findings& findings) : findings_(findings) {}

  void OnEvent(const Event& event);
  void OnRelease(HostRange block, const char* function,
                 const void* return_address);

 private:
  class Lock;
  using Mapped = RangeMap<CallSite>;  // With where each was created.

  // The compiler has told of the end, and the mapping leaves next.
  void OnHostFreed(const Event& event);

  Findings& findings_;
  std::mutex mutex_;
  std::atomic<pthread_t> holder_ = {};
  std::map<DeviceId, Mapped> devices_;
};

}  // namespace libacc

#endif  // RUNTIME_CHECK_FREE_CHECK_H_
