#include "runtime/launch/launch.h"

#include <algorithm>
#include <cstring>

#include "absl/cleanup/cleanup.h"
#include "absl/container/fixed_array.h"
#include "runtime/base/status.h"
#include "runtime/data/enter.h"
#include "runtime/data/exit.h"
#include "runtime/data/host_memory.h"
#include "runtime/data/messages.h"
#include "runtime/launch/argument_builder.h"
#include "runtime/launch/private_memory.h"
#include "runtime/launch/temporaries.h"
#include "runtime/launch/unnamed_members.h"

namespace libacc {
namespace {

using Bytes = absl::FixedArray<std::byte, 2048>;

// One kernel with its arguments, on its way to a queue.
struct Launch {
  const DeviceServices& services;
  QueueId queue;
  Kernel& kernel;
  Geometry geometry;
  const Arguments& arguments;
};

absl::Status UploadArguments(const Launch& launch, DeviceAddress block) {
  Bytes bytes(launch.arguments.bytes.begin(), launch.arguments.bytes.end());
  Relocate(launch.arguments, block, absl::MakeSpan(bytes));
  return launch.services.copier.Write(block, bytes,
                                      {launch.queue, SeenBy::kLibacc});
}

// Leaves alone what the kernel did not change: it may lie in read-only memory.
absl::Status AwaitResults(const Launch& launch, DeviceAddress block) {
  const Arguments& arguments = launch.arguments;
  Bytes bytes(arguments.bytes.size());
  RETURN_IF_ERROR(launch.services.copier.Download(
      {HostAddress(bytes.data()), bytes.size()}, block,
      {launch.queue, SeenBy::kLibacc, /*is_for_libacc=*/true}));
  if (launch.queue != QueueId::kSync) {
    RETURN_IF_ERROR(launch.services.queues.Wait(launch.queue));
  }
  for (const auto& [offset, size, result, is_read_only] :
       arguments.temporaries) {
    if (result &&
        std::memcmp(&bytes[offset], &arguments.bytes[offset], size) != 0) {
      std::memcpy(result.pointer(), &bytes[offset], size);
    }
  }
  return absl::OkStatus();
}

absl::Status QueueResults(const Launch& launch, DeviceAddress block) {
  for (const auto& [offset, size, result, is_read_only] :
       launch.arguments.temporaries) {
    if (!result || IsReadOnly(result)) continue;
    RETURN_IF_ERROR(launch.services.copier.Download(
        {result, size}, block + offset, {launch.queue, SeenBy::kLibacc}));
  }
  return absl::OkStatus();
}

absl::Status LaunchFromMemory(const Launch& launch,
                              const ArgumentBuilder& builder) {
  const DeviceServices& services = launch.services;
  DeviceRange block = {{}, launch.arguments.bytes.size()};
  const absl::Cleanup free_block = [&] {
    if (block.begin) services.pool.FreeOn(launch.queue, block);
  };
  if (!block.empty()) {
    ASSIGN_OR_RETURN(block.begin,
                     services.pool.AllocateOn(launch.queue, block.size));
    RETURN_IF_ERROR(UploadArguments(launch, block.begin));
  }
  RETURN_IF_ERROR(services.queues.Submit(launch.queue, [&](Stream& stream) {
    return launch.kernel.Launch(stream, launch.geometry, launch.arguments,
                                block.begin);
  }));

  if (launch.queue == QueueId::kSync) {
    return builder.has_results() ? AwaitResults(launch, block.begin)
                                 : services.queues.Wait(QueueId::kSync);
  }
  return builder.has_implicit_results() ? AwaitResults(launch, block.begin)
                                        : QueueResults(launch, block.begin);
}

absl::Status Run(const Launch& launch, const ArgumentBuilder& builder) {
  const bool is_sync = launch.queue == QueueId::kSync;
  const Kernel::Completion completion =
      is_sync ? Kernel::Completion::kAwaited : Kernel::Completion::kQueued;
  if ((!is_sync && builder.has_results()) ||
      !launch.kernel.CanLaunchDirectly(launch.arguments, completion)) {
    return LaunchFromMemory(launch, builder);
  }
  return launch.services.queues.Submit(launch.queue, [&](Stream& stream) {
    return launch.kernel.LaunchDirectly(stream, launch.geometry,
                                        launch.arguments, completion);
  });
}

// The part of a compute construct that its clauses describe.
class ConstructEntry {
 public:
  absl::Status Run(DataEnvironment& environment,
                   const ComputeConstruct& construct) {
    const Directive& directive = construct.directive;
    const EventScope scope([&] {
      return Event{.kind = EventKind::kEnter,
                   .device_id = environment.services().id,
                   .queue = directive.queue,
                   .implicit = true};
    });
    region_.views.assign(construct.views.begin(), construct.views.end());
    // A cell that is present is attached like any other pointer.
    absl::InlinedVector<PointerClause, 16> pointers(directive.pointers.begin(),
                                                    directive.pointers.end());
    for (const PointerCell& cell : construct.cells) {
      if (cell.value == PointerCell::Value::kHostAddress) {
        pointers.push_back(cell.pointer);
      }
    }

    Transaction transaction(environment, directive.queue);
    transaction.AssumeImplicit();
    transaction.AwaitTransits({directive.data, pointers});
    FindTemporaries(transaction, construct, clauses_);
    RETURN_IF_ERROR(Enter(transaction, Construct::kCompute,
                          {clauses_.mapped, pointers, directive.queue},
                          construct.structs, region_));
    builder_.Bind(transaction.table(), construct, clauses_.temporary, region_);
    // Threads that copy the same variable share it; here they take turns.
    results_.Begin(transaction, builder_.ResultRanges());
    return transaction.Commit();
  }

  ArgumentBuilder& builder() { return builder_; }
  Region& region() { return region_; }
  void ReleaseResults() { results_.End(); }

 private:
  DividedClauses clauses_;
  Region region_;
  ArgumentBuilder builder_;
  Transit results_;
};

// Memory from acc_malloc. A 1-based or `end` pointer lies just outside it.
bool IsNearPool(Pool& pool, HostAddress value) {
  const DeviceAddress address(value.value());
  return !pool.SlabOf(address + kPageBytes).empty() ||
         !pool.SlabOf(address).empty() || !pool.SlabOf(address - 1).empty();
}

// Such a pointer is no error unless the kernel follows it, and on a GPU it may
// lead to managed or pinned memory. So it is named only if the kernel faults.
void PassAbsentPointers(const DeviceServices& services, Program& program,
                        const LoadedKernel& loaded, ArgumentBuilder& builder) {
  absl::InlinedVector<AbsentPointer, 4> pointers;
  for (const Translation* translation : builder.absent()) {
    const HostAddress value = LoadPointer(translation->cell);
    if (IsNearPool(services.pool, value) ||
        IsNearPool(services.pool, translation->anchor)) {
      continue;
    }
    pointers.push_back({translation->name, value});
    if (translation->is_only_followed) {
      builder.SetCell(translation->cell, loaded.kernel->PassAbsent(value));
    }
  }
  if (!pointers.empty()) program.NoteAbsent(loaded.function->host, pointers);
}

absl::StatusOr<Geometry> ChooseGeometry(const LoadedKernel& loaded,
                                        Geometry requested,
                                        const Arguments& arguments,
                                        absl::Span<const Scratch> scratch,
                                        PrivateMemory& memory) {
  ASSIGN_OR_RETURN(Geometry geometry,
                   loaded.kernel->ChooseGeometry(requested, arguments));
  if (scratch.empty()) return geometry;
  if (requested.gangs == 0 && loaded.function->geometry.gangs == 0) {
    geometry.gangs = memory.AffordableGangs(scratch, geometry);
  }
  for (const Scratch& one : scratch) RETURN_IF_ERROR(memory.Add(one, geometry));
  return geometry;
}

}  // namespace

absl::Status Compute(DataEnvironment& environment, Program& program,
                     HostFunction function, Geometry requested,
                     const ComputeConstruct& construct) {
  const DeviceServices& services = environment.services();
  const QueueId queue = construct.directive.queue;
  const EventScope compute_scope([&] {
    return Event{
        .kind = EventKind::kCompute, .device_id = services.id, .queue = queue};
  });
  ASSIGN_OR_RETURN(const LoadedKernel loaded, program.PrepareLaunch(function));
  if (loaded.kernel->MayStoreAddress()) [[unlikely]] {
    RETURN_IF_ERROR(services.copier.StopDeferring());
  }
  ConstructEntry entry;
  RETURN_IF_ERROR(entry.Run(environment, construct));
  ArgumentBuilder& builder = entry.builder();
  RETURN_IF_ERROR(builder.Capture(services.queues, *loaded.kernel));
  UnnamedMembers unnamed(services, queue, entry.region().unnamed);
  RETURN_IF_ERROR(unnamed.Send());
  if (!builder.absent().empty()) {
    PassAbsentPointers(services, program, loaded, builder);
  }
  PrivateMemory memory(environment, queue, builder);
  for (const FirstPrivate& copy : construct.firstprivates) {
    RETURN_IF_ERROR(memory.Add(copy));
  }

  const Arguments arguments = builder.arguments();
  ASSIGN_OR_RETURN(
      const Geometry geometry,
      ChooseGeometry(loaded, requested, arguments, construct.scratch, memory));
  const Launch launch = {services, queue, *loaded.kernel, geometry, arguments};
  {
    const EventScope launch_scope([&] {
      return Event{.kind = EventKind::kLaunch,
                   .device_id = services.id,
                   .queue = queue,
                   .kernel = loaded.function->name.c_str(),
                   .gangs = launch.geometry.gangs,
                   .workers = launch.geometry.workers,
                   .vector_length = launch.geometry.vector_length,
                   .arguments = launch.arguments.bytes,
                   .kernel_time = launch.kernel.time()};
    });
    RETURN_IF_ERROR(Run(launch, builder));
  }
  if (queue == QueueId::kSync) program.NoteLaunchesEnded();
  if (queue == QueueId::kSync || builder.has_implicit_results()) {
    for (const HostRange result : builder.ResultRanges()) {
      RETURN_IF_ERROR(services.copier.NoteArrival(result));
    }
  }
  RETURN_IF_ERROR(unnamed.FetchChanges());
  entry.ReleaseResults();
  RETURN_IF_ERROR(
      EndRegion(environment, entry.region(), queue, Construct::kCompute));
  return construct.is_awaited ? services.queues.Wait(queue) : absl::OkStatus();
}

}  // namespace libacc
