// Start-up, and what the driver says about its devices.

#include <cuda.h>

#include <climits>
#include <cstdio>
#include <optional>

#include "tests/stand_in/api/driver.h"
#include "tests/stand_in/model/transfer.h"

namespace libacc::stand_in {
namespace {

std::optional<int> Attribute(const StandInSettings& settings,
                             CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return settings.compute_capability / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return settings.compute_capability % 10;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return settings.multiprocessors;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
      return kMaxThreadsPerBlock;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
      return kMaxBlockDimZ;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
      return INT_MAX;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
      return kMaxGridDimYZ;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
      return kMaxThreadsPerMultiprocessor;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR:
      return kMaxBlocksPerMultiprocessor;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
      return kMaxSharedBytesPerBlock;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
      return 228 << 10;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR:
    case CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY:
      return 65536;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
      return 32;
    case CU_DEVICE_ATTRIBUTE_MAX_PITCH:
      return kMaxPitch;
    case CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT:
      return kPitchAlignment;
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE:
      return 1'000'000;
    case CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT:
      return 3;
    case CU_DEVICE_ATTRIBUTE_GPU_OVERLAP:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS:
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY:
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
    case CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM:
      return 1;
    default:
      // Zero says "no" to every optional feature.
      if (attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX) return 0;
      return std::nullopt;
  }
}

}  // namespace

extern "C" {

CUresult cuInit(unsigned flags) {
  return Enter(__func__, Needs::kNothing, [&](Driver& driver) {
    if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
    if (driver.forked) return CUDA_ERROR_NOT_INITIALIZED;
    if (!driver.HasDevice(0)) return CUDA_ERROR_NO_DEVICE;
    driver.initialised = true;
    return CUDA_SUCCESS;
  });
}

CUresult cuDriverGetVersion(int* version) {
  return Enter(__func__, Needs::kNothing, [&](Driver& driver) {
    return Give(version, driver.settings.driver_version);
  });
}

CUresult cuDeviceGetCount(int* count) {
  return Enter(__func__, Needs::kInit, [&](Driver& driver) {
    return Give(count, std::min(driver.settings.device_count, kMaxDevices));
  });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return OnDevice(__func__, ordinal,
                  [&](Driver&) { return Give(device, ordinal); });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return OnDevice(__func__, device, [&](Driver&) {
    if (name == nullptr || length <= 0) return CUDA_ERROR_INVALID_VALUE;
    std::snprintf(name, length, "Stand-in GPU");
    return CUDA_SUCCESS;
  });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return OnDevice(__func__, device, [&](Driver& driver) {
    return Give(bytes, driver.settings.device_memory);
  });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute,
                              CUdevice device) {
  return OnDevice(__func__, device, [&](Driver& driver) {
    const std::optional<int> known = Attribute(driver.settings, attribute);
    return known ? Give(value, *known) : CUDA_ERROR_INVALID_VALUE;
  });
}

}  // extern "C"
}  // namespace libacc::stand_in
