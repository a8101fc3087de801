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

void OpenRegions::DropRanges() {
  device_arrays_.resize(device_arrays_.size() - regions_.back().device_arrays);
  descriptors_.resize(descriptors_.size() - regions_.back().descriptors);
}

}  // namespace libacc::gcc
