// Device memory, pinned host memory, and questions about pointers.
//
// The real driver may synchronise when memory is freed, but doesn't promise
// to. This one finishes only the synchronous copies: other queued work that
// needs freed memory faults.

#include <cuda.h>

#include <algorithm>
#include <cstdint>

#include "tests/stand_in/api/driver.h"
#include "tests/stand_in/model/transfer.h"

namespace libacc::stand_in {
namespace {

uint64_t Remaining(uint64_t limit, uint64_t used) {
  return limit - std::min(limit, used);
}

uint64_t FreeDeviceBytes(const Driver& driver) {
  return Remaining(driver.settings.device_memory,
                   driver.memory.device_total(Driver::Current().device).bytes);
}

bool MayPin(const Driver& driver, size_t bytes) {
  return bytes <= Remaining(driver.settings.pinned_memory,
                            driver.memory.pinned_total().bytes);
}

CUresult AllocateOnDevice(Driver& driver, CUdeviceptr* address, size_t bytes) {
  if (address == nullptr || bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  if (bytes > FreeDeviceBytes(driver)) return CUDA_ERROR_OUT_OF_MEMORY;
  const Allocation* allocation = driver.memory.AllocateOnDevice(
      MemoryKind::kDevice, Driver::Current().device, bytes);
  if (allocation == nullptr) return CUDA_ERROR_OUT_OF_MEMORY;
  driver.NotePeaks();
  return Give(address, allocation->base());
}

CUresult AllocatePinned(Driver& driver, void** host, size_t bytes) {
  if (host == nullptr || bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  if (!MayPin(driver, bytes)) return CUDA_ERROR_OUT_OF_MEMORY;
  Allocation* allocation =
      driver.memory.AllocatePinned(Driver::Current().device, bytes);
  if (allocation == nullptr) return CUDA_ERROR_OUT_OF_MEMORY;
  driver.NotePeaks();
  return Give(host, allocation->Bytes(allocation->base(), bytes));
}

CUresult Free(Driver& driver, MemoryKind kind, uint64_t base) {
  const Allocation* allocation = driver.memory.Find(base);
  if (allocation == nullptr || allocation->base() != base ||
      allocation->kind() != kind) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  driver.memory.Free(base);
  return CUDA_SUCCESS;
}

// Memory that the driver doesn't know has a null `allocation`, and zeros.
CUresult PointerAttribute(Driver& driver, const Allocation* allocation,
                          CUdeviceptr address, CUpointer_attribute attribute,
                          void* data) {
  const bool known = allocation != nullptr;
  const bool on_device = known && allocation->on_device();
  auto* const word = static_cast<uint64_t*>(data);
  auto* const number = static_cast<int*>(data);
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return Give(static_cast<Context**>(data),
                  known ? &driver.contexts[allocation->device()] : nullptr);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      if (!known) return Give(number, 0);
      return Give(number,
                  on_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return Give(word, known ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return Give(word, on_device ? 0 : address);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return Give(number, 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return Give(number, known ? allocation->device() : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return Give(word, known ? allocation->base() : 0);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return Give(word, known ? allocation->size() : 0);
    default:
      return CUDA_ERROR_INVALID_VALUE;
  }
}

}  // namespace

extern "C" {

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  return InContext(__func__, [&](Driver& driver) {
    if (free != nullptr) *free = FreeDeviceBytes(driver);
    if (total != nullptr) *total = driver.settings.device_memory;
    return CUDA_SUCCESS;
  });
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return InContext(__func__, [&](Driver& driver) {
    return AllocateOnDevice(driver, address, bytes);
  });
}

CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width,
                         size_t height, unsigned element_bytes) {
  return InContext(__func__, [&](Driver& driver) {
    if (pitch == nullptr || width > kMaxPitch ||
        (element_bytes != 4 && element_bytes != 8 && element_bytes != 16)) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    *pitch = (width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
    size_t bytes = 0;
    if (__builtin_mul_overflow(*pitch, height, &bytes)) {
      return CUDA_ERROR_OUT_OF_MEMORY;
    }
    return AllocateOnDevice(driver, address, bytes);
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return InContext(__func__, [&](Driver& driver) {
    if (address == 0) return CUDA_SUCCESS;
    if (const auto copy = Driver::Current().synchronous_copy) {
      driver.scheduler.Wait(*copy);
    }
    return Free(driver, MemoryKind::kDevice, address);
  });
}

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* size,
                              CUdeviceptr address) {
  return InContext(__func__, [&](Driver& driver) {
    const Allocation* allocation = driver.memory.Find(address);
    if (allocation == nullptr) return CUDA_ERROR_NOT_FOUND;
    if (base != nullptr) *base = allocation->base();
    if (size != nullptr) *size = allocation->size();
    return CUDA_SUCCESS;
  });
}

CUresult cuMemAllocHost(void** host, size_t bytes) {
  return InContext(__func__, [&](Driver& driver) {
    return AllocatePinned(driver, host, bytes);
  });
}

// With unified addressing all pinned memory is portable and mapped.
CUresult cuMemHostAlloc(void** host, size_t bytes, unsigned /*flags*/) {
  return InContext(__func__, [&](Driver& driver) {
    return AllocatePinned(driver, host, bytes);
  });
}

CUresult cuMemFreeHost(void* host) {
  return InContext(__func__, [&](Driver& driver) {
    if (host == nullptr) return CUDA_SUCCESS;
    return Free(driver, MemoryKind::kPinned, reinterpret_cast<uint64_t>(host));
  });
}

CUresult cuMemHostRegister(void* host, size_t bytes, unsigned /*flags*/) {
  return InContext(__func__, [&](Driver& driver) {
    const auto address = reinterpret_cast<uint64_t>(host);
    if (host == nullptr || bytes == 0 ||
        AddressSpace::IsDeviceAddress(address)) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    if (driver.memory.Overlaps(address, bytes)) {
      return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
    }
    if (!MayPin(driver, bytes)) return CUDA_ERROR_OUT_OF_MEMORY;
    driver.memory.Register(Driver::Current().device,
                           static_cast<std::byte*>(host), bytes);
    driver.NotePeaks();
    return CUDA_SUCCESS;
  });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* host,
                                   unsigned flags) {
  return InContext(__func__, [&](Driver& driver) {
    const auto unified = reinterpret_cast<uint64_t>(host);
    const Allocation* allocation = driver.memory.Find(unified);
    if (flags != 0 || allocation == nullptr || allocation->on_device()) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    return Give(address, unified);
  });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes,
                                void** data, CUdeviceptr address) {
  return Enter(__func__, Needs::kInit, [&](Driver& driver) {
    const Allocation* allocation = driver.memory.Find(address);
    CUresult result = CUDA_SUCCESS;
    for (unsigned i = 0; i < count && result == CUDA_SUCCESS; ++i) {
      result =
          PointerAttribute(driver, allocation, address, attributes[i], data[i]);
    }
    return result;
  });
}

}  // extern "C"
}  // namespace libacc::stand_in
