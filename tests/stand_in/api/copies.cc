// Copies and fills, and when each of them blocks.

#include <cuda.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "tests/stand_in/api/driver.h"
#include "tests/stand_in/model/transfer.h"

namespace libacc::stand_in {
namespace {

// The stream of an asynchronous call, or nothing for a synchronous one.
using Queue = std::optional<CUstream>;
constexpr Queue kSynchronous = std::nullopt;

// A larger upload from pageable memory doesn't fit the driver's own staging
// buffer, so the call blocks.
constexpr uint64_t kStagingBytes = uint64_t{16} << 20;

// Drivers before this one refuse odd pitches within a device in 3D too.
constexpr int kAnyPitch3dVersion = 11000;

enum class Pitches { kAny, kAlignedWithinDevice };

void Count(StandInUsage& usage, const Transfer& transfer, Extent extent) {
  const bool to_device = transfer.to() == Location::kDevice;
  const bool from_device = transfer.from() == Location::kDevice;
  if (to_device && from_device) {
    ++usage.device_copies;
  } else if (to_device) {
    ++usage.uploads;
    usage.upload_bytes += extent.bytes();
  } else if (from_device) {
    ++usage.downloads;
    usage.download_bytes += extent.bytes();
  }
  if (extent.height * extent.depth > 1) ++usage.strided_transfers;
  if (transfer.to() == Location::kPageable ||
      transfer.from() == Location::kPageable) {
    ++usage.pageable_transfers;
  }
}

// Whether the call returns only once the copy is complete.
bool Blocks(const Transfer& transfer, Extent extent, Queue queue) {
  if (transfer.to() == Location::kPageable) return true;
  if (transfer.from() == Location::kPageable) {
    return transfer.to() != Location::kDevice || extent.bytes() > kStagingBytes;
  }
  return queue == kSynchronous && (transfer.to() == Location::kPinned ||
                                   transfer.from() == Location::kPinned);
}

CUresult Copy(Driver& driver, const Endpoint& to, const Endpoint& from,
              Extent extent, Queue queue, Pitches pitches = Pitches::kAny) {
  const std::shared_ptr<Stream> stream =
      driver.FindStream(queue.value_or(nullptr));
  if (stream == nullptr) return CUDA_ERROR_INVALID_HANDLE;
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) {
    return CUDA_SUCCESS;
  }
  std::optional<Transfer> transfer =
      Transfer::Plan(driver.memory, to, from, extent);
  if (!transfer) return CUDA_ERROR_INVALID_VALUE;
  if (pitches == Pitches::kAlignedWithinDevice &&
      transfer->to() == Location::kDevice &&
      transfer->from() == Location::kDevice &&
      (to.pitch % kPitchAlignment != 0 || from.pitch % kPitchAlignment != 0)) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  Count(driver.usage, *transfer, extent);

  const bool blocks = Blocks(*transfer, extent, queue);
  if (!blocks && transfer->from() == Location::kPageable) {
    if (queue == kSynchronous) {
      const CUresult state =
          driver.scheduler.Wait(driver.scheduler.Submit(stream, {}));
      if (state != CUDA_SUCCESS) return state;
    }
    transfer->CaptureSource();
  }
  const Milestone end = driver.scheduler.Submit(
      stream, {.run = [&driver, planned = *std::move(transfer)] {
        return planned.Run(driver.memory);
      }});
  if (queue == kSynchronous) stream->context->synchronous_copy = end;
  return blocks ? driver.scheduler.Wait(end) : CUDA_SUCCESS;
}

Endpoint Host(const void* host) {
  return {CU_MEMORYTYPE_HOST, reinterpret_cast<uint64_t>(host)};
}
Endpoint Device(CUdeviceptr address) { return {CU_MEMORYTYPE_DEVICE, address}; }
Endpoint Unified(CUdeviceptr address) {
  return {CU_MEMORYTYPE_UNIFIED, address};
}

CUresult CopyFlat(std::string_view name, Endpoint to, Endpoint from,
                  size_t bytes, Queue queue) {
  return InContext(name, [&](Driver& driver) {
    return Copy(driver, to, from, {.width = bytes}, queue);
  });
}

// The fields that CUDA's descriptors hold for each side of a strided copy.
struct StridedSide {
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  size_t pitch;
  size_t x;
  size_t y;
  size_t z = 0;
  size_t rows_per_slice = 0;
};

std::optional<Endpoint> ToEndpoint(const StridedSide& side, Extent extent) {
  const bool known_type = side.type == CU_MEMORYTYPE_HOST ||
                          side.type == CU_MEMORYTYPE_DEVICE ||
                          side.type == CU_MEMORYTYPE_UNIFIED;
  if (!known_type || side.pitch > kMaxPitch || side.pitch < extent.width ||
      (extent.depth > 1 && side.rows_per_slice < extent.height)) {
    return std::nullopt;
  }
  const uint64_t slice_pitch = side.pitch * side.rows_per_slice;
  return Endpoint{.type = side.type,
                  .origin = side.type == CU_MEMORYTYPE_HOST
                                ? reinterpret_cast<uint64_t>(side.host)
                                : side.device,
                  .offset = side.x + side.y * side.pitch + side.z * slice_pitch,
                  .pitch = side.pitch,
                  .slice_pitch = slice_pitch};
}

CUresult CopyStrided(Driver& driver, const StridedSide& to,
                     const StridedSide& from, Extent extent, Queue queue,
                     Pitches pitches) {
  const std::optional<Endpoint> to_endpoint = ToEndpoint(to, extent);
  const std::optional<Endpoint> from_endpoint = ToEndpoint(from, extent);
  if (!to_endpoint || !from_endpoint) return CUDA_ERROR_INVALID_VALUE;
  return Copy(driver, *to_endpoint, *from_endpoint, extent, queue, pitches);
}

CUresult Copy2d(std::string_view name, const CUDA_MEMCPY2D* c, Queue queue,
                Pitches pitches) {
  return InContext(name, [&](Driver& driver) {
    if (c == nullptr) return CUDA_ERROR_INVALID_VALUE;
    return CopyStrided(driver,
                       {c->dstMemoryType, c->dstHost, c->dstDevice, c->dstPitch,
                        c->dstXInBytes, c->dstY},
                       {c->srcMemoryType, c->srcHost, c->srcDevice, c->srcPitch,
                        c->srcXInBytes, c->srcY},
                       {c->WidthInBytes, c->Height}, queue, pitches);
  });
}

CUresult Copy3d(std::string_view name, const CUDA_MEMCPY3D* c, Queue queue) {
  return InContext(name, [&](Driver& driver) {
    if (c == nullptr) return CUDA_ERROR_INVALID_VALUE;
    return CopyStrided(driver,
                       {c->dstMemoryType, c->dstHost, c->dstDevice, c->dstPitch,
                        c->dstXInBytes, c->dstY, c->dstZ, c->dstHeight},
                       {c->srcMemoryType, c->srcHost, c->srcDevice, c->srcPitch,
                        c->srcXInBytes, c->srcY, c->srcZ, c->srcHeight},
                       {c->WidthInBytes, c->Height, c->Depth}, queue,
                       driver.settings.driver_version < kAnyPitch3dVersion
                           ? Pitches::kAlignedWithinDevice
                           : Pitches::kAny);
  });
}

template <typename T>
CUresult Fill(std::string_view name, CUdeviceptr address, T value, size_t count,
              CUstream stream) {
  return InContext(name, [&](Driver& driver) {
    if (count == 0) return CUDA_SUCCESS;
    const auto target = [&driver, address, count]() -> Allocation* {
      Allocation* allocation = driver.memory.Find(address);
      const bool fits = allocation != nullptr &&
                        count <= allocation->size() / sizeof(T) &&
                        allocation->Contains(address, count * sizeof(T));
      return fits ? allocation : nullptr;
    };
    if (target() == nullptr || address % sizeof(T) != 0) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    return driver.Submit(
        stream, {.run = [=] {
          Allocation* allocation = target();
          if (allocation == nullptr) return CUDA_ERROR_ILLEGAL_ADDRESS;
          std::byte* bytes = allocation->Bytes(address, count * sizeof(T));
          std::fill_n(reinterpret_cast<T*>(bytes), count, value);
          return CUDA_SUCCESS;
        }});
  });
}

}  // namespace

extern "C" {

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return CopyFlat(__func__, Unified(to), Unified(from), bytes, kSynchronous);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return CopyFlat(__func__, Device(to), Host(from), bytes, kSynchronous);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes,
                           CUstream stream) {
  return CopyFlat(__func__, Device(to), Host(from), bytes, stream);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return CopyFlat(__func__, Host(to), Device(from), bytes, kSynchronous);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes,
                           CUstream stream) {
  return CopyFlat(__func__, Host(to), Device(from), bytes, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes,
                           CUstream stream) {
  return CopyFlat(__func__, Device(to), Device(from), bytes, stream);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context,
                           CUdeviceptr from, CUcontext from_context,
                           size_t bytes, CUstream stream) {
  return InContext(__func__, [&](Driver& driver) {
    for (const CUcontext handle : {to_context, from_context}) {
      const Context* const context = driver.FindContext(handle);
      if (context == nullptr || !context->active) {
        return CUDA_ERROR_INVALID_CONTEXT;
      }
    }
    return Copy(driver, Device(to), Device(from), {.width = bytes}, stream);
  });
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) {
  return Copy2d(__func__, copy, kSynchronous, Pitches::kAlignedWithinDevice);
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) {
  return Copy2d(__func__, copy, kSynchronous, Pitches::kAny);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return Copy2d(__func__, copy, stream, Pitches::kAlignedWithinDevice);
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) {
  return Copy3d(__func__, copy, kSynchronous);
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
  return Copy3d(__func__, copy, stream);
}

CUresult cuMemsetD8(CUdeviceptr address, unsigned char value, size_t count) {
  return Fill(__func__, address, value, count, nullptr);
}

CUresult cuMemsetD32(CUdeviceptr address, unsigned value, size_t count) {
  return Fill(__func__, address, value, count, nullptr);
}

CUresult cuMemsetD32Async(CUdeviceptr address, unsigned value, size_t count,
                          CUstream stream) {
  return Fill(__func__, address, value, count, stream);
}

}  // extern "C"
}  // namespace libacc::stand_in
