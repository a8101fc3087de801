// A halo that is fetched row by row makes thousands of calls, which differ only
// in the address. So an open batch may offer one thread the rows that would
// come next, and the thread then adds each with no lock.

#ifndef RUNTIME_COPY_ROW_OFFER_H_
#define RUNTIME_COPY_ROW_OFFER_H_

#include <atomic>
#include <cstddef>

#include "runtime/base/address.h"

namespace libacc {

// Rows of one mapping that are `pitch` bytes apart on both sides.
struct NextRows {
  HostRange first;
  DeviceAddress device;
  size_t pitch = 0;
  size_t count = 0;
};

// Thread-safe.
class RowOffer {
 public:
  explicit RowOffer(size_t count)
      : count_(count), left_(static_cast<ptrdiff_t>(count)) {}

  // Returns whether the next row is now a part of the batch.
  bool Take() { return left_.fetch_sub(1) > 0; }
  // The batch does this once, before it changes. Returns how many were taken.
  size_t Close() {
    const ptrdiff_t left = left_.exchange(0);
    return left > 0 ? count_ - left : count_;
  }

 private:
  const size_t count_;
  std::atomic<ptrdiff_t> left_;
};

}  // namespace libacc

#endif  // RUNTIME_COPY_ROW_OFFER_H_
