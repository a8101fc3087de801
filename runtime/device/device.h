// What a back end provides: memory, streams and kernels. It holds no policy.
// contract_test.cc runs the promises made here against each back end.
//
// Every method may be called from any thread.

#ifndef RUNTIME_DEVICE_DEVICE_H_
#define RUNTIME_DEVICE_DEVICE_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "runtime/base/address.h"
#include "runtime/base/device_type.h"
#include "runtime/device/module.h"
#include "runtime/device/stream.h"

namespace libacc {

// Page-locked host memory, which the device can reach at `device`.
struct PinnedMemory {
  std::byte* host = nullptr;
  DeviceAddress device;
  size_t size = 0;
};

struct MemoryInfo {
  size_t free = 0;
  size_t total = 0;
};

// Streams, markers and modules must be destroyed before their device.
class Device {
 public:
  static constexpr size_t kAlignment = 256;

  virtual ~Device() = default;

  // Whether a device address is the host address, as on the host device.
  virtual bool shares_memory() const = 0;
  virtual CopyLimits copy_limits() const = 0;

  // Makes this the device that the program's own CUDA calls on this thread use.
  virtual absl::Status MakeCurrent() = 0;
  // For acc_get_current_cuda_device and _context; null if not CUDA.
  virtual void* native_device() = 0;
  virtual void* native_context() = 0;

  // Aligned to kAlignment. kResourceExhausted when there is no room.
  virtual absl::StatusOr<DeviceAddress> Allocate(size_t bytes) = 0;
  // No work may still use the memory.
  virtual absl::Status Free(DeviceAddress address) = 0;
  virtual absl::StatusOr<MemoryInfo> GetMemoryInfo() = 0;
  // A device that fills new memory with a pattern can do so again, at once, for
  // memory that is recycled. No work may still use `block`.
  virtual bool poisons_memory() const { return false; }
  virtual void Poison(DeviceRange /*block*/) {}

  virtual absl::StatusOr<PinnedMemory> AllocatePinned(size_t bytes) = 0;
  virtual absl::Status FreePinned(PinnedMemory memory) = 0;
  // False for ordinary host memory, unless kernels can use that.
  virtual bool CanReach(DeviceAddress /*address*/) { return true; }
  // Whether the program has page-locked all of `range` itself.
  virtual bool IsPinned(HostRange range) = 0;

  // CUDA's legacy default stream: its work runs after all earlier work, and
  // before all later work, on the streams that CreateStream returns.
  virtual Stream& default_stream() = 0;
  virtual absl::StatusOr<std::unique_ptr<Stream>> CreateStream() = 0;
  // Wraps a stream that the program owns. It need not be ordered with the
  // default stream. kUnimplemented if the back end has no native streams.
  virtual absl::StatusOr<std::unique_ptr<Stream>> AdoptStream(void* native) = 0;
  virtual absl::StatusOr<std::unique_ptr<Marker>> CreateMarker() = 0;

  // Puts a copy to `peer`, another device of the same platform, on one of this
  // device's streams. The peer must last until the copy is complete.
  virtual absl::Status CopyToPeer(Stream& stream, Device& peer,
                                  DeviceAddress to, DeviceRange from);

  // `image` outlives the module.
  virtual absl::StatusOr<std::unique_ptr<Module>> Load(const Image& image) = 0;
};

struct DeviceProperties {
  std::string name;
  std::string vendor;
  std::string driver;
  size_t memory = 0;
};

// The devices of one type. Creating a platform touches no hardware.
class Platform {
 public:
  virtual ~Platform() = default;

  // At least 1, or kUnavailable with the reason and what to do about it.
  virtual absl::StatusOr<int> CountDevices() = 0;
  virtual absl::StatusOr<DeviceProperties> GetProperties(int number) = 0;
  virtual absl::StatusOr<std::unique_ptr<Device>> Open(int number) = 0;

  // kUnavailable unless `number` names one of the devices.
  absl::Status CheckNumber(DeviceType type, int number);
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_DEVICE_H_
