// The one way in. The compiler's facts, GCC's calls and the routines all decode
// their arguments into a Command, and end in Perform. An error ends the
// process.

#ifndef RUNTIME_PROCESS_DIRECTIVES_H_
#define RUNTIME_PROCESS_DIRECTIVES_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/types/span.h"
#include "runtime/clause/compute.h"
#include "runtime/data/present_region.h"
#include "runtime/data/present_row.h"
#include "runtime/device/module.h"
#include "runtime/process/error.h"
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

enum class Operation : uint8_t {
  kEnterData,
  kCheckAndEnter,   // As a routine does, which refuses bad memory of any size.
  kEnterAndExpose,  // The same for one clause, whose device address is wanted.
  kExitData,
  kUpdate,
  kEnterDeclared,  // For these three, see data/host_lifetime.h.
  kExitDeclared,
  kFollowDeclared,
  kBeginRegion,  // EndRegion ends it.
  kCompute,
  kComputeOnHost,  // On host addresses, in its queue's turn. It starts no
                   // device.
  kWait,           // Nothing but the `wait` clauses.
};

struct WaitClauses {
  absl::Span<const int> queues = {};  // As async arguments.
  bool for_all = false;
  std::optional<int> device = {};  // Its number, if not the current one's.
};

struct Command {
  Operation operation;
  Directive directive;
  absl::Span<const UpdateClause> updates = {};
  WaitClauses waits = {};
  const char* advice = nullptr;  // One more line, if data is not present.

  // For a compute construct.
  HostFunction kernel = nullptr;
  Geometry geometry = {};
  const ComputeConstruct* construct = nullptr;  // On a device.
  void** host_arguments = nullptr;              // On the host.
};

// On the calling thread's current device. Returns the device address for
// kEnterAndExpose, and otherwise null.
void* Perform(ThreadState& thread, const Command& command);

// Two short ways, which do what Perform would or else nothing, and say which.
// Perform tries them itself; a front end may do so before it decodes in full.

// See data/present_row.h.
inline bool UpdatePresentRow(ThreadState& thread, HostRange row,
                             Direction direction, QueueId queue) {
  DeviceRuntime& device = thread.device();
  if (device.shares_memory()) return false;
  RowUpdates& rows = thread.row_updates();
  if (direction == Direction::kToHost &&
      rows.DownloadNext(device.environment(), row, queue))
    return true;
  const absl::StatusOr<bool> is_done =
      rows.Update(device.environment(), row, direction, queue);
  if (!is_done.ok()) [[unlikely]] {
    Fail(is_done.status());
  }
  return *is_done;
}

// See data/present_region.h.
template <typename ClauseAt>
bool BeginPresentRegion(ThreadState& thread, size_t count, ClauseAt clause_at,
                        absl::Span<const PointerClause> pointers = {}) {
  DeviceRuntime& device = thread.device();
  ThreadState::OpenRegion& open = thread.PushRegionToFill();
  if (device.shares_memory() ||
      !BeginPresentRegion(device.environment(), count, clause_at, pointers,
                          open.region)) {
    thread.PopRegion();
    return false;
  }
  open.device = &device;
  return true;
}
void EndRegionInFull(ThreadState& thread);

inline void EndRegion(ThreadState& thread) {
  ThreadState::OpenRegion& open = thread.InnermostRegion();
  Region& region = open.region;
  if (open.device == nullptr || open.device->closed() ||
      !EndPresentRegion(open.device->environment(), region)) {
    return EndRegionInFull(thread);
  }
  if (!region.clauses.empty() || !region.views.empty()) region.Clear();
  thread.PopRegion();
}

// See data/host_lifetime.h. It acts on every open device.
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
