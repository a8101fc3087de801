#include "runtime/device/cuda/context.h"

#include <utility>

#include "absl/memory/memory.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

using Attributes = CudaContext::Attributes;

constexpr std::pair<int Attributes::*, CUdevice_attribute> kAttributes[] = {
    {&Attributes::compute_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
    {&Attributes::multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
    {&Attributes::max_pitch, CU_DEVICE_ATTRIBUTE_MAX_PITCH},
};

// A call that Driver::ToStatus lets pass at exit has produced nothing.
absl::Status DriverHasShutDown() {
  return absl::UnavailableError(
      "the process is exiting and the CUDA driver has already shut down");
}

}  // namespace

absl::StatusOr<std::unique_ptr<CudaContext>> CudaContext::Open(
    const Driver& driver, int number) {
  CUdevice device = 0;
  RETURN_IF_ERROR(CUDA_CALL(driver, cuDeviceGet, &device, number));
  Attributes attributes;
  for (const auto& [field, attribute] : kAttributes) {
    RETURN_IF_ERROR(CUDA_CALL(driver, cuDeviceGetAttribute,
                              &(attributes.*field), attribute, device));
  }
  CUcontext handle = nullptr;
  RETURN_IF_ERROR(CUDA_CALL(driver, cuDevicePrimaryCtxRetain, &handle, device));
  if (handle == nullptr) return DriverHasShutDown();
  return absl::WrapUnique(new CudaContext(driver, device, handle, attributes));
}

CudaContext::CudaContext(const Driver& driver, CUdevice device,
                         CUcontext handle, const Attributes& attributes)
    : driver_(driver),
      device_(device),
      handle_(handle),
      attributes_(attributes),
      was_current_(IsCurrent()) {}

// A context that the program had made current itself stays so.
CudaContext::~CudaContext() {
  if (!was_current_ && IsCurrent()) driver_.cuCtxSetCurrent(nullptr);
  driver_.cuDevicePrimaryCtxRelease(device_);
}

absl::StatusOr<DeviceAddress> CudaContext::Allocate(size_t bytes) const {
  RETURN_IF_ERROR(MakeCurrent());
  CUdeviceptr address = 0;
  const absl::Status status = CUDA_CALL(driver_, cuMemAlloc, &address, bytes);
  // The size is the only argument that can be wrong: it is beyond any GPU.
  if (absl::IsInvalidArgument(status) && bytes != 0) {
    return absl::ResourceExhaustedError(status.message());
  }
  RETURN_IF_ERROR(status);
  if (address == 0) return DriverHasShutDown();
  return DeviceAddress(address);
}

absl::Status CudaContext::Free(DeviceAddress address) const {
  RETURN_IF_ERROR(MakeCurrent());
  return CUDA_CALL(driver_, cuMemFree, address.value());
}

absl::StatusOr<PinnedMemory> CudaContext::AllocatePinned(size_t bytes) const {
  RETURN_IF_ERROR(MakeCurrent());
  void* host = nullptr;
  RETURN_IF_ERROR(CUDA_CALL(driver_, cuMemHostAlloc, &host, bytes,
                            CU_MEMHOSTALLOC_DEVICEMAP));
  if (host == nullptr) return DriverHasShutDown();
  CUdeviceptr device = 0;
  if (absl::Status status =
          CUDA_CALL(driver_, cuMemHostGetDevicePointer, &device, host, 0);
      !status.ok()) {
    driver_.cuMemFreeHost(host);
    return status;
  }
  return PinnedMemory{static_cast<std::byte*>(host), DeviceAddress(device),
                      bytes};
}

absl::Status CudaContext::FreePinned(PinnedMemory memory) const {
  RETURN_IF_ERROR(MakeCurrent());
  return CUDA_CALL(driver_, cuMemFreeHost, memory.host);
}

}  // namespace libacc
