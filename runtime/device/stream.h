#ifndef RUNTIME_DEVICE_STREAM_H_
#define RUNTIME_DEVICE_STREAM_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "absl/status/statusor.h"
#include "runtime/base/address.h"

namespace libacc {

// A point in a stream: a CUDA event. May be recorded again.
class Marker {
 public:
  virtual ~Marker() = default;

  // Polling makes progress.
  virtual absl::StatusOr<bool> Passed() = 0;
  virtual absl::Status Synchronize() = 0;
};

// What the device's copy engine accepts in a BoxCopy.
struct CopyLimits {
  size_t max_pitch = 0;
};

// `planes` x `rows` rows of `row_bytes`: a 2D or 3D copy by the copy engine.
// Between two device addresses, a device may refuse pitches that are not
// multiples of 512 with kInvalidArgument.
struct BoxCopy {
  struct Side {
    uintptr_t first_byte = 0;   // Host or device, as the direction says.
    size_t pitch = 0;           // Bytes; from row_bytes to max_pitch.
    size_t rows_per_plane = 0;  // At least `rows`; unused for one plane.
  };

  Direction direction = Direction::kToDevice;
  Side to;
  Side from;
  size_t row_bytes = 0;
  size_t rows = 1;
  size_t planes = 1;
};

// A copy of any strides by a kernel. Both sides are device addresses, which
// may be those of pinned memory. The destination's rows don't overlap.
struct KernelCopy {
  static constexpr int kMaxRank = 15;
  struct Dimension {
    size_t count = 0;
    ptrdiff_t to_stride = 0;
    ptrdiff_t from_stride = 0;
  };

  DeviceAddress to;
  DeviceAddress from;
  size_t row_bytes = 0;
  int rank = 0;
  std::array<Dimension, kMaxRank> dimensions;  // Fastest first.
};

// One of many unrelated copies that a kernel makes at once, in no order.
struct Piece {
  DeviceAddress to;
  DeviceAddress from;
  uint64_t bytes = 0;
};

// Work that runs in order, at some time after it is submitted.
//
// Pinned host memory is read and written when the work runs. With ordinary
// host memory a copy may block, or touch that memory at any time until it is
// complete.
class Stream {
 public:
  virtual ~Stream() = default;

  virtual absl::Status Upload(DeviceAddress to, HostAddress from,
                              size_t bytes) = 0;
  virtual absl::Status Download(HostAddress to, DeviceAddress from,
                                size_t bytes) = 0;
  virtual absl::Status CopyWithin(DeviceAddress to, DeviceAddress from,
                                  size_t bytes) = 0;
  virtual absl::Status CopyBox(const BoxCopy& copy) = 0;
  virtual absl::Status CopyByKernel(const KernelCopy& copy) = 0;
  // `pieces` is the device address of an array of `count` Piece.
  virtual absl::Status CopyPieces(DeviceAddress pieces, size_t count) = 0;

  virtual absl::Status Record(Marker& marker) = 0;
  // Later work waits for the marker as it is recorded now.
  virtual absl::Status WaitFor(Marker& marker) = 0;

  // Polling makes progress.
  virtual absl::StatusOr<bool> IsIdle() = 0;
  virtual absl::Status Synchronize() = 0;

  // The CUstream; null if not CUDA.
  virtual void* native() = 0;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_STREAM_H_
