// The entry points of data, host_data, enter data, exit data, declare and wait.

#include <cstdarg>
#include <optional>

#include "runtime/base/call_site.h"
#include "runtime/gcc/declared_lifetimes.h"
#include "runtime/gcc/decoder.h"
#include "runtime/gcc/descriptor_copies.h"
#include "runtime/gcc/open_regions.h"
#include "runtime/gcc/queue_arguments.h"
#include "runtime/process/directives.h"

namespace libacc::gcc {
namespace {

using Purpose = Decoder::Purpose;

constexpr Caller kData = {"data"};
constexpr Caller kEndOfData = {"end of data"};
constexpr Caller kHostData = {"host_data"};

void UseDevice(ThreadState& thread, const MapEntries& entries) {
  for (size_t i = 0; i < entries.count; ++i) {
    void*& address = entries.addresses[i];
    if (entries.Is(i, Kind::kUseDevice)) {
      address = RequireDevicePointer(thread.device(), "use_device",
                                                   NamedRange(address, 1));
    } else if (entries.Is(i, Kind::kUseDeviceIfPresent)) {
      void* const device = DevicePointer(thread.device(), address);
      if (device != nullptr) address = device;
    }
  }
}

// Nothing for an entry that needs a Decoder. A create entry may be a pointer
// member, but only beside an attach, which does.
std::optional<DataClause> PlainClause(const MapEntry& entry) {
  if (entry.size == 0) return std::nullopt;
  const HostRange range = {entry.address, entry.size};
  if (entry.kind == Kind::kPresent) [[likely]] {
    return DataClause{range, Action::kPresent};
  }
  if (entry.kind > Kind::kToFrom) return std::nullopt;
  return DataClause{range, *ActionOf(entry.kind)};
}

// GCC begins `data` and `host_data` with the same call.
bool IsHostData(const MapEntries& entries) {
  for (size_t i = 0; i < entries.count; ++i) {
    if (entries.Is(i, Kind::kUseDevice) ||
        entries.Is(i, Kind::kUseDeviceIfPresent)) {
      return true;
    }
  }
  return false;
}

void DecodeAndStartData(const MapEntries& entries, const void* return_address) {
  const bool is_host_data = IsHostData(entries);
  const CallScope scope({is_host_data ? &kHostData : &kData, return_address});
  ThreadState& thread = ThreadState::Get();
  const Decoder decoder(thread, entries, Purpose::kEnter);
  SettleDeclaredData(thread, entries);
  if (is_host_data) UseDevice(thread, entries);
  Perform(thread, {.operation = Operation::kBeginRegion,
                   .directive = decoder.directive(QueueId::kSync),
                   .advice = kWrappersKnowMore});
  HoldDescriptors(thread.device().environment(), decoder.descriptors());

  OpenRegions& regions = OpenRegions::Get();
  regions.Push(entries, is_host_data);
  for (const HostRange descriptor : decoder.descriptors())
    regions.AddDescriptor(descriptor);
  for (size_t i = 0; i < entries.count; ++i) {
    if (entries.Is(i, Kind::kDevicePointer) &&
        entries.Is(i + 1, Kind::kPointer)) {
      regions.AddDeviceArray(entries[i].range());
    }
  }
}

[[gnu::flatten]] bool StartOnPresentData(ThreadState& thread,
                                         const MapEntries entries) {
  OpenRegions& regions = OpenRegions::Get();
  if (regions.has_device_arrays() || HasWatchedLocals() ||
      !BeginPresentRegion(thread, entries.count, [entries](size_t i) {
        return PlainClause(entries[i]);
      })) {
    return false;
  }
  regions.Push(entries);
  return true;
}

void EnterOrExit(Purpose purpose, int flags, const MapEntries& entries,
                 int async, const Waits& waits) {
  if (StaysOnHost(flags)) return;
  ThreadState& thread = BeginDirective();
  const Decoder decoder(thread, entries, purpose);
  const bool is_exit = purpose == Purpose::kExit;
  if (!is_exit) RefuseReusedLocals(entries);
  Perform(thread,
          {.operation = is_exit ? Operation::kExitData : Operation::kEnterData,
           .directive = decoder.directive(thread.Queue(async)),
           .waits = ToClauses(waits)});
  if (decoder.descriptors().empty()) return;
  DataEnvironment& environment = thread.device().environment();
  if (is_exit) {
    ReleaseDescriptors(environment, decoder.descriptors(),
                       decoder.IsFinalizing() ? Holds::kAll : Holds::kOne);
  } else {
    HoldDescriptors(environment, decoder.descriptors());
  }
}

bool IsExitKind(Kind kind) {
  return kind == Kind::kFrom || kind == Kind::kForceFrom ||
         kind == Kind::kRelease || kind == Kind::kDelete ||
         kind == Kind::kDetach || kind == Kind::kForceDetach;
}

// Some entry points serve both ways, and only the kinds tell which.
Purpose PurposeOf(const MapEntries& entries) {
  for (size_t i = 0; i < entries.count; ++i) {
    if (IsExitKind(entries[i].kind)) return Purpose::kExit;
  }
  return Purpose::kEnter;
}

void Declare(const MapEntries& entries) {
  ThreadState& thread = BeginDirective();
  const Purpose purpose = PurposeOf(entries);
  const Decoder decoder(thread, entries, purpose);
  const Directive directive = decoder.directive(QueueId::kSync);
  if (purpose == Purpose::kExit) {
    for (const DataClause& clause : directive.data) {
      if (UnwatchLocal(clause.range))
        Perform(thread, {Operation::kExitDeclared, {{&clause, 1}}});
    }
    return;
  }
  for (const DataClause& clause : directive.data) {
    if (clause.action == Action::kPresent) {  // Has no exit: only check it.
      Perform(thread, {Operation::kBeginRegion, {{&clause, 1}}});
      EndRegion(thread);
    } else {
      WatchLocal(thread, clause.range);
      Perform(thread, {Operation::kEnterDeclared, {{&clause, 1}}});
    }
  }
}

}  // namespace

extern "C" {

void GOACC_data_start(int flags, size_t count, void** addresses,
                      const size_t* sizes, const uint16_t* kinds) {
  const MapEntries entries = {count, addresses, sizes, kinds};
  {
    // The short way does not stop to ask which directive this is.
    LIBACC_ENTRY_POINT("data");
    if (StaysOnHost(flags)) {
      ThreadState::Get().PushRegion();
      OpenRegions::Get().Push(entries);
      return;
    }
    if (StartOnPresentData(BeginDirective(), entries)) return;
  }
  DecodeAndStartData(entries, __builtin_return_address(0));
}

void GOACC_data_end() {
  OpenRegions& regions = OpenRegions::Get();
  const CallScope scope({regions.is_in_host_data() ? &kHostData : &kEndOfData,
                         __builtin_return_address(0)});
  ThreadState& thread = ThreadState::Get();
  DeviceRuntime* const device =
      regions.descriptors().empty() ? nullptr : thread.InnermostRegion().device;
  if (device != nullptr && !device->closed()) {
    ReleaseDescriptors(device->environment(), regions.descriptors(),
                       Holds::kOne);
  }
  regions.Pop();
  EndRegion(thread);
}

void GOACC_enter_data(int flags, size_t count, void** addresses,
                      const size_t* sizes, const uint16_t* kinds, int async,
                      int wait_count, ...) {
  LIBACC_ENTRY_POINT("enter data");
  LIBACC_READ_WAITS(waits, wait_count);
  EnterOrExit(Purpose::kEnter, flags, {count, addresses, sizes, kinds}, async,
              waits);
}

void GOACC_exit_data(int flags, size_t count, void** addresses,
                     const size_t* sizes, const uint16_t* kinds, int async,
                     int wait_count, ...) {
  LIBACC_ENTRY_POINT("exit data");
  LIBACC_READ_WAITS(waits, wait_count);
  EnterOrExit(Purpose::kExit, flags, {count, addresses, sizes, kinds}, async,
              waits);
}

// Of GCC 11 and earlier.
void GOACC_enter_exit_data(int flags, size_t count, void** addresses,
                           const size_t* sizes, const uint16_t* kinds,
                           int async, int wait_count, ...) {
  LIBACC_ENTRY_POINT("enter or exit data");
  LIBACC_READ_WAITS(waits, wait_count);
  const MapEntries entries = {count, addresses, sizes, kinds};
  EnterOrExit(PurposeOf(entries), flags, entries, async, waits);
}

void GOACC_declare(int flags, size_t count, void** addresses,
                   const size_t* sizes, const uint16_t* kinds) {
  LIBACC_ENTRY_POINT("declare");
  if (!StaysOnHost(flags)) Declare({count, addresses, sizes, kinds});
}

void GOACC_wait(int async, int wait_count, ...) {
  LIBACC_ENTRY_POINT("wait");
  LIBACC_READ_WAITS(waits, wait_count);
  ThreadState& thread = ThreadState::Get();
  Perform(thread, {.operation = Operation::kWait,
                   .directive = {.queue = thread.Queue(async)},
                   .waits = waits.empty() ? WaitClauses{.for_all = true}
                                          : ToClauses(waits)});
}

}  // extern "C"
}  // namespace libacc::gcc
