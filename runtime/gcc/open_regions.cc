#include "runtime/gcc/open_regions.h"

#include <utility>

#include "runtime/base/thread_exit.h"

namespace libacc::gcc {

OpenRegions& OpenRegions::Create() {
  current = new OpenRegions;
  AtThreadExit<Destroy>(current);
  return *current;
}

void OpenRegions::Destroy(void* regions) {
  current = nullptr;
  delete static_cast<OpenRegions*>(regions);
}

OpenRegions::Region OpenRegions::Pop() {
  if (regions_.empty()) return {};
  Region region = std::move(regions_.back());
  regions_.pop_back();
  addresses_.resize(region.first_address);
  device_arrays_.resize(region.first_device_array);
  return region;
}

}  // namespace libacc::gcc
