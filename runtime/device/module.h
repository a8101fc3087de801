// Device code: as the compiler hands it over, and once it is loaded.

#ifndef RUNTIME_DEVICE_MODULE_H_
#define RUNTIME_DEVICE_MODULE_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "runtime/base/address.h"
#include "runtime/base/kernel_time.h"
#include "runtime/device/stream.h"

namespace libacc {

// 0 leaves a size to the runtime.
struct Geometry {
  int gangs = 0;
  int workers = 0;
  int vector_length = 0;

  bool operator==(const Geometry&) const = default;
};

// The host version of a kernel. It takes the address of the argument block.
using HostFunction = void (*)(void*);

// The offloaded code and `declare` globals of an executable or shared library.
struct Image {
  struct Function {
    HostFunction host = nullptr;
    std::string name;   // In the PTX.
    Geometry geometry;  // Sizes that the code was compiled for.
  };
  struct Variable {
    HostRange host;
    std::string name;  // In the PTX.
    // For `declare link` the device holds only a pointer to the variable.
    bool is_link = false;
  };

  std::vector<std::string_view> ptx;  // Empty if built for the host alone.
  std::vector<Function> functions;
  std::vector<Variable> variables;
};

// All that one launch passes to its kernel, as it would lie in device memory:
// `slot_count` pointers, which are the argument block, and then the
// temporaries, small variables that exist on the device for this launch alone.
struct Arguments {
  static constexpr size_t kAlignment = 16;
  static constexpr size_t AlignmentOf(size_t temporary_size) {
    return temporary_size > sizeof(uint64_t) ? kAlignment : sizeof(uint64_t);
  }

  struct Temporary {
    uint32_t offset = 0;  // In `bytes`.
    uint32_t size = 0;
    HostAddress result;  // Where its last value belongs; null if nowhere.
    bool is_read_only = false;  // The compiler has said so.
  };

  absl::Span<const std::byte> bytes;
  size_t slot_count = 0;
  absl::Span<const Temporary> temporaries;
  // Offsets of the 8-byte words, slots or parts of temporaries, that point at a
  // temporary. Each holds an offset into `bytes`, to which the device address
  // of `bytes` must be added.
  absl::Span<const uint32_t> relocations;
  // For each of those, the offset of the temporary that it leads to. The word
  // itself doesn't tell, since a biased pointer lies outside its array.
  absl::Span<const uint32_t> targets;
};

// Makes a copy of the arguments' bytes right for the address `block`.
inline void Relocate(const Arguments& arguments, DeviceAddress block,
                     absl::Span<std::byte> bytes) {
  for (const uint32_t offset : arguments.relocations) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    word += block.value();
    std::memcpy(&bytes[offset], &word, sizeof word);
  }
}

class Kernel {
 public:
  enum class Completion { kQueued, kAwaited };

  virtual ~Kernel() = default;

  // Fills in the sizes that are open, from the kernel's code and the values of
  // its arguments alone. kInvalidArgument for sizes that the device can't run.
  virtual absl::StatusOr<Geometry> ChooseGeometry(
      Geometry requested, const Arguments& arguments) = 0;

  // False only if the kernel surely never writes through this slot to what it
  // points at. Another slot, or a pointer in a temporary, may lead there too.
  virtual bool MayWriteThrough(size_t slot) const = 0;

  // Whether its code may store a device address, which the program could hand
  // to a library. With no code to read, AddressWatch finds such addresses
  // instead.
  virtual bool MayStoreAddress() const { return false; }

  // What to pass for a pointer to absent data that the kernel may follow. A
  // device that could reach host memory by mistake makes it fault instead.
  virtual DeviceAddress PassAbsent(HostAddress pointer) const {
    return DeviceAddress(pointer.value());
  }

  // Null unless the back end times the launches, for LIBACC_PROFILE.
  virtual const SharedKernelTime* time() const { return nullptr; }

  // The general way: the caller has put the relocated arguments at `block`.
  virtual absl::Status Launch(Stream& stream, Geometry geometry,
                              const Arguments& arguments,
                              DeviceAddress block) = 0;

  // The fast way: the arguments travel with the launch. kAwaited returns once
  // the kernel's writes are visible to all, with the results stored; kQueued
  // requires that there are no results.
  virtual bool CanLaunchDirectly(const Arguments& arguments,
                                 Completion completion) const = 0;
  virtual absl::Status LaunchDirectly(Stream& stream, Geometry geometry,
                                      const Arguments& arguments,
                                      Completion completion) = 0;
};

// An image on one device. No work may still use it when it is destroyed.
class Module {
 public:
  virtual ~Module() = default;

  // Indexed as in the image.
  virtual absl::StatusOr<Kernel*> GetKernel(size_t index) = 0;
  virtual absl::StatusOr<DeviceAddress> GetVariable(size_t index) = 0;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_MODULE_H_
