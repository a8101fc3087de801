// What GCC's open `data` regions have named. It refers to that in later calls,
// without saying which entry it means.

#ifndef RUNTIME_GCC_OPEN_REGIONS_H_
#define RUNTIME_GCC_OPEN_REGIONS_H_

#include <cstddef>
#include <vector>

#include "absl/types/span.h"
#include "runtime/base/address.h"
#include "runtime/base/thread_local.h"
#include "runtime/gcc/map_entries.h"

namespace libacc::gcc {

// Those of one thread.
class OpenRegions {
 public:
  struct Region {
    size_t first_address = 0;
    size_t first_device_array = 0;
    bool is_host_data = false;  // GCC ends that with the same call.
    std::vector<HostRange> descriptors = {};  // See descriptor_copies.h.
  };

  static OpenRegions& Get() { return current != nullptr ? *current : Create(); }

  Region& Push(const MapEntries& entries) {
    regions_.push_back({addresses_.size(), device_arrays_.size()});
    addresses_.insert(addresses_.end(), entries.addresses,
                      entries.addresses + entries.count);
    return regions_.back();
  }
  // A blank region if none is open.
  Region Pop();

  // Of all their entries.
  absl::Span<void* const> addresses() const { return addresses_; }

  // A Fortran array that the innermost region names in `deviceptr`. A compute
  // construct inside will name it like host data.
  void AddDeviceArray(HostRange array) { device_arrays_.push_back(array); }
  bool has_device_arrays() const { return !device_arrays_.empty(); }
  bool IsDeviceArray(HostAddress address) const {
    for (const HostRange array : device_arrays_) {
      if (array.Contains(address)) return true;
    }
    return false;
  }

 private:
  static OpenRegions& Create();
  static void Destroy(void* regions);

  static constinit inline LIBACC_HOT_THREAD_LOCAL OpenRegions* current =
      nullptr;

  std::vector<Region> regions_;
  std::vector<void*> addresses_;
  std::vector<HostRange> device_arrays_;
};

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_OPEN_REGIONS_H_
