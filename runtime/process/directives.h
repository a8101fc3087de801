// The directives, on the calling thread's current device. Both front ends
// decode their arguments and end here. An error ends the process.

#ifndef RUNTIME_PROCESS_DIRECTIVES_H_
#define RUNTIME_PROCESS_DIRECTIVES_H_

#include <cstddef>

#include "absl/types/span.h"
#include "runtime/clause/compute.h"
#include "runtime/data/present_region.h"
#include "runtime/process/thread_state.h"

namespace libacc {

[[noreturn]] void FailWithBadRange(HostRange range);

// The bytes that a program names; empty for a null pointer, whatever the size.
inline HostRange NamedRange(const void* data, size_t bytes) {
  const HostRange range = {HostAddress(data), data != nullptr ? bytes : 0};
  if (range.wraps() || bytes > PTRDIFF_MAX) [[unlikely]] {
    if (data != nullptr) FailWithBadRange(range);
  }
  return range;
}

void EnterData(ThreadState& thread, const Directive& directive);
// Returns the device address of the clause's data.
void* EnterAndExpose(ThreadState& thread, const DataClause& clause);
void ExitData(ThreadState& thread, const Directive& directive);
void Update(ThreadState& thread, absl::Span<const UpdateClause> clauses,
            QueueId queue);

void BeginRegion(ThreadState& thread, const Directive& directive);
void BeginHostData(ThreadState& thread, const Directive& directive);
// See data/present_region.h. It opens no region if it returns false.
template <typename ClauseAt>
bool BeginPresentRegion(ThreadState& thread, size_t count, ClauseAt clause_at,
                        absl::Span<const PointerClause> pointers = {}) {
  DeviceRuntime& device = thread.device();
  ThreadState::OpenRegion& open = thread.PushRegion();
  if (device.shares_memory() ||
      !BeginPresentRegion(device.environment(), count, clause_at, pointers,
                          open.region)) {
    thread.PopRegion();
    return false;
  }
  open.device = &device;
  return true;
}
void EndRegion(ThreadState& thread);

// Runs the compiler's host version of a kernel, at once and on host memory.
void ComputeOnHost(HostFunction function, void* arguments);

// What comes before it: a construct that stays on the host still has its place
// in its queue. This starts no device.
void AwaitQueueOnHost(ThreadState& thread, int async);

// See data/host_lifetime.h. The second acts on every open device.
void FollowDeclared(ThreadState& thread, const Directive& directive);
void EndHostMemory(HostRange memory);

void* ExposePointer(DeviceRuntime& device, const void* data);

// The device address for the program; null if the data is absent.
inline void* DevicePointer(DeviceRuntime& device, const void* data) {
  if (device.shares_memory()) return const_cast<void*>(data);
  const auto [address, exposure] =
      device.environment().Locate({HostAddress(data), 1});
  if (!address || exposure == Exposure::kExposed) return address.pointer();
  return ExposePointer(device, data);
}
// The same where absent data is an error. `role` names the data in it.
void* RequireDevicePointer(DeviceRuntime& device, const char* role,
                           HostRange range, const char* name = nullptr);

}  // namespace libacc

#endif  // RUNTIME_PROCESS_DIRECTIVES_H_
