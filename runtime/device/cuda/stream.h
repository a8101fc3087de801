#ifndef RUNTIME_DEVICE_CUDA_STREAM_H_
#define RUNTIME_DEVICE_CUDA_STREAM_H_

#include <atomic>
#include <cstddef>

#include "absl/status/statusor.h"
#include "runtime/device/cuda/context.h"
#include "runtime/device/cuda/copy_kernels.h"
#include "runtime/device/stream.h"

namespace libacc {

// Owns its event.
class CudaMarker final : public Marker {
 public:
  CudaMarker(CudaContext& context, CUevent event)
      : context_(context), event_(event) {}
  ~CudaMarker() override;
  CudaMarker(const CudaMarker&) = delete;
  CudaMarker& operator=(const CudaMarker&) = delete;

  absl::StatusOr<bool> Passed() override;
  absl::Status Synchronize() override;

  CUevent event() const { return event_; }

 private:
  CudaContext& context_;
  const CUevent event_;
};

class CudaStream final : public Stream {
 public:
  enum class Ownership { kOwned, kBorrowed };

  // A null `stream` is the legacy default stream.
  CudaStream(CudaContext& context, CopyKernels& kernels, CUstream stream,
             Ownership ownership)
      : context_(context),
        driver_(context.driver()),
        kernels_(kernels),
        stream_(stream),
        ownership_(ownership) {}
  // Waits for an owned stream, so that no work outlives it.
  ~CudaStream() override;
  CudaStream(const CudaStream&) = delete;
  CudaStream& operator=(const CudaStream&) = delete;

  absl::Status Upload(DeviceAddress to, HostAddress from,
                      size_t bytes) override;
  absl::Status Download(HostAddress to, DeviceAddress from,
                        size_t bytes) override;
  absl::Status CopyWithin(DeviceAddress to, DeviceAddress from,
                          size_t bytes) override;
  absl::Status CopyBox(const BoxCopy& box) override;
  absl::Status CopyByKernel(const KernelCopy& copy) override;
  absl::Status CopyPieces(DeviceAddress pieces, size_t count) override;
  absl::Status CopyToPeer(const CudaContext& peer, DeviceAddress to,
                          DeviceRange from);

  absl::Status Record(Marker& marker) override;
  absl::Status WaitFor(Marker& marker) override;
  absl::StatusOr<bool> IsIdle() override;
  absl::Status Synchronize() override;
  void* native() override { return stream_; }

  CUstream handle() const { return stream_; }
  // Whether a copy engine may have work that the next launch waits for. Only a
  // hint, which this call clears.
  bool TakeCopyMark() {
    const bool marked = copy_mark_.load(std::memory_order_relaxed);
    if (marked) SetCopyMark(false);
    return marked;
  }

 private:
  void SetCopyMark(bool marked) {
    copy_mark_.store(marked, std::memory_order_relaxed);
  }

  CudaContext& context_;
  const Driver& driver_;
  CopyKernels& kernels_;
  const CUstream stream_;
  const Ownership ownership_;
  std::atomic<bool> copy_mark_ = false;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_STREAM_H_
