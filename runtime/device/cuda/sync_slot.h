// What a launch needs while the host waits for it: a scratch block for the
// temporaries that the kernel writes, and a mailbox for its report.

#ifndef RUNTIME_DEVICE_CUDA_SYNC_SLOT_H_
#define RUNTIME_DEVICE_CUDA_SYNC_SLOT_H_

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "runtime/device/cuda/context.h"
#include "runtime/ptx/packet.h"

namespace libacc {

// One thread holds a slot from before its launch until the kernel is over.
// So nothing here depends on the stream, or on what else is queued.
class SyncSlot {
 public:
  using Results = std::array<uint64_t, ptx::Mailbox::kMaxResultWords>;

  DeviceAddress scratch() const { return scratch_; }

  // Empties the mailbox and completes `header`. If the scratch block holds
  // `first_values` already, as after a reduction from the same start, the
  // kernel is not asked to fill it.
  void Prepare(absl::Span<const uint64_t> first_values, size_t blocks,
               ptx::PacketHeader& header);

  // Whether the report has come, waiting up to `patience`.
  bool AwaitReport(std::chrono::nanoseconds patience) const;
  // Requires the report.
  Results Collect(absl::Span<const uint64_t> first_values);

 private:
  friend class SyncSlots;

  bool HasReport() const;

  std::mutex mutex_;
  DeviceAddress scratch_;
  ptx::Mailbox* mailbox_ = nullptr;
  DeviceAddress mailbox_on_device_;
  size_t result_words_ = 0;
  size_t reports_ = 0;
  // The first words of the scratch block, as far as they are known.
  absl::InlinedVector<uint64_t, ptx::Mailbox::kMaxResultWords> held_;
};

// Those of one module.
class SyncSlots {
 public:
  struct Lease {
    SyncSlot& slot;
    std::unique_lock<std::mutex> lock;
  };

  static absl::StatusOr<std::unique_ptr<SyncSlots>> Create(
      const CudaContext& context, CUmodule module);
  SyncSlots(const CudaContext& context, DeviceAddress scratch,
            PinnedMemory mailboxes);
  ~SyncSlots();

  // Waits if all are taken.
  Lease Take();

 private:
  const CudaContext& context_;
  const PinnedMemory mailboxes_;
  std::array<SyncSlot, ptx::kScratchCount> sync_slots_;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_SYNC_SLOT_H_
