// What a launch needs while the host waits for it: a scratch block for the
// temporaries that the kernel writes, and a mailbox for its report.

#ifndef RUNTIME_DEVICE_CUDA_STATION_H_
#define RUNTIME_DEVICE_CUDA_STATION_H_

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

// One thread holds a station from before its launch until the kernel is over.
// So nothing here depends on the stream, or on what else is queued.
class Station {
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
  friend class Stations;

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
class Stations {
 public:
  struct Lease {
    Station& station;
    std::unique_lock<std::mutex> lock;
  };

  static absl::StatusOr<std::unique_ptr<Stations>> Create(
      const CudaContext& context, CUmodule module);
  Stations(const CudaContext& context, DeviceAddress scratch,
           PinnedMemory mailboxes);
  ~Stations();

  // Waits if all are taken.
  Lease Take();

 private:
  const CudaContext& context_;
  const PinnedMemory mailboxes_;
  std::array<Station, ptx::kScratchCount> stations_;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_STATION_H_
