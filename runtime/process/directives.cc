#include "runtime/process/directives.h"

#include "absl/strings/str_cat.h"
#include "runtime/data/enter.h"
#include "runtime/data/exit.h"
#include "runtime/data/exposure.h"
#include "runtime/data/host_lifetime.h"
#include "runtime/data/messages.h"
#include "runtime/data/update.h"
#include "runtime/launch/launch.h"
#include "runtime/process/error.h"
#include "runtime/process/process.h"
#include "runtime/process/waits.h"
#include "runtime/prof/notices.h"

namespace libacc {
namespace {

EventKind EventOf(Operation operation) {
  switch (operation) {
    case Operation::kExitData:
    case Operation::kExitDeclared:
      return EventKind::kExit;
    case Operation::kUpdate:
      return EventKind::kUpdate;
    case Operation::kCompute:
      return EventKind::kCompute;
    default:
      return EventKind::kEnter;
  }
}

void AwaitClauses(ThreadState& thread, const WaitClauses& waits,
                  QueueId waiting) {
  const DeviceId own = thread.device_id();
  const DeviceId id = {own.type, waits.device.value_or(own.number)};
  DeviceRuntime& device = id == own ? thread.device() : thread.Open(id);
  if (id != own)
    waiting = QueueId::kSync;  // Two devices' queues have no order.
  if (waits.for_all) WaitAll(device, waiting);
  for (const int queue : waits.queues)
    Wait(device, thread.Queue(queue), waiting);
  if (id != own) ThreadState::ReturnToOwnDevice();
}

bool HasWaits(const Command& command) {
  return command.waits.for_all || !command.waits.queues.empty();
}

void ComputeOnHost(ThreadState& thread, const Command& command) {
  if (DeviceRuntime* const device = thread.bound_device()) {
    if (HasWaits(command)) AwaitClauses(thread, command.waits, QueueId::kSync);
    const QueueId queue = command.directive.queue;
    if (queue != QueueId::kSync) OrFail(device->queues().Wait(queue));
    // Under LIBACC_SYNC its stream may still hold work of the program's own.
    if (device->settings().sync) OrFail(device->queues().WaitForBusy());
  }
  const EventScope scope([] { return Event{.kind = EventKind::kCompute}; });
  command.kernel(static_cast<void*>(command.host_arguments));
}

// Where memory is shared, the event is all that there is to a data directive.
void* PerformOnSharedMemory(ThreadState& thread, DeviceRuntime& device,
                            const Command& command) {
  const Operation operation = command.operation;
  if (operation >= Operation::kCompute ||
      operation == Operation::kFollowDeclared) {
    return nullptr;
  }
  if (operation == Operation::kBeginRegion) {
    // The device is there for the event of its end.
    thread.PushRegion().device = IsObserved() ? &device : nullptr;
  }
  const EventScope scope([&] {
    return Event{.kind = EventOf(operation),
                 .device_id = device.id(),
                 .queue = command.directive.queue};
  });
  return operation == Operation::kEnterAndExpose
             ? command.directive.data[0].range.begin.pointer()
             : nullptr;
}

absl::Status BeginRegion(ThreadState& thread, const Directive& directive) {
  const auto clause_at = [&](size_t i) {
    const DataClause& clause = directive.data[i];
    return clause.parent ? std::nullopt : std::optional(clause);
  };
  if (BeginPresentRegion(thread, directive.data.size(), clause_at,
                         directive.pointers)) {
    return absl::OkStatus();
  }
  DeviceRuntime& device = thread.device();
  ThreadState::OpenRegion& open = thread.PushRegion();
  open.device = &device;
  return BeginRegion(device.environment(), directive, open.region);
}

absl::Status Update(ThreadState& thread, absl::Span<const UpdateClause> clauses,
                    QueueId queue) {
  if (clauses.size() == 1 && clauses[0].shape == nullptr &&
      UpdatePresentRow(thread, clauses[0].range, clauses[0].direction, queue)) {
    return absl::OkStatus();
  }
  return Update(thread.device().environment(), clauses, queue);
}

absl::Status PerformOnDevice(ThreadState& thread, DeviceRuntime& device,
                             const Command& command) {
  DataEnvironment& environment = device.environment();
  const Directive& directive = command.directive;
  switch (command.operation) {
    case Operation::kEnterData:
      return EnterData(environment, directive);
    case Operation::kCheckAndEnter:
      return CheckAndEnter(environment, directive);
    case Operation::kExitData:
      return ExitData(environment, directive);
    case Operation::kUpdate:
      return Update(thread, command.updates, directive.queue);
    case Operation::kEnterDeclared:
      return EnterDeclared(environment, directive);
    case Operation::kExitDeclared:
      return ExitDeclared(environment, directive);
    case Operation::kFollowDeclared:
      return FollowDeclared(environment, directive);
    case Operation::kBeginRegion:
      return BeginRegion(thread, directive);
    case Operation::kCompute:
      return Compute(environment, device.program(), command.kernel,
                     command.geometry, *command.construct);
    case Operation::kEnterAndExpose:
    case Operation::kComputeOnHost:
    case Operation::kWait:
      break;
  }
  return absl::OkStatus();
}

absl::Status NotPresent(DeviceRuntime& device, const Request& request) {
  LockedEnvironment locked(device.environment());
  return NotPresentError(locked, request);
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

void* Perform(ThreadState& thread, const Command& command) {
  if (command.operation == Operation::kComputeOnHost) {
    ComputeOnHost(thread, command);
    return nullptr;
  }
  const Directive& directive = command.directive;
  DeviceRuntime& device = thread.device();
  EarlyStart start;
  if (HasWaits(command)) {
    if (command.operation != Operation::kWait) {
      start.Raise(EventOf(command.operation), device.id(), directive.queue);
    }
    AwaitClauses(thread, command.waits, directive.queue);
  }
  if (device.shares_memory())
    return PerformOnSharedMemory(thread, device, command);

  if (command.operation == Operation::kEnterAndExpose) {
    return OrFail(EnterAndExpose(device.environment(), directive.data[0]))
        .pointer();
  }
  const absl::Status status = PerformOnDevice(thread, device, command);
  if (status.ok()) [[likely]] {
    return nullptr;
  }
  if (!absl::IsNotFound(status) || command.advice == nullptr) Fail(status);
  Fail(absl::NotFoundError(
      absl::StrCat(status.message(), "\n  ", command.advice)));
}

void EndRegionInFull(ThreadState& thread) {
  ThreadState::OpenRegion& open = thread.InnermostRegion();
  // A shutdown has ended the lifetime of all the device's data.
  if (open.device != nullptr && !open.device->closed()) {
    OrFail(EndRegion(open.device->environment(), open.region, open.queue,
                     Construct::kData));
    if (open.awaits_end) OrFail(open.device->queues().Wait(open.queue));
    if (open.device != thread.bound_device()) ThreadState::ReturnToOwnDevice();
  }
  open.region.Clear();
  thread.PopRegion();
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
