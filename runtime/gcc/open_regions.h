// What GCC's open `data` regions have named. It refers to that in later calls,
// without saying which entry it means.

#ifndef RUNTIME_GCC_OPEN_REGIONS_H_
#define RUNTIME_GCC_OPEN_REGIONS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "runtime/base/address.h"
#include "runtime/base/thread_local.h"
#include "runtime/gcc/map_entries.h"

namespace libacc::gcc {

// Those of one thread.
class OpenRegions {
 public:
  static OpenRegions& Get() { return current != nullptr ? *current : Create(); }

  void Push(const MapEntries& entries, bool is_host_data = false) {
    Region& region = regions_.emplace_back();
    region.first_address = address_count_;
    region.is_host_data = is_host_data;
    address_count_ += entries.count;
    if (address_count_ > addresses_.size())
      addresses_.resize(2 * address_count_);
    std::copy_n(entries.addresses, entries.count,
                addresses_.data() + region.first_address);
  }
  // These three also work if none is open.
  void Pop() {
    if (regions_.empty()) return;
    const Region& region = regions_.back();
    address_count_ = region.first_address;
    if (region.device_arrays + region.descriptors > 0) DropRanges();
    regions_.pop_back();
  }
  // GCC ends `host_data` with the same call as `data`.
  bool is_in_host_data() const {
    return !regions_.empty() && regions_.back().is_host_data;
  }
  // Those of the innermost region. See descriptor_copies.h.
  absl::Span<const HostRange> descriptors() const {
    if (descriptors_.empty()) return {};
    return absl::MakeSpan(descriptors_).last(regions_.back().descriptors);
  }
  void AddDescriptor(HostRange descriptor) {
    descriptors_.push_back(descriptor);
    ++regions_.back().descriptors;
  }

  // Of all their entries.
  absl::Span<void* const> addresses() const {
    return {addresses_.data(), address_count_};
  }

  // A Fortran array that the innermost region names in `deviceptr`. A compute
  // construct inside will name it like host data.
  void AddDeviceArray(HostRange array) {
    device_arrays_.push_back(array);
    ++regions_.back().device_arrays;
  }
  bool has_device_arrays() const { return !device_arrays_.empty(); }
  bool IsDeviceArray(HostAddress address) const {
    for (const HostRange array : device_arrays_) {
      if (array.Contains(address)) return true;
    }
    return false;
  }

 private:
  struct Region {
    size_t first_address = 0;
    uint32_t device_arrays = 0;
    uint32_t descriptors = 0;
    bool is_host_data = false;
  };

  static OpenRegions& Create();
  static void Destroy(void* regions);
  void DropRanges();

  static constinit inline LIBACC_HOT_THREAD_LOCAL OpenRegions* current =
      nullptr;

  std::vector<Region> regions_;
  std::vector<void*> addresses_;  // Longer than it need be.
  size_t address_count_ = 0;
  std::vector<HostRange> descriptors_;
  std::vector<HostRange> device_arrays_;
};

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_OPEN_REGIONS_H_
