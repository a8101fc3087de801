// A kernel may hand a device address to the host, as data like any other. The
// program can then reach that memory behind libacc's back, so nothing may be
// deferred any more. A GPU's kernel shows in its code whether it might do that.
// On the emulated device, the bytes that come back are searched instead.

#ifndef RUNTIME_COPY_ADDRESS_WATCH_H_
#define RUNTIME_COPY_ADDRESS_WATCH_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "runtime/base/address.h"

namespace libacc {

// Thread-safe.
class AddressWatch {
 public:
  // Turns the search on, before all else. `is_private` may take no lock.
  void SetTest(std::function<bool(DeviceAddress)> is_private) {
    is_private_ = std::move(is_private);
  }
  // The range may hold private data from now on. One thread calls it at a time.
  void Cover(DeviceRange range);

  // Returns whether the bytes are the first to show a private address.
  bool Search(HostRange arrived);
  // Returns true only the first time.
  bool AssumeFound() { return !has_found() && !has_found_.exchange(true); }
  bool is_searching() const { return is_private_ && !has_found(); }
  // If so, no device memory is private any more.
  bool has_found() const { return has_found_.load(std::memory_order_relaxed); }

 private:
  bool HoldsPrivateAddress(HostRange bytes) const;

  std::function<bool(DeviceAddress)> is_private_;
  std::atomic<uintptr_t> lowest_ = UINTPTR_MAX;
  std::atomic<uintptr_t> highest_ = 0;
  std::atomic<bool> has_found_ = false;
};

}  // namespace libacc

#endif  // RUNTIME_COPY_ADDRESS_WATCH_H_
