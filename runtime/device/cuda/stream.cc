#include "runtime/device/cuda/stream.h"

#include "runtime/base/status.h"

namespace libacc {
namespace {

// The driver sends a smaller upload along with its commands.
constexpr size_t kLargestInlineUpload = 4096;

absl::StatusOr<bool> IsDone(const Driver& driver, CUresult result,
                            const char* query) {
  if (result == CUDA_ERROR_NOT_READY) return false;
  RETURN_IF_ERROR(driver.ToStatus(result, query));
  return true;
}

// The fields that CUDA_MEMCPY2D and CUDA_MEMCPY3D share. The offsets stay zero:
// the driver refuses a base outside the allocation, wherever they lead.
template <typename Parameters>
Parameters DescribeRows(const BoxCopy& box) {
  Parameters copy = {};
  if (box.direction == Direction::kToDevice) {
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = HostAddress(box.from.first_byte).pointer();
  } else {
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = box.from.first_byte;
  }
  if (box.direction == Direction::kToHost) {
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = HostAddress(box.to.first_byte).pointer();
  } else {
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = box.to.first_byte;
  }
  copy.srcPitch = box.from.pitch;
  copy.dstPitch = box.to.pitch;
  copy.WidthInBytes = box.row_bytes;
  copy.Height = box.rows;
  return copy;
}

}  // namespace

CudaMarker::~CudaMarker() {
  context_.MakeCurrent().IgnoreError();
  context_.driver().cuEventDestroy(event_);
}

absl::StatusOr<bool> CudaMarker::Passed() {
  RETURN_IF_ERROR(context_.MakeCurrent());
  const Driver& driver = context_.driver();
  return IsDone(driver, driver.cuEventQuery(event_), "cuEventQuery");
}

absl::Status CudaMarker::Synchronize() {
  RETURN_IF_ERROR(context_.MakeCurrent());
  return CUDA_CALL(context_.driver(), cuEventSynchronize, event_);
}

CudaStream::~CudaStream() {
  if (ownership_ == Ownership::kBorrowed) return;
  Synchronize().IgnoreError();
  driver_.cuStreamDestroy(stream_);
}

absl::Status CudaStream::Upload(DeviceAddress to, HostAddress from,
                                size_t bytes) {
  RETURN_IF_ERROR(context_.MakeCurrent());
  if (bytes > kLargestInlineUpload) SetCopyMark(true);
  return CUDA_CALL(driver_, cuMemcpyHtoDAsync, to.value(), from.pointer(),
                   bytes, stream_);
}

absl::Status CudaStream::Download(HostAddress to, DeviceAddress from,
                                  size_t bytes) {
  RETURN_IF_ERROR(context_.MakeCurrent());
  SetCopyMark(true);
  return CUDA_CALL(driver_, cuMemcpyDtoHAsync, to.pointer(), from.value(),
                   bytes, stream_);
}

absl::Status CudaStream::CopyWithin(DeviceAddress to, DeviceAddress from,
                                    size_t bytes) {
  RETURN_IF_ERROR(context_.MakeCurrent());
  SetCopyMark(true);
  return CUDA_CALL(driver_, cuMemcpyDtoDAsync, to.value(), from.value(), bytes,
                   stream_);
}

absl::Status CudaStream::CopyBox(const BoxCopy& box) {
  RETURN_IF_ERROR(context_.MakeCurrent());
  SetCopyMark(true);
  if (box.planes == 1) {
    const auto copy = DescribeRows<CUDA_MEMCPY2D>(box);
    return CUDA_CALL(driver_, cuMemcpy2DAsync, &copy, stream_);
  }
  auto copy = DescribeRows<CUDA_MEMCPY3D>(box);
  copy.srcHeight = box.from.rows_per_plane;
  copy.dstHeight = box.to.rows_per_plane;
  copy.Depth = box.planes;
  return CUDA_CALL(driver_, cuMemcpy3DAsync, &copy, stream_);
}

absl::Status CudaStream::CopyByKernel(const KernelCopy& copy) {
  return kernels_.Copy(stream_, copy);
}

absl::Status CudaStream::CopyPieces(DeviceAddress pieces, size_t count) {
  return kernels_.CopyPieces(stream_, pieces, count);
}

absl::Status CudaStream::CopyToPeer(const CudaContext& peer, DeviceAddress to,
                                    DeviceRange from) {
  RETURN_IF_ERROR(context_.MakeCurrent());
  SetCopyMark(true);
  return CUDA_CALL(driver_, cuMemcpyPeerAsync, to.value(), peer.handle(),
                   from.begin.value(), context_.handle(), from.size, stream_);
}

absl::Status CudaStream::Record(Marker& marker) {
  RETURN_IF_ERROR(context_.MakeCurrent());
  return CUDA_CALL(driver_, cuEventRecord,
                   static_cast<CudaMarker&>(marker).event(), stream_);
}

absl::Status CudaStream::WaitFor(Marker& marker) {
  RETURN_IF_ERROR(context_.MakeCurrent());
  SetCopyMark(true);
  return CUDA_CALL(driver_, cuStreamWaitEvent, stream_,
                   static_cast<CudaMarker&>(marker).event(), 0);
}

absl::StatusOr<bool> CudaStream::IsIdle() {
  RETURN_IF_ERROR(context_.MakeCurrent());
  return IsDone(driver_, driver_.cuStreamQuery(stream_), "cuStreamQuery");
}

absl::Status CudaStream::Synchronize() {
  RETURN_IF_ERROR(context_.MakeCurrent());
  SetCopyMark(false);
  return CUDA_CALL(driver_, cuStreamSynchronize, stream_);
}

}  // namespace libacc
