#include "runtime/device/emulated/platform.h"

#include <vector>

#include "runtime/base/status.h"
#include "runtime/device/cpu/device.h"
#include "runtime/device/cpu/kernel.h"
#include "runtime/device/emulated/memory.h"
#include "runtime/device/emulated/scheduler.h"
#include "runtime/device/emulated/stream.h"

namespace libacc {
namespace {

using Kind = EmulatedMemory::Kind;

class EmulatedModule final : public CpuModule {
 public:
  EmulatedModule(EmulatedMemory& memory, const Image& image)
      : CpuModule(image), memory_(memory), link_cells_(image.variables.size()) {
    for (size_t i = 0; i < image.variables.size(); ++i) {
      HostRange bytes = image.variables[i].host;
      if (image.variables[i].is_link) {
        bytes = {HostAddress(&link_cells_[i]), sizeof(void*)};
        MoveVariable(i, DeviceAddress(&link_cells_[i]));
      }
      if (bytes.empty()) continue;
      memory_.AddVariable(bytes);
      added_.push_back(bytes);
    }
  }

  ~EmulatedModule() override {
    for (const HostRange bytes : added_) memory_.RemoveVariable(bytes);
  }

 private:
  EmulatedMemory& memory_;
  // Stand for the pointers through which a GPU reaches `link` variables.
  std::vector<void*> link_cells_;
  std::vector<HostRange> added_;
};

class EmulatedDevice final : public CpuDevice {
 public:
  explicit EmulatedDevice(size_t capacity) : memory_(capacity) {}

  bool shares_memory() const override { return false; }

  absl::StatusOr<DeviceAddress> Allocate(size_t bytes) override {
    return memory_.Allocate(Kind::kDevice, bytes);
  }
  absl::Status Free(DeviceAddress address) override {
    return memory_.Free(Kind::kDevice, address);
  }
  absl::StatusOr<MemoryInfo> GetMemoryInfo() override { return memory_.info(); }
  bool poisons_memory() const override { return true; }
  void Poison(DeviceRange block) override {
    // A wide download may be reading past its own block into this one.
    scheduler_.RunBetweenTasks([&] { FillWithPoison(block); });
  }

  absl::StatusOr<PinnedMemory> AllocatePinned(size_t bytes) override {
    ASSIGN_OR_RETURN(const DeviceAddress address,
                     memory_.Allocate(Kind::kPinned, bytes));
    return PinnedMemory{static_cast<std::byte*>(address.pointer()), address,
                        bytes};
  }
  absl::Status FreePinned(PinnedMemory memory) override {
    return memory_.Free(Kind::kPinned, memory.device);
  }
  bool CanReach(DeviceAddress address) override {
    return memory_.Displacement({address, 1}).ok();
  }
  bool IsPinned(HostRange range) override { return memory_.IsPinned(range); }

  Stream& default_stream() override { return default_stream_; }
  absl::StatusOr<std::unique_ptr<Stream>> CreateStream() override {
    return std::make_unique<EmulatedStream>(scheduler_, memory_,
                                            scheduler_.AddLane());
  }
  absl::StatusOr<std::unique_ptr<Marker>> CreateMarker() override {
    return std::make_unique<EmulatedMarker>(scheduler_);
  }
  absl::Status CopyToPeer(Stream& stream, Device& peer, DeviceAddress to,
                          DeviceRange from) override {
    return static_cast<EmulatedStream&>(stream).CopyToPeer(
        static_cast<EmulatedDevice&>(peer).memory_, to, from);
  }
  absl::StatusOr<std::unique_ptr<Module>> Load(const Image& image) override {
    return std::make_unique<EmulatedModule>(memory_, image);
  }

 private:
  EmulatedMemory memory_;
  Scheduler scheduler_;
  EmulatedStream default_stream_{scheduler_, memory_,
                                 Scheduler::Lane::kDefault};
};

class EmulatedPlatform final : public Platform {
 public:
  explicit EmulatedPlatform(const Settings& settings)
      : count_(settings.emulated_devices), memory_(settings.emulated_memory) {}

  absl::StatusOr<int> CountDevices() override { return count_; }
  absl::StatusOr<DeviceProperties> GetProperties(int number) override {
    RETURN_IF_ERROR(CheckNumber(DeviceType::kEmulated, number));
    return DeviceProperties{.name = "Emulated device",
                            .vendor = "libacc",
                            .driver = "libacc emulator",
                            .memory = memory_};
  }
  absl::StatusOr<std::unique_ptr<Device>> Open(int number) override {
    RETURN_IF_ERROR(CheckNumber(DeviceType::kEmulated, number));
    return std::make_unique<EmulatedDevice>(memory_);
  }

 private:
  const int count_;
  const size_t memory_;
};

}  // namespace

std::unique_ptr<Platform> CreateEmulatedPlatform(const Settings& settings) {
  return std::make_unique<EmulatedPlatform>(settings);
}

bool InEmulatedKernel() { return EmulatedStream::InKernel(); }
void AbandonEmulatedKernel() { EmulatedStream::AbandonKernel(); }

}  // namespace libacc
