// The routines on present data.

#include <cstdio>

#include "include/accx.h"
#include "include/openacc.h"
#include "runtime/api/strict.h"
#include "runtime/base/call_site.h"
#include "runtime/data/messages.h"
#include "runtime/gcc/declared_lifetimes.h"
#include "runtime/process/directives.h"

namespace libacc {
namespace {

enum class Finalize : bool { kNo, kYes };

void Enter(Action action, void* data, size_t bytes, int async) {
  ThreadState& thread = gcc::BeginDirective();
  const QueueId queue = thread.Queue(async);
  const DataClause clause = {RoutineRange(data, bytes), action};
  if (clause.range.empty()) return;
  Perform(thread, {Operation::kCheckAndEnter, {{&clause, 1}, {}, queue}});
}

void* EnterAndLocate(Action action, void* data, size_t bytes) {
  ThreadState& thread = gcc::BeginDirective();
  const DataClause clause = {RoutineRange(data, bytes), action};
  if (clause.range.empty()) return DevicePointer(thread.device(), data);
  return Perform(thread, {Operation::kEnterAndExpose, {{&clause, 1}}});
}

void Exit(Action action, Finalize finalize, void* data, size_t bytes,
          int async) {
  ThreadState& thread = ThreadState::Get();
  const QueueId queue = thread.Queue(async);
  const DataClause clause = {.range = RoutineRange(data, bytes),
                             .action = action,
                             .finalize = finalize == Finalize::kYes};
  if (clause.range.empty()) return;
  RequirePresentIfStrict(thread.device(), clause.range);
  Perform(thread, {Operation::kExitData, {{&clause, 1}, {}, queue}});
}

void Update(Direction direction, void* data, size_t bytes, int async) {
  ThreadState& thread = gcc::BeginDirective();
  const UpdateClause clause = {RoutineRange(data, bytes), direction};
  Perform(thread,
          {Operation::kUpdate, {.queue = thread.Queue(async)}, {&clause, 1}});
}

void Attach(void** pointer, int async) {
  ThreadState& thread = ThreadState::Get();
  const QueueId queue = thread.Queue(async);
  const PointerClause clause = {RoutineRange(pointer, sizeof *pointer)};
  if (pointer == nullptr) return;
  Perform(thread, {Operation::kEnterData, {{}, {&clause, 1}, queue}});
}

void Detach(Finalize finalize, void** pointer, int async) {
  ThreadState& thread = ThreadState::Get();
  const PointerClause clause = {
      .pointer = RoutineRange(pointer, sizeof *pointer),
      .finalize = finalize == Finalize::kYes};
  Perform(thread,
          {Operation::kExitData, {{}, {&clause, 1}, thread.Queue(async)}});
}

}  // namespace

extern "C" {

void* acc_copyin(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_copyin");
  return EnterAndLocate(Action::kCopyIn, data_arg, bytes);
}

void* acc_pcopyin(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_pcopyin");
  return EnterAndLocate(Action::kCopyIn, data_arg, bytes);
}

void* acc_present_or_copyin(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_present_or_copyin");
  return EnterAndLocate(Action::kCopyIn, data_arg, bytes);
}

void acc_copyin_async(void* data_arg, size_t bytes, int async_arg) {
  LIBACC_ENTRY_POINT("acc_copyin_async");
  Enter(Action::kCopyIn, data_arg, bytes, async_arg);
}

void* acc_create(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_create");
  return EnterAndLocate(Action::kCreate, data_arg, bytes);
}

void* acc_pcreate(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_pcreate");
  return EnterAndLocate(Action::kCreate, data_arg, bytes);
}

void* acc_present_or_create(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_present_or_create");
  return EnterAndLocate(Action::kCreate, data_arg, bytes);
}

void acc_create_async(void* data_arg, size_t bytes, int async_arg) {
  LIBACC_ENTRY_POINT("acc_create_async");
  Enter(Action::kCreate, data_arg, bytes, async_arg);
}

void accx_copyin_without_result(void* data, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_copyin");
  Enter(Action::kCopyIn, data, bytes, acc_async_sync);
}

void accx_create_without_result(void* data, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_create");
  Enter(Action::kCreate, data, bytes, acc_async_sync);
}

void acc_copyout(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_copyout");
  Exit(Action::kCopyOut, Finalize::kNo, data_arg, bytes, acc_async_sync);
}

void acc_copyout_async(void* data_arg, size_t bytes, int async_arg) {
  LIBACC_ENTRY_POINT("acc_copyout_async");
  Exit(Action::kCopyOut, Finalize::kNo, data_arg, bytes, async_arg);
}

void acc_copyout_finalize(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_copyout_finalize");
  Exit(Action::kCopyOut, Finalize::kYes, data_arg, bytes, acc_async_sync);
}

void acc_copyout_finalize_async(void* data_arg, size_t bytes, int async_arg) {
  LIBACC_ENTRY_POINT("acc_copyout_finalize_async");
  Exit(Action::kCopyOut, Finalize::kYes, data_arg, bytes, async_arg);
}

void acc_delete(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_delete");
  Exit(Action::kDelete, Finalize::kNo, data_arg, bytes, acc_async_sync);
}

void acc_delete_async(void* data_arg, size_t bytes, int async_arg) {
  LIBACC_ENTRY_POINT("acc_delete_async");
  Exit(Action::kDelete, Finalize::kNo, data_arg, bytes, async_arg);
}

void acc_delete_finalize(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_delete_finalize");
  Exit(Action::kDelete, Finalize::kYes, data_arg, bytes, acc_async_sync);
}

void acc_delete_finalize_async(void* data_arg, size_t bytes, int async_arg) {
  LIBACC_ENTRY_POINT("acc_delete_finalize_async");
  Exit(Action::kDelete, Finalize::kYes, data_arg, bytes, async_arg);
}

void acc_update_device(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_update_device");
  Update(Direction::kToDevice, data_arg, bytes, acc_async_sync);
}

void acc_update_device_async(void* data_arg, size_t bytes, int async_arg) {
  LIBACC_ENTRY_POINT("acc_update_device_async");
  Update(Direction::kToDevice, data_arg, bytes, async_arg);
}

void acc_update_self(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_update_self");
  Update(Direction::kToHost, data_arg, bytes, acc_async_sync);
}

void acc_update_self_async(void* data_arg, size_t bytes, int async_arg) {
  LIBACC_ENTRY_POINT("acc_update_self_async");
  Update(Direction::kToHost, data_arg, bytes, async_arg);
}

void acc_attach(void** ptr_addr) {
  LIBACC_ENTRY_POINT("acc_attach");
  Attach(ptr_addr, acc_async_sync);
}

void acc_attach_async(void** ptr_addr, int async_arg) {
  LIBACC_ENTRY_POINT("acc_attach_async");
  Attach(ptr_addr, async_arg);
}

void acc_detach(void** ptr_addr) {
  LIBACC_ENTRY_POINT("acc_detach");
  Detach(Finalize::kNo, ptr_addr, acc_async_sync);
}

void acc_detach_async(void** ptr_addr, int async_arg) {
  LIBACC_ENTRY_POINT("acc_detach_async");
  Detach(Finalize::kNo, ptr_addr, async_arg);
}

void acc_detach_finalize(void** ptr_addr) {
  LIBACC_ENTRY_POINT("acc_detach_finalize");
  Detach(Finalize::kYes, ptr_addr, acc_async_sync);
}

void acc_detach_finalize_async(void** ptr_addr, int async_arg) {
  LIBACC_ENTRY_POINT("acc_detach_finalize_async");
  Detach(Finalize::kYes, ptr_addr, async_arg);
}

void* acc_deviceptr(void* data_arg) {
  LIBACC_ENTRY_POINT("acc_deviceptr");
  return DevicePointer(ThreadState::Get().device(), data_arg);
}

void* acc_hostptr(void* data_dev) {
  LIBACC_ENTRY_POINT("acc_hostptr");
  DeviceRuntime& device = ThreadState::Get().device();
  if (device.shares_memory()) return data_dev;
  return device.environment().HostAddressOf(DeviceAddress(data_dev)).pointer();
}

// With no bytes, it asks about the address alone.
int acc_is_present(void* data_arg, size_t bytes) {
  LIBACC_ENTRY_POINT("acc_is_present");
  DeviceRuntime& device = ThreadState::Get().device();
  if (device.shares_memory()) return data_arg != nullptr;
  gcc::ReleaseEndedData();
  const HostRange range = {HostAddress(data_arg), bytes > 0 ? bytes : 1};
  return static_cast<bool>(device.environment().Locate(range).device);
}

int accx_get_counts(const void* data, size_t* structured, size_t* dynamic) {
  LIBACC_ENTRY_POINT("accx_get_counts");
  LockedEnvironment locked(ThreadState::Get().device().environment());
  const Mapping* const mapping = locked.table().Find(HostAddress(data));
  if (mapping == nullptr) return 0;
  if (structured != nullptr) *structured = mapping->structured;
  if (dynamic != nullptr) *dynamic = mapping->dynamic;
  return 1;
}

void acc_present_dump() {
  LIBACC_ENTRY_POINT("acc_present_dump");
  DeviceRuntime& device = ThreadState::Get().device();
  std::fputs(DumpTable(device.environment()).c_str(), stderr);
}

}  // extern "C"
}  // namespace libacc
