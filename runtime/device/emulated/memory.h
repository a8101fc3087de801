#ifndef RUNTIME_DEVICE_EMULATED_MEMORY_H_
#define RUNTIME_DEVICE_EMULATED_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/base/address.h"
#include "runtime/device/device.h"

namespace libacc {

// Fills `block` with kPoison; of a large block only the ends, so that
// the rest costs nothing until it is used.
void FillWithPoison(DeviceRange block);

// Everything that an emulated device can address.
//
// An allocation is a mapping of its own between guard pages, and its device
// address is a real pointer, so the host version of a kernel can use it.
//
// That host version reaches a `declare` variable by its symbol, so the
// variable's device address is its host address. Its device value lives in a
// shadow, which copies touch in its place and which changes places with the
// host's value while a kernel runs.
class EmulatedMemory {
 public:
  enum class Kind { kDevice, kPinned };

  explicit EmulatedMemory(size_t capacity) : capacity_(capacity) {}
  ~EmulatedMemory();

  absl::StatusOr<DeviceAddress> Allocate(Kind kind, size_t bytes);
  absl::Status Free(Kind kind, DeviceAddress address);
  MemoryInfo info();
  bool IsPinned(HostRange range);

  // The shadow starts with the host's present value. Calls nest.
  void AddVariable(HostRange variable);
  void RemoveVariable(HostRange variable);

  // What to add to a device address in `range` to get a pointer to its byte.
  // kInvalidArgument unless one allocation or variable holds all of the range.
  absl::StatusOr<uintptr_t> Displacement(DeviceRange range);

  // Between these calls, which one thread at a time makes, each variable holds
  // its device value. They are no scope, since a kernel may call exit().
  void BeginKernel();
  void EndKernel();

 private:
  struct Allocation {
    Kind kind;
    size_t size;
    HostRange mapping;  // With the guard pages.
  };
  struct Variable {
    size_t size = 0;
    std::vector<std::byte> shadow;
    int modules = 0;
  };

  void SwapValues();

  const size_t capacity_;
  bool is_swapped_ = false;
  std::mutex mutex_;  // Guards the rest; not held while a kernel runs.
  size_t used_ = 0;
  std::map<DeviceAddress, Allocation> allocations_;
  std::map<DeviceAddress, Variable> variables_;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_EMULATED_MEMORY_H_
