// Pinned host memory that copies pass through.

#ifndef RUNTIME_MEMORY_STAGING_H_
#define RUNTIME_MEMORY_STAGING_H_

#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/status/statusor.h"
#include "runtime/base/address.h"
#include "runtime/device/device.h"
#include "runtime/queue/queues.h"

namespace libacc {

// Lends out parts of a few pinned slabs. Pinning is slow, so it starts with
// none and doubles what it holds as needed, up to a limit. Unpinning would wait
// for the whole device, so slabs stay until the end. Thread-safe.
class Staging {
 public:
  // Goes back when destroyed, so it must outlive the work that uses it: hand it
  // to that work's completion.
  class Buffer {
   public:
    Buffer() = default;
    Buffer(Buffer&& other) noexcept { *this = std::move(other); }
    Buffer& operator=(Buffer&& other) noexcept;
    ~Buffer() { ShrinkTo(0); }

    explicit operator bool() const { return memory_.size != 0; }
    HostAddress host() const { return HostAddress(memory_.host); }
    DeviceAddress device() const { return memory_.device; }
    size_t size() const { return memory_.size; }

    // Gives back what lies beyond `bytes`.
    void ShrinkTo(size_t bytes);

   private:
    friend class Staging;

    Staging* owner_ = nullptr;
    size_t slab_ = 0;
    PinnedMemory memory_;
  };

  Staging(Device& device, Queues& queues, size_t limit);
  // Abandons the queues' work, which may hold buffers. No others may be left.
  ~Staging();

  // At least `bytes`, aligned to Device::kAlignment; or an empty buffer if the
  // limit is reached or the device refuses. Never waits for queued work.
  absl::StatusOr<Buffer> Lease(size_t bytes);

  size_t limit() const { return limit_; }
  size_t held();

 private:
  struct Slab {
    PinnedMemory memory;
    absl::btree_map<size_t, size_t> gaps;  // Offset to size; none adjacent.
  };

  Buffer TakeFirstFit(size_t bytes);
  void Grow(size_t bytes);
  void GiveBack(size_t slab, const std::byte* begin, size_t bytes);

  Device& device_;
  Queues& queues_;
  const size_t limit_;

  std::mutex mutex_;  // Never held during a call to the device or the queues.
  std::vector<Slab> slabs_;
  size_t held_ = 0;  // Includes slabs that are being pinned.
  bool refused_ = false;
};

}  // namespace libacc

#endif  // RUNTIME_MEMORY_STAGING_H_
