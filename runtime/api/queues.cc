// The routines that wait for queues, test them and share them with CUDA.

#include <algorithm>
#include <chrono>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "include/openacc.h"
#include "runtime/api/numbered_device.h"
#include "runtime/base/call_site.h"
#include "runtime/process/error.h"
#include "runtime/process/waits.h"

namespace libacc {
namespace {

static_assert(static_cast<int>(QueueId::kSync) == acc_async_sync);

DeviceRuntime& Current() { return ThreadState::Get().device(); }
QueueId QueueOf(int async) { return ThreadState::Get().Queue(async); }

// What a test looks at. Under LIBACC_SYNC, and for acc_async_sync, that holds
// only the work that the program has put on the CUDA stream itself.
QueueId TestedQueue(int async) {
  const QueueId queue = ThreadState::Get().NamedQueue(async);
  return queue == QueueId::kSync ? QueueId::kSyncStream : queue;
}

bool HasStreams(const DeviceRuntime& device) {
  return device.id().type == DeviceType::kNvidia;
}

void NoteIdle(const DeviceRuntime& device, QueueId queue) {
  Emit([&] {
    return Event{.kind = EventKind::kFoundIdle,
                 .device_id = device.id(),
                 .queue = queue};
  });
}

int Test(DeviceRuntime& device, int wait_arg) {
  const QueueId queue = TestedQueue(wait_arg);
  const bool idle = OrFail(device.queues().Test(queue));
  if (idle) NoteIdle(device, queue);
  return idle;
}

int TestAll(DeviceRuntime& device) {
  const bool idle = OrFail(device.queues().TestAll());
  if (idle) NoteIdle(device, QueueId::kSync);
  return idle;
}

// Returns the index of the first that is idle. The list has a real queue.
int PollUntilIdle(DeviceRuntime& device, absl::Span<const int> wait_args) {
  constexpr int kEagerRounds = 1000;
  for (int round = 0;; round = std::min(round + 1, kEagerRounds)) {
    for (const int& wait_arg : wait_args) {
      if (wait_arg != acc_async_sync &&
          OrFail(device.queues().Test(TestedQueue(wait_arg)))) {
        return static_cast<int>(&wait_arg - wait_args.data());
      }
    }
    if (round == kEagerRounds) {
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  }
}

int WaitAny(DeviceRuntime& device, int count, const int* wait_arg) {
  if (count < 0 || (count > 0 && wait_arg == nullptr)) {
    Fail(
        count < 0 ? acc_error_invalid_argument : acc_error_invalid_null_pointer,
        absl::InvalidArgumentError(
            absl::StrCat("can't wait for a list of ", count, " queues at ",
                         ToString(HostAddress(wait_arg)))));
  }
  if (std::count(wait_arg, wait_arg + count, acc_async_sync) == count)
    return -1;
  QueueId idle = QueueId::kSync;
  const EventScope scope([&] {
    return Event{.kind = EventKind::kWait,
                 .device_id = device.id(),
                 .queue = idle,
                 .for_any = true};
  });
  const int index = PollUntilIdle(device, absl::MakeSpan(wait_arg, count));
  idle = TestedQueue(wait_arg[index]);
  return index;
}

// `async_arg` is a queue of the current device. No stream waits for another
// device's, so the host does, which orders all later work on both.
QueueId WaitingQueue(int async_arg, int dev_num) {
  const QueueId queue = QueueOf(async_arg);
  return dev_num == ThreadState::Get().device_id().number ? queue
                                                          : QueueId::kSync;
}

}  // namespace

extern "C" {

int acc_async_test(int wait_arg) {
  LIBACC_ENTRY_POINT("acc_async_test");
  return Test(Current(), wait_arg);
}

int acc_async_test_device(int wait_arg, int dev_num) {
  LIBACC_ENTRY_POINT("acc_async_test_device");
  return Test(*NumberedDevice(dev_num), wait_arg);
}

int acc_async_test_all() {
  LIBACC_ENTRY_POINT("acc_async_test_all");
  return TestAll(Current());
}

int acc_async_test_all_device(int dev_num) {
  LIBACC_ENTRY_POINT("acc_async_test_all_device");
  return TestAll(*NumberedDevice(dev_num));
}

void acc_wait(int wait_arg) {
  LIBACC_ENTRY_POINT("acc_wait");
  Wait(Current(), QueueOf(wait_arg), QueueId::kSync);
}

void acc_wait_device(int wait_arg, int dev_num) {
  LIBACC_ENTRY_POINT("acc_wait_device");
  Wait(*NumberedDevice(dev_num), QueueOf(wait_arg), QueueId::kSync);
}

void acc_wait_async(int wait_arg, int async_arg) {
  LIBACC_ENTRY_POINT("acc_wait_async");
  Wait(Current(), QueueOf(wait_arg), QueueOf(async_arg));
}

void acc_wait_device_async(int wait_arg, int async_arg, int dev_num) {
  LIBACC_ENTRY_POINT("acc_wait_device_async");
  Wait(*NumberedDevice(dev_num), QueueOf(wait_arg),
       WaitingQueue(async_arg, dev_num));
}

void acc_wait_all() {
  LIBACC_ENTRY_POINT("acc_wait_all");
  WaitAll(Current(), QueueId::kSync);
}

void acc_wait_all_device(int dev_num) {
  LIBACC_ENTRY_POINT("acc_wait_all_device");
  WaitAll(*NumberedDevice(dev_num), QueueId::kSync);
}

void acc_wait_all_async(int async_arg) {
  LIBACC_ENTRY_POINT("acc_wait_all_async");
  WaitAll(Current(), QueueOf(async_arg));
}

void acc_wait_all_device_async(int async_arg, int dev_num) {
  LIBACC_ENTRY_POINT("acc_wait_all_device_async");
  WaitAll(*NumberedDevice(dev_num), WaitingQueue(async_arg, dev_num));
}

int acc_wait_any(int count, int wait_arg[]) {
  LIBACC_ENTRY_POINT("acc_wait_any");
  return WaitAny(Current(), count, wait_arg);
}

int acc_wait_any_device(int count, int wait_arg[], int dev_num) {
  LIBACC_ENTRY_POINT("acc_wait_any_device");
  return WaitAny(*NumberedDevice(dev_num), count, wait_arg);
}

void acc_async_wait(int wait_arg) {
  LIBACC_ENTRY_POINT("acc_async_wait");
  acc_wait(wait_arg);
}

void acc_async_wait_all() {
  LIBACC_ENTRY_POINT("acc_async_wait_all");
  acc_wait_all();
}

int acc_get_default_async() {
  LIBACC_ENTRY_POINT("acc_get_default_async");
  return static_cast<int>(ThreadState::Get().default_queue());
}

void acc_set_default_async(int async_arg) {
  LIBACC_ENTRY_POINT("acc_set_default_async");
  ThreadState::Get().SetDefaultQueue(async_arg);
}

void* acc_get_cuda_stream(int async_arg) {
  LIBACC_ENTRY_POINT("acc_get_cuda_stream");
  const QueueId queue = ThreadState::Get().NamedQueue(async_arg);
  if (queue == QueueId::kSync && !HasStreams(Current())) return nullptr;
  return OrFail(Current().queues().ShareStream(queue));
}

int acc_set_cuda_stream(int async_arg, void* stream) {
  LIBACC_ENTRY_POINT("acc_set_cuda_stream");
  const QueueId queue = ThreadState::Get().NamedQueue(async_arg);
  if (!HasStreams(Current())) return 0;
  OrFail(Current().queues().AdoptStream(queue, stream));
  return 1;
}

}  // extern "C"
}  // namespace libacc
