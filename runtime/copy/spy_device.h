#ifndef RUNTIME_COPY_SPY_DEVICE_H_
#define RUNTIME_COPY_SPY_DEVICE_H_

#include <atomic>
#include <memory>
#include <utility>

#include "runtime/base/settings.h"
#include "runtime/base/status.h"
#include "runtime/device/device.h"
#include "runtime/device/emulated/platform.h"

namespace libacc {

// For tests: an emulated device that counts its copies, and that can be as
// choosy as a driver. A stream's native handle is its Stream.
class SpyDevice final : public Device {
 public:
  struct Counts {
    std::atomic<size_t> flat = 0;
    std::atomic<size_t> boxes = 0;
    std::atomic<size_t> kernels = 0;
    std::atomic<size_t> piece_lists = 0;
    std::atomic<size_t> flat_bytes = 0;

    size_t copies() const { return flat + boxes + kernels + piece_lists; }
    void Reset() { flat = boxes = kernels = piece_lists = flat_bytes = 0; }
  };

  Counts counts;
  std::atomic<size_t> pinned_bytes = 0;
  bool refuses_to_pin = false;
  bool refuses_odd_pitches = false;
  size_t max_pitch = INT32_MAX;

  bool shares_memory() const override { return false; }
  CopyLimits copy_limits() const override { return {max_pitch}; }
  absl::Status MakeCurrent() override { return real_->MakeCurrent(); }
  void* native_device() override { return nullptr; }
  void* native_context() override { return nullptr; }

  absl::StatusOr<DeviceAddress> Allocate(size_t bytes) override {
    return real_->Allocate(bytes);
  }
  absl::Status Free(DeviceAddress block) override { return real_->Free(block); }
  absl::StatusOr<MemoryInfo> GetMemoryInfo() override {
    return real_->GetMemoryInfo();
  }
  absl::StatusOr<PinnedMemory> AllocatePinned(size_t bytes) override {
    if (refuses_to_pin) return absl::ResourceExhaustedError("refused");
    pinned_bytes += bytes;
    return real_->AllocatePinned(bytes);
  }
  absl::Status FreePinned(PinnedMemory memory) override {
    pinned_bytes -= memory.size;
    return real_->FreePinned(memory);
  }
  bool IsPinned(HostRange range) override { return real_->IsPinned(range); }

  Stream& default_stream() override { return default_stream_; }
  absl::StatusOr<std::unique_ptr<Stream>> CreateStream() override {
    ASSIGN_OR_RETURN(std::unique_ptr<Stream> real, real_->CreateStream());
    Stream& stream = *real;
    return std::make_unique<SpyStream>(*this, stream, std::move(real));
  }
  absl::StatusOr<std::unique_ptr<Stream>> AdoptStream(void* native) override {
    return real_->AdoptStream(native);
  }
  absl::StatusOr<std::unique_ptr<Marker>> CreateMarker() override {
    return real_->CreateMarker();
  }
  absl::StatusOr<std::unique_ptr<Module>> Load(const Image& image) override {
    return real_->Load(image);
  }

 private:
  class SpyStream final : public Stream {
   public:
    SpyStream(SpyDevice& spy, Stream& real, std::unique_ptr<Stream> owned)
        : spy_(spy), real_(real), owned_(std::move(owned)) {}

    absl::Status Upload(DeviceAddress to, HostAddress from,
                        size_t bytes) override {
      CountFlat(bytes);
      return real_.Upload(to, from, bytes);
    }
    absl::Status Download(HostAddress to, DeviceAddress from,
                          size_t bytes) override {
      CountFlat(bytes);
      return real_.Download(to, from, bytes);
    }
    absl::Status CopyWithin(DeviceAddress to, DeviceAddress from,
                            size_t bytes) override {
      CountFlat(bytes);
      return real_.CopyWithin(to, from, bytes);
    }
    absl::Status CopyBox(const BoxCopy& box) override {
      const bool is_odd = box.direction == Direction::kWithinDevice &&
                          (box.to.pitch | box.from.pitch) % 512 != 0;
      if ((is_odd && spy_.refuses_odd_pitches) ||
          box.to.pitch > spy_.max_pitch || box.from.pitch > spy_.max_pitch) {
        return absl::InvalidArgumentError("bad pitch");
      }
      ++spy_.counts.boxes;
      return real_.CopyBox(box);
    }
    absl::Status CopyByKernel(const KernelCopy& copy) override {
      ++spy_.counts.kernels;
      return real_.CopyByKernel(copy);
    }
    absl::Status CopyPieces(DeviceAddress pieces, size_t count) override {
      ++spy_.counts.piece_lists;
      return real_.CopyPieces(pieces, count);
    }
    absl::Status Record(Marker& marker) override {
      return real_.Record(marker);
    }
    absl::Status WaitFor(Marker& marker) override {
      return real_.WaitFor(marker);
    }
    absl::StatusOr<bool> IsIdle() override { return real_.IsIdle(); }
    absl::Status Synchronize() override { return real_.Synchronize(); }
    void* native() override { return static_cast<Stream*>(this); }

   private:
    void CountFlat(size_t bytes) {
      ++spy_.counts.flat;
      spy_.counts.flat_bytes += bytes;
    }

    SpyDevice& spy_;
    Stream& real_;
    std::unique_ptr<Stream> owned_;
  };

  std::unique_ptr<Platform> platform_ = CreateEmulatedPlatform({});
  std::unique_ptr<Device> real_ = *platform_->Open(0);
  SpyStream default_stream_{*this, real_->default_stream(), nullptr};
};

}  // namespace libacc

#endif  // RUNTIME_COPY_SPY_DEVICE_H_
