#include "runtime/device/host/platform.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "runtime/device/cpu/device.h"
#include "runtime/device/cpu/kernel.h"
#include "runtime/device/cpu/strided_copy.h"

namespace libacc {
namespace {

class HostMarker final : public Marker {
 public:
  absl::StatusOr<bool> Passed() override { return true; }
  absl::Status Synchronize() override { return absl::OkStatus(); }
};

class HostStream final : public CpuStream {
 public:
  absl::Status Upload(DeviceAddress to, HostAddress from,
                      size_t bytes) override {
    return CopyWithin(to, DeviceAddress(from.value()), bytes);
  }
  absl::Status Download(HostAddress to, DeviceAddress from,
                        size_t bytes) override {
    return CopyWithin(DeviceAddress(to.value()), from, bytes);
  }
  absl::Status CopyWithin(DeviceAddress to, DeviceAddress from,
                          size_t bytes) override {
    if (to == from) return absl::OkStatus();
    return CopyByKernel({.to = to, .from = from, .row_bytes = bytes});
  }
  absl::Status CopyBox(const BoxCopy& box) override {
    ASSIGN_OR_RETURN(const KernelCopy copy, ToKernelCopy(box));
    return CopyByKernel(copy);
  }
  absl::Status CopyByKernel(const KernelCopy& copy) override {
    ASSIGN_OR_RETURN(const CopyHulls hulls, MeasureHulls(copy));
    if (!hulls.to.empty()) CopyStrided(copy);
    return absl::OkStatus();
  }
  absl::Status CopyPieces(DeviceAddress pieces, size_t count) override {
    for (const Piece& piece :
         absl::MakeSpan(static_cast<const Piece*>(pieces.pointer()), count)) {
      RETURN_IF_ERROR(CopyWithin(piece.to, piece.from, piece.bytes));
    }
    return absl::OkStatus();
  }
  absl::Status Call(HostFunction function, DeviceAddress block) override {
    function(block.pointer());
    return absl::OkStatus();
  }

  absl::Status Record(Marker&) override { return absl::OkStatus(); }
  absl::Status WaitFor(Marker&) override { return absl::OkStatus(); }
  absl::StatusOr<bool> IsIdle() override { return true; }
  absl::Status Synchronize() override { return absl::OkStatus(); }
};

class HostDevice final : public CpuDevice {
 public:
  bool shares_memory() const override { return true; }

  absl::StatusOr<DeviceAddress> Allocate(size_t bytes) override {
    void* memory = nullptr;
    if (bytes > PTRDIFF_MAX ||
        posix_memalign(&memory, kAlignment, std::max<size_t>(bytes, 1)) != 0) {
      return absl::ResourceExhaustedError(
          absl::StrCat("the host has no room for ", bytes, " bytes"));
    }
    return DeviceAddress(memory);
  }
  absl::Status Free(DeviceAddress address) override {
    std::free(address.pointer());
    return absl::OkStatus();
  }
  // It has no memory of its own.
  absl::StatusOr<MemoryInfo> GetMemoryInfo() override { return MemoryInfo(); }

  absl::StatusOr<PinnedMemory> AllocatePinned(size_t bytes) override {
    ASSIGN_OR_RETURN(const DeviceAddress address, Allocate(bytes));
    return PinnedMemory{static_cast<std::byte*>(address.pointer()), address,
                        bytes};
  }
  absl::Status FreePinned(PinnedMemory memory) override {
    return Free(memory.device);
  }
  bool IsPinned(HostRange) override { return false; }

  Stream& default_stream() override { return default_stream_; }
  absl::StatusOr<std::unique_ptr<Stream>> CreateStream() override {
    return std::make_unique<HostStream>();
  }
  absl::StatusOr<std::unique_ptr<Marker>> CreateMarker() override {
    return std::make_unique<HostMarker>();
  }
  absl::StatusOr<std::unique_ptr<Module>> Load(const Image& image) override {
    return std::make_unique<CpuModule>(image);
  }

 private:
  HostStream default_stream_;
};

class HostPlatform final : public Platform {
 public:
  absl::StatusOr<int> CountDevices() override { return 1; }
  absl::StatusOr<DeviceProperties> GetProperties(int number) override {
    RETURN_IF_ERROR(CheckNumber(DeviceType::kHost, number));
    // Programs written against libgomp compare these.
    return DeviceProperties{.name = "GOMP", .vendor = "GNU", .driver = "1.0"};
  }
  absl::StatusOr<std::unique_ptr<Device>> Open(int number) override {
    RETURN_IF_ERROR(CheckNumber(DeviceType::kHost, number));
    return std::make_unique<HostDevice>();
  }
};

}  // namespace

std::unique_ptr<Platform> CreateHostPlatform() {
  return std::make_unique<HostPlatform>();
}

}  // namespace libacc
