// The routines on device memory that the program manages itself.

#include "include/accx.h"
#include "include/openacc.h"
#include "runtime/api/device_copy.h"
#include "runtime/api/numbered_device.h"
#include "runtime/api/strict.h"
#include "runtime/base/call_site.h"
#include "runtime/data/user_memory.h"
#include "runtime/process/directives.h"
#include "runtime/process/error.h"

namespace libacc {
namespace {

void Memcpy(Direction direction, void* to, const void* from, size_t bytes,
            int async) {
  ThreadState& thread = ThreadState::Get();
  const QueueId queue = thread.Queue(async);
  const bool is_within = direction == Direction::kWithinDevice;
  if (is_within && to == from && to != nullptr) return;  // 3.2.28
  CopyByAddress(thread.device(), direction, to, from, {bytes}, queue);
}

void MemcpyBetween(void* to_data, void* from_data, size_t bytes, int to_number,
                   int from_number, int async) {
  ThreadState& thread = ThreadState::Get();
  const QueueId queue = thread.Queue(async);
  const NumberedDevice target(to_number);
  const NumberedDevice source(from_number);
  if (bytes == 0) return;
  if (to_data == nullptr || from_data == nullptr) {
    Fail(acc_error_invalid_null_pointer,
         absl::InvalidArgumentError("the destination or the source is null"));
  }
  void* const to =
      RequireDevicePointer(*target, "destination", NamedRange(to_data, bytes));
  void* const from =
      RequireDevicePointer(*source, "source", NamedRange(from_data, bytes));
  if (to_number != from_number) {
    CopyToPeer(*source, {DeviceAddress(from), bytes}, thread.Share(*target),
               DeviceAddress(to), queue);
  } else if (to != from) {
    CopyByAddress(*target, Direction::kWithinDevice, to, from, {bytes}, queue);
  }
}

// A device range that overruns its block is not "partly present" data.
acc_error_t ErrorCodeOfMapping(const absl::Status& status) {
  if (absl::IsFailedPrecondition(status)) return acc_error_present;
  return absl::IsOutOfRange(status) ? acc_error_invalid_argument
                                    : ErrorCodeOf(status);
}

}  // namespace

extern "C" {

void* acc_malloc(size_t bytes) {
  LIBACC_ENTRY_POINT("acc_malloc");
  if (bytes == 0) return nullptr;
  DeviceRuntime& device = ThreadState::Get().device();
  return OrFail(Malloc(device.environment(), bytes)).pointer();
}

void acc_free(void* data_dev) {
  LIBACC_ENTRY_POINT("acc_free");
  if (data_dev == nullptr) return;
  const absl::Status status =
      Free(ThreadState::Get().device().environment(), DeviceAddress(data_dev));
  if (!status.ok()) Fail(acc_error_invalid_argument, status);
}

void acc_map_data(void* data_arg, void* data_dev, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_map_data");
  DeviceRuntime& device = ThreadState::Get().device();
  if (bytes == 0) RefuseIfStrict(acc_error_invalid_argument, "maps no bytes");
  if (bytes == 0 || (device.shares_memory() && data_arg == data_dev)) return;
  if (device.shares_memory()) {
    Fail(acc_error_invalid_argument,
         absl::FailedPreconditionError(
             "the host device can't map data to other memory"));
  }
  const absl::Status status =
      MapData(device.environment(), NamedRange(data_arg, bytes),
              DeviceAddress(data_dev));
  if (status.ok()) return;
  Fail(data_arg == nullptr || data_dev == nullptr
           ? acc_error_invalid_null_pointer
           : ErrorCodeOfMapping(status),
       status);
}

void acc_unmap_data(void* data_arg) {
  LIBACC_ENTRY_POINT("acc_unmap_data");
  DeviceRuntime& device = ThreadState::Get().device();
  if (device.shares_memory()) return;
  const absl::Status status =
      UnmapData(device.environment(), HostAddress(data_arg));
  if (status.ok()) return;
  Fail(data_arg == nullptr ? acc_error_invalid_null_pointer
                           : ErrorCodeOf(status),
       status);
}

void acc_memcpy_to_device(void* data_dev_dest, void* data_host_src,
                          size_t bytes) {
  LIBACC_ENTRY_POINT("acc_memcpy_to_device");
  Memcpy(Direction::kToDevice, data_dev_dest, data_host_src, bytes,
         acc_async_sync);
}

void acc_memcpy_to_device_async(void* data_dev_dest, void* data_host_src,
                                size_t bytes, int async_arg) {
  LIBACC_ENTRY_POINT("acc_memcpy_to_device_async");
  Memcpy(Direction::kToDevice, data_dev_dest, data_host_src, bytes, async_arg);
}

void acc_memcpy_from_device(void* data_host_dest, void* data_dev_src,
                            size_t bytes) {
  LIBACC_ENTRY_POINT("acc_memcpy_from_device");
  Memcpy(Direction::kToHost, data_host_dest, data_dev_src, bytes,
         acc_async_sync);
}

void acc_memcpy_from_device_async(void* data_host_dest, void* data_dev_src,
                                  size_t bytes, int async_arg) {
  LIBACC_ENTRY_POINT("acc_memcpy_from_device_async");
  Memcpy(Direction::kToHost, data_host_dest, data_dev_src, bytes, async_arg);
}

void acc_memcpy_device(void* data_dev_dest, void* data_dev_src, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_memcpy_device");
  Memcpy(Direction::kWithinDevice, data_dev_dest, data_dev_src, bytes,
         acc_async_sync);
}

void acc_memcpy_device_async(void* data_dev_dest, void* data_dev_src,
                             size_t bytes, int async_arg) {
  LIBACC_ENTRY_POINT("acc_memcpy_device_async");
  Memcpy(Direction::kWithinDevice, data_dev_dest, data_dev_src, bytes,
         async_arg);
}

void acc_memcpy_d2d(void* data_arg_dest, void* data_arg_src, size_t bytes,
                    int dev_num_dest, int dev_num_src) {
  LIBACC_ENTRY_POINT("acc_memcpy_d2d");
  MemcpyBetween(data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src,
                acc_async_sync);
}

void acc_memcpy_d2d_async(void* data_arg_dest, void* data_arg_src, size_t bytes,
                          int dev_num_dest, int dev_num_src,
                          int async_arg_src) {
  LIBACC_ENTRY_POINT("acc_memcpy_d2d_async");
  MemcpyBetween(data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src,
                async_arg_src);
}

void accx_trim() {
  LIBACC_ENTRY_POINT("accx_trim");
  OrFail(ThreadState::Get().device().pool().Trim());
}

}  // extern "C"
}  // namespace libacc
