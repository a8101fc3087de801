// The entry points of accx_facts.h, but for the launch.

#include <malloc.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <optional>
#include <utility>

#include "include/accx_facts.h"
#include "runtime/facts/call.h"
#include "runtime/facts/device_directives.h"
#include "runtime/facts/item.h"
#include "runtime/facts/known_site.h"
#include "runtime/gcc/declared_lifetimes.h"
#include "runtime/process/directives.h"
#include "runtime/process/host_only_objects.h"
#include "runtime/process/process.h"

namespace libacc::facts {
namespace {

void UseDevice(DeviceRuntime& device, const Translation& translation,
               bool if_present) {
  const HostAddress value = LoadPointer(translation.cell);
  for (const HostAddress anchor : {translation.anchor, value}) {
    const DeviceAddress found(DevicePointer(device, anchor.pointer()));
    if (!found) continue;
    const uintptr_t moved = (found + (value - anchor)).value();
    std::memcpy(translation.cell.pointer(), &moved, sizeof moved);
    return;
  }
  if (!value || if_present) return;
  RequireDevicePointer(device, "use_device",
                       {translation.anchor ? translation.anchor : value, 1},
                       translation.name);
}

// Data of no bytes asks about its address alone, as acc_is_present does.
bool IsPresent(const Call& call, HostAddress first_element) {
  DeviceRuntime& device = call.thread().device();
  if (device.shares_memory()) return static_cast<bool>(first_element);
  gcc::ReleaseEndedData();
  const auto is_present = [&](HostRange range) {
    return static_cast<bool>(device.environment().Locate(range).device);
  };
  const auto& data = call.clauses().data;
  return data.empty()
             ? is_present({first_element, 1})
             : std::ranges::all_of(data, is_present, &DataClause::range);
}

void Execute(Call& call) {
  ThreadState& thread = call.thread();
  const auto perform = [&](Operation operation) {
    Perform(thread, call.ToCommand(operation));
  };
  switch (call.kind()) {
    case accx_site_enter_data:
      return perform(call.known().site.routine != nullptr
                         ? Operation::kCheckAndEnter
                         : Operation::kEnterData);
    case accx_site_exit_data:
      return perform(Operation::kExitData);
    case accx_site_update:
      return perform(Operation::kUpdate);
    case accx_site_host_data:
      for (const Translation& translation : call.clauses().translations) {
        UseDevice(thread.device(), translation, call.clauses().if_present);
      }
      return;
    case accx_site_wait:
      return perform(Operation::kWait);
    case accx_site_init:
      return Init(call.options());
    case accx_site_shutdown:
      return Shutdown(call.options());
    case accx_site_set:
      return Set(call.options());
    case accx_site_declared_changed:
      return perform(Operation::kFollowDeclared);
    default:
      call.FailWithKind();
  }
}

void Begin(Call& call) {
  if (call.kind() < accx_site_data) call.FailWithKind();
  ThreadState& thread = call.thread();
  if (call.options().on_host) {
    thread.PushRegion();
    return;
  }
  const Command command = call.ToCommand(Operation::kBeginRegion);
  const Directive& directive = command.directive;
  const bool is_kernels = call.kind() >= accx_site_parallel;
  const bool awaits_end = is_kernels && call.QueuesImplicitResults();
  Perform(thread, command);
  ThreadState::OpenRegion& open = thread.InnermostRegion();
  open.queue = directive.queue;
  open.end = &call.known().end;
  open.is_kernels = is_kernels;
  open.awaits_end = awaits_end;
  if (call.kind() != accx_site_declare) return;
  open.is_declare = true;
  open.declared.clear();
  for (const PointerClause& pointer : directive.pointers)
    open.declared.push_back(pointer.pointer);
}

// Empty unless the data is dense. Bad values give a range that is not present.
HostRange DenseRange(PlainItem item, const intptr_t* values) {
  values += item.first_value;
  // With a constant rank the loop unfolds.
  return {HostAddress(static_cast<uintptr_t>(values[0])),
          item.rank == 1 ? DenseSize(values, 1) : DenseSize(values, item.rank)};
}

[[gnu::flatten]] bool BeginPlainRegion(const KnownSite& known,
                                       const intptr_t* values,
                                       const void* return_address) {
  const CallScope scope({&known.caller, return_address});
  ThreadState& thread = gcc::BeginDirective();
  const auto clause_at = [&known, items = known.plain_items.data(),
                          values](size_t i) -> std::optional<DataClause> {
    const HostRange range = DenseRange(items[i], values);
    if (range.empty()) return std::nullopt;
    return DataClause{.range = range,
                      .action = static_cast<Action>(items[i].kind),
                      .name = known.names[i]};
  };
  // Each of these has just an address and a size.
  const auto present_at = [values](size_t i) -> std::optional<DataClause> {
    const HostRange range = {HostAddress(static_cast<uintptr_t>(values[2 * i])),
                             static_cast<size_t>(values[2 * i + 1])};
    if (range.empty()) return std::nullopt;
    return DataClause{range, Action::kPresent};
  };
  const size_t count = known.site.item_count;
  if (known.form == KnownSite::Form::kPresentRegion
          ? !BeginPresentRegion(thread, count, present_at)
          : !BeginPresentRegion(thread, count, clause_at)) {
    return false;
  }
  thread.InnermostRegion().end = &known.end;
  return true;
}

[[gnu::flatten]] bool UpdatePlainRow(const KnownSite& known,
                                     const intptr_t* values,
                                     const void* return_address) {
  const PlainItem item = known.plain_items[0];
  const intptr_t async =
      item.first_value > 0 ? values[0] : intptr_t{acc_async_sync};
  if (!std::in_range<int>(async)) return false;
  const CallScope scope({&known.caller, return_address});
  ThreadState& thread = gcc::BeginDirective();
  return UpdatePresentRow(
      thread, DenseRange(item, values),
      item.kind == accx_item_self ? Direction::kToHost : Direction::kToDevice,
      thread.Queue(static_cast<int>(async)));
}

// These two keep the room for the clauses out of the short ways' frames.
[[gnu::noinline]] int DecodeAndExecute(const accx_site* site,
                                       const intptr_t* values,
                                       const void* return_address) {
  Call call(site, values, return_address);
  if (call.kind() == accx_site_is_present) {
    return IsPresent(call, HostAddress(static_cast<uintptr_t>(values[0])));
  }
  if (!call.options().on_host) Execute(call);
  return 0;
}

[[gnu::noinline]] void DecodeAndBegin(const accx_site* site,
                                      const intptr_t* values,
                                      const void* return_address) {
  Call call(site, values, return_address);
  Begin(call);
}

}  // namespace

extern "C" {

int accx_execute(const accx_site* site, const intptr_t* values) {
  const void* const caller = __builtin_return_address(0);
  const KnownSite* const known = FindRecentSite(site);
  if (known != nullptr && known->form == KnownSite::Form::kPlainUpdate &&
      UpdatePlainRow(*known, values, caller)) {
    return 0;
  }
  return DecodeAndExecute(site, values, caller);
}

void accx_region_begin(const accx_site* site, const intptr_t* values) {
  const void* const caller = __builtin_return_address(0);
  const KnownSite* const known = FindRecentSite(site);
  if (known == nullptr || known->form == KnownSite::Form::kOther ||
      known->form == KnownSite::Form::kPlainUpdate ||
      !BeginPlainRegion(*known, values, caller)) {
    DecodeAndBegin(site, values, caller);
  }
}

void accx_region_end() {
  static constexpr Caller kUnknown = {"end of data"};
  ThreadState& thread = ThreadState::Get();
  const Caller* const end =
      thread.has_open_region() ? thread.InnermostRegion().end : nullptr;
  const CallScope scope(
      {end != nullptr ? end : &kUnknown, __builtin_return_address(0)});
  EndRegion(thread);
}

int accx_is_declared(const void* holder) {
  // No device may have started, and so have looked for the globals.
  static constinit std::once_flag once;
  std::call_once(once, AdoptHostOnlyObjects);
  const HostAddress address(holder);
  return Process::DeclaresGlobal(address) ||
         ThreadState::DeclaresLocal(address);
}

void accx_declared_changed(const accx_site* site, const intptr_t* values) {
  DecodeAndExecute(site, values, __builtin_return_address(0));
}

void accx_freeing(void* block) {
  if (block == nullptr || Process::CountOpenDevices() == 0) return;
  LIBACC_ENTRY_POINT("deallocate");
  EndHostMemory(
      {HostAddress(block), std::max<size_t>(malloc_usable_size(block), 1)});
}

void accx_expiring(void* variable, size_t bytes) {
  if (bytes == 0 || Process::CountOpenDevices() == 0) return;
  LIBACC_ENTRY_POINT("leaving a scope");
  if (variable != nullptr) EndHostMemory(NamedRange(variable, bytes));
}

}  // extern "C"
}  // namespace libacc::facts
