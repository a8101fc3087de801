#include "runtime/process/directives.h"

#include "absl/strings/str_cat.h"
#include "runtime/data/enter.h"
#include "runtime/data/exit.h"
#include "runtime/data/exposure.h"
#include "runtime/data/host_lifetime.h"
#include "runtime/data/leftovers.h"
#include "runtime/data/messages.h"
#include "runtime/data/update.h"
#include "runtime/process/error.h"
#include "runtime/process/process.h"
#include "runtime/prof/notices.h"

namespace libacc {
namespace {

// Where memory is shared, the event is all that there is to a data directive.
void NoteOnly(EventKind kind, const DeviceRuntime& device, QueueId queue) {
  const EventScope scope([&] {
    return Event{.kind = kind, .device_id = device.id(), .queue = queue};
  });
}

// GCC ends `data` and `host_data` with the same call.
absl::Status Leave(const ThreadState::OpenRegion& open) {
  const auto leave = [&] {
    return EndRegion(open.device->environment(), open.region, open.queue,
                     Construct::kData);
  };
  if (!open.is_host_data) return leave();
  const ParentConstructScope parent(acc_construct_host_data);
  return leave();
}

absl::Status NotPresent(DeviceRuntime& device, const Request& request) {
  Transaction transaction(device.environment());
  return NotPresentError(transaction, request);
}

}  // namespace

void FailWithBadRange(HostRange range) {
  const auto signed_size = static_cast<ptrdiff_t>(range.size);
  if (signed_size >= 0) {
    Fail(acc_error_invalid_data_section,
         absl::InvalidArgumentError(
             absl::StrCat(range.size, " bytes at ", ToString(range.begin),
                          " run past the end of the address space")));
  }
  Fail(
      acc_error_invalid_data_section,
      absl::InvalidArgumentError(absl::StrCat(
          "the data at ", ToString(range.begin), " has a negative size, ",
          signed_size,
          " bytes\n  Check the section's bounds. An update that runs backwards "
          "needs the wrapper acc-gfortran.")));
}

void EnterData(ThreadState& thread, const Directive& directive) {
  DeviceRuntime& device = thread.device();
  if (device.shares_memory()) {
    return NoteOnly(EventKind::kEnter, device, directive.queue);
  }
  ReleaseEndedData();
  OrFail(EnterData(device.environment(), directive));
}

void* EnterAndExpose(ThreadState& thread, const DataClause& clause) {
  DeviceRuntime& device = thread.device();
  if (device.shares_memory()) {
    NoteOnly(EventKind::kEnter, device, QueueId::kSync);
    return clause.range.begin.pointer();
  }
  ReleaseEndedData();
  return OrFail(EnterAndExpose(device.environment(), clause)).pointer();
}

void ExitData(ThreadState& thread, const Directive& directive) {
  DeviceRuntime& device = thread.device();
  if (device.shares_memory()) {
    return NoteOnly(EventKind::kExit, device, directive.queue);
  }
  OrFail(ExitData(device.environment(), directive));
}

void Update(ThreadState& thread, absl::Span<const UpdateClause> clauses,
            QueueId queue) {
  DeviceRuntime& device = thread.device();
  if (device.shares_memory())
    return NoteOnly(EventKind::kUpdate, device, queue);
  OrFail(Update(device.environment(), clauses, queue));
}

void BeginRegion(ThreadState& thread, const Directive& directive) {
  DeviceRuntime& device = thread.device();
  ThreadState::OpenRegion& open = thread.PushRegion();
  open.is_host_data = false;
  if (!device.shares_memory()) {
    open.device = &device;
    OrFail(BeginRegion(device.environment(), directive, open.region));
  } else if (IsObserved()) {
    open.device = &device;  // For the event of its end.
    NoteOnly(EventKind::kEnter, device, directive.queue);
  }
}

void BeginHostData(ThreadState& thread, const Directive& directive) {
  BeginRegion(thread, directive);
  thread.InnermostRegion().is_host_data = IsObserved();
}

void EndRegion(ThreadState& thread) {
  const ThreadState::OpenRegion& open = thread.InnermostRegion();
  // A shutdown has ended the lifetime of all the device's data.
  if (open.device != nullptr && !open.device->closed() &&
      !EndPresentRegion(open.device->environment(), open.region)) {
    OrFail(Leave(open));
    if (open.awaits_end) OrFail(open.device->queues().Wait(open.queue));
    if (open.device != thread.bound_device()) ThreadState::ReturnToOwnDevice();
  }
  thread.PopRegion();
}

void ComputeOnHost(HostFunction function, void* arguments) {
  const EventScope scope([] { return Event{.kind = EventKind::kCompute}; });
  function(arguments);
}

void AwaitQueueOnHost(ThreadState& thread, int async) {
  DeviceRuntime* const device = thread.bound_device();
  if (device == nullptr || device->shares_memory()) return;
  const QueueId queue = thread.NamedQueue(async);
  if (queue != QueueId::kSync) OrFail(device->queues().Wait(queue));
}

void FollowDeclared(ThreadState& thread, const Directive& directive) {
  DeviceRuntime& device = thread.device();
  if (device.shares_memory()) return;
  OrFail(FollowDeclared(device.environment(), directive));
}

void EndHostMemory(HostRange memory) {
  const auto end_on = [&](DeviceRuntime& device) {
    if (device.closed() || !device.environment().OverlapsAny(memory)) return;
    OrFail(EndHostMemory(device.environment(), memory));
    ThreadState::ReturnToOwnDevice();
  };
  DeviceRuntime* const own = ThreadState::Get().bound_device();
  if (own != nullptr && Process::CountOpenDevices() == 1) return end_on(*own);
  for (const auto& device : Process::AllOpenDevices()) end_on(*device);
}

void* ExposePointer(DeviceRuntime& device, const void* data) {
  return OrFail(Expose(device.environment(), HostAddress(data))).pointer();
}

void* RequireDevicePointer(DeviceRuntime& device, const char* role,
                           HostRange range, const char* name) {
  if (!device.shares_memory() && !range.empty() &&
      !device.environment().Locate(range).device) {
    Fail(NotPresent(device, {role, range, name}));
  }
  return DevicePointer(device, range.begin.pointer());
}

}  // namespace libacc
