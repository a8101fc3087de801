#include "runtime/device/cuda/platform.h"

#include <iterator>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "runtime/base/status.h"
#include "runtime/base/status_details.h"
#include "runtime/device/cuda/context.h"
#include "runtime/device/cuda/copy_kernels.h"
#include "runtime/device/cuda/driver.h"
#include "runtime/device/cuda/module.h"
#include "runtime/device/cuda/stream.h"

namespace libacc {
namespace {

using Ownership = CudaStream::Ownership;

class CudaDevice final : public Device {
 public:
  CudaDevice(std::unique_ptr<CudaContext> context, const Settings& settings)
      : context_(std::move(context)), settings_(settings) {}

  bool shares_memory() const override { return false; }
  CopyLimits copy_limits() const override {
    return {.max_pitch = static_cast<size_t>(context_->attributes().max_pitch)};
  }

  absl::Status MakeCurrent() override { return context_->MakeCurrent(); }
  // A CUdevice is an integer that may be 0, so programs expect its address.
  void* native_device() override { return &device_; }
  void* native_context() override { return context_->handle(); }

  absl::StatusOr<DeviceAddress> Allocate(size_t bytes) override {
    return context_->Allocate(bytes);
  }
  absl::Status Free(DeviceAddress address) override {
    return context_->Free(address);
  }
  absl::StatusOr<MemoryInfo> GetMemoryInfo() override {
    RETURN_IF_ERROR(MakeCurrent());
    MemoryInfo info;
    RETURN_IF_ERROR(CUDA_CALL(driver_, cuMemGetInfo, &info.free, &info.total));
    return info;
  }

  absl::StatusOr<PinnedMemory> AllocatePinned(size_t bytes) override {
    return context_->AllocatePinned(bytes);
  }
  absl::Status FreePinned(PinnedMemory memory) override {
    return context_->FreePinned(memory);
  }
  bool CanReach(DeviceAddress address) override;
  bool IsPinned(HostRange range) override;

  Stream& default_stream() override { return default_stream_; }
  absl::StatusOr<std::unique_ptr<Stream>> CreateStream() override {
    RETURN_IF_ERROR(MakeCurrent());
    CUstream stream = nullptr;
    RETURN_IF_ERROR(
        CUDA_CALL(driver_, cuStreamCreate, &stream, CU_STREAM_DEFAULT));
    return std::make_unique<CudaStream>(*context_, kernels_, stream,
                                        Ownership::kOwned);
  }
  absl::StatusOr<std::unique_ptr<Stream>> AdoptStream(void* native) override {
    return std::make_unique<CudaStream>(*context_, kernels_,
                                        static_cast<CUstream>(native),
                                        Ownership::kBorrowed);
  }
  absl::StatusOr<std::unique_ptr<Marker>> CreateMarker() override {
    RETURN_IF_ERROR(MakeCurrent());
    CUevent event = nullptr;
    RETURN_IF_ERROR(
        CUDA_CALL(driver_, cuEventCreate, &event, CU_EVENT_DISABLE_TIMING));
    return std::make_unique<CudaMarker>(*context_, event);
  }

  absl::Status CopyToPeer(Stream& stream, Device& peer, DeviceAddress to,
                          DeviceRange from) override {
    return static_cast<CudaStream&>(stream).CopyToPeer(
        *static_cast<CudaDevice&>(peer).context_, to, from);
  }

  absl::StatusOr<std::unique_ptr<Module>> Load(const Image& image) override {
    return LoadCudaModule(*context_, graphs_, image, settings_);
  }

 private:
  const std::unique_ptr<CudaContext> context_;
  const Settings settings_;
  const Driver& driver_ = context_->driver();
  CUdevice device_ = context_->device();
  GraphQuota graphs_;
  CopyKernels kernels_{*context_};
  CudaStream default_stream_{*context_, kernels_, nullptr,
                             Ownership::kBorrowed};
};

// "No" is always safe: the copy then goes through staging memory.
// The driver gives no type to memory that it does not know.
bool CudaDevice::CanReach(DeviceAddress address) {
  if (driver_.cuPointerGetAttributes == nullptr || !MakeCurrent().ok()) {
    return true;
  }
  unsigned type = 0;
  CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  void* value = &type;
  if (driver_.cuPointerGetAttributes(1, &attribute, &value, address.value()) !=
          CUDA_SUCCESS ||
      type != 0) {
    return true;
  }
  int reaches_any = 0;
  driver_.cuDeviceGetAttribute(&reaches_any,
                               CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS,
                               *static_cast<CUdevice*>(native_device()));
  return reaches_any != 0;
}

bool CudaDevice::IsPinned(HostRange range) {
  if (driver_.cuPointerGetAttributes == nullptr || !MakeCurrent().ok()) {
    return false;
  }
  unsigned type = 0;
  CUdeviceptr begin = 0;
  size_t size = 0;
  CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                      CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                      CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void* values[] = {&type, &begin, &size};
  return driver_.cuPointerGetAttributes(std::size(attributes), attributes,
                                        values,
                                        range.begin.value()) == CUDA_SUCCESS &&
         type == CU_MEMORYTYPE_HOST &&
         HostRange{HostAddress(begin), size}.Contains(range);
}

// 0 keeps the driver's limit.
absl::Status SetLimit(const Driver& driver, CUlimit limit, size_t bytes,
                      const char* setting) {
  if (bytes == 0) return absl::OkStatus();
  const absl::Status status = CUDA_CALL(driver, cuCtxSetLimit, limit, bytes);
  if (status.ok()) return absl::OkStatus();
  // The context may have outlived a shutdown, and its heap is fixed once a
  // kernel has called malloc.
  size_t present = 0;
  if (driver.cuCtxGetLimit(&present, limit) == CUDA_SUCCESS &&
      present >= bytes) {
    return absl::OkStatus();
  }
  return WithDetailsOf(
      status, {status.code(), absl::StrFormat("cannot apply %s=%d: %s", setting,
                                              bytes, status.message())});
}

class CudaPlatform final : public Platform {
 public:
  explicit CudaPlatform(const Settings& settings) : settings_(settings) {}

  absl::StatusOr<int> CountDevices() override {
    const std::lock_guard lock(mutex_);
    if (!loaded_) {
      const absl::StatusOr<Driver> driver = Driver::Load();
      if (driver.ok()) driver_ = *driver;
      loaded_ = driver.status();
    }
    RETURN_IF_ERROR(*loaded_);
    return driver_.device_count;
  }

  absl::StatusOr<DeviceProperties> GetProperties(int number) override {
    RETURN_IF_ERROR(CheckNumber(DeviceType::kNvidia, number));
    CUdevice device = 0;
    RETURN_IF_ERROR(CUDA_CALL(driver_, cuDeviceGet, &device, number));
    char name[256] = {};
    RETURN_IF_ERROR(
        CUDA_CALL(driver_, cuDeviceGetName, name, sizeof(name) - 1, device));
    size_t memory = 0;
    RETURN_IF_ERROR(CUDA_CALL(driver_, cuDeviceTotalMem, &memory, device));
    // Programs written against libgomp compare these.
    return DeviceProperties{
        .name = name,
        .vendor = "Nvidia",
        .driver = absl::StrFormat("CUDA Driver %d.%d", driver_.version / 1000,
                                  driver_.version % 1000 / 10),
        .memory = memory};
  }

  absl::StatusOr<std::unique_ptr<Device>> Open(int number) override {
    RETURN_IF_ERROR(CheckNumber(DeviceType::kNvidia, number));
    ASSIGN_OR_RETURN(std::unique_ptr<CudaContext> context,
                     CudaContext::Open(driver_, number));
    RETURN_IF_ERROR(context->MakeCurrent());
    RETURN_IF_ERROR(SetLimit(driver_, CU_LIMIT_STACK_SIZE, settings_.stack_size,
                             "LIBACC_STACK_SIZE"));
    RETURN_IF_ERROR(SetLimit(driver_, CU_LIMIT_MALLOC_HEAP_SIZE,
                             settings_.heap_size, "LIBACC_HEAP_SIZE"));
    return std::make_unique<CudaDevice>(std::move(context), settings_);
  }

 private:
  const Settings settings_;
  std::mutex mutex_;  // Guards the rest until `loaded_` is set.
  std::optional<absl::Status> loaded_;
  Driver driver_;
};

}  // namespace

std::unique_ptr<Platform> CreateCudaPlatform(const Settings& settings) {
  return std::make_unique<CudaPlatform>(settings);
}

}  // namespace libacc
