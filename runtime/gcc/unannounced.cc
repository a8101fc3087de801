#include "runtime/gcc/unannounced.h"

#include <unwind.h>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "runtime/gcc/descriptor.h"
#include "runtime/process/directives.h"

namespace libacc::gcc {
namespace {

// The data lives while the witness keeps its bytes: a function's return
// address, or an array's descriptor.
struct Watch {
  DeviceId device;
  HostRange data;
  HostRange witness;
  std::string bytes;
  std::thread::id stack_owner = {};  // Of a local.
};

constinit std::mutex watch_mutex;

std::vector<Watch>& Watches() {
  static auto* const watches = new std::vector<Watch>;
  return *watches;
}

// A dead frame may be read here, and a descriptor that another thread sets.
__attribute__((no_sanitize("address", "thread"))) bool HasChanged(
    const Watch& watch) {
  const auto* now =
      static_cast<const volatile char*>(watch.witness.begin.pointer());
  for (size_t i = 0; i < watch.bytes.size(); ++i) {
    if (now[i] != watch.bytes[i]) return true;
  }
  return false;
}

void Add(DeviceId device, HostRange data, HostRange witness,
         std::thread::id stack_owner) {
  const std::lock_guard lock(watch_mutex);
  Watches().push_back(
      {device,
       data,
       witness,
       {static_cast<const char*>(witness.begin.pointer()), witness.size},
       stack_owner});
  unannounced_internal::watching = true;
}

std::vector<Watch> Take(absl::FunctionRef<bool(const Watch&)> wanted) {
  const std::lock_guard lock(watch_mutex);
  std::vector<Watch> taken;
  std::erase_if(Watches(), [&](const Watch& watch) {
    if (!wanted(watch)) return false;
    taken.push_back(watch);
    return true;
  });
  unannounced_internal::watching = !Watches().empty();
  return taken;
}

bool IsOwnLocal(const Watch& watch) {
  return watch.stack_owner == std::this_thread::get_id();
}

void Release(ThreadState& thread, absl::FunctionRef<bool(const Watch&)> ended) {
  const DeviceId device = thread.device_id();
  for (const Watch& watch : Take([&](const Watch& watch) {
         return watch.device == device && ended(watch);
       })) {
    const DataClause data = {watch.data, Action::kDelete};
    const PointerClause descriptor = {.pointer = watch.witness,
                                      .finalize = true};
    ExitData(thread, {{&data, 1}, {&descriptor, IsOwnLocal(watch) ? 0U : 1U}});
  }
}

// Where the function that called libacc keeps its own return address; empty if
// it has no unwind information.
HostRange CallersReturnAddress() {
  struct Search {
    uintptr_t caller;
    bool found_caller = false;
    HostRange slot = {};
  } search = {HostAddress(CallScope::Current().return_address).value()};
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* state) {
        auto& search = *static_cast<Search*>(state);
        if (!search.found_caller) {
          search.found_caller = _Unwind_GetIP(frame) == search.caller;
          return _URC_NO_REASON;
        }
        search.slot = {HostAddress(_Unwind_GetCFA(frame)) - sizeof(void*),
                       sizeof(void*)};
        return _URC_END_OF_STACK;
      },
      &search);
  return search.slot;
}

void CreateIfDeclared(ThreadState& thread, HostRange descriptor) {
  DeviceRuntime& device = thread.device();
  // No other descriptor is a mapping of its own.
  if (device.environment().ExtentAround(descriptor.begin) != descriptor) return;
  const std::optional<DescribedArray> array = ReadDescriptor(descriptor);
  if (!array.has_value() || !array->is_contiguous) return;
  const DataClause data = {
      NamedRange(array->first_element.pointer(), array->nominal_size),
      Action::kCreate};
  const PointerClause pointer = {descriptor};
  EnterData(thread, {{&data, 1}, {&pointer, 1}});
  Add(device.id(), data.range, descriptor, {});
}

}  // namespace

void WatchLocal(ThreadState& thread, HostRange variable) {
  Release(thread, [&](const Watch& watch) {
    return IsOwnLocal(watch) && watch.data.Overlaps(variable);
  });
  Add(thread.device_id(), variable, CallersReturnAddress(),
      std::this_thread::get_id());
}

void UnwatchLocal(HostRange variable) {
  Take([&](const Watch& watch) {
    return IsOwnLocal(watch) && watch.data == variable;
  });
}

void CreateDeclaredArrays(ThreadState& thread, const MapEntries& entries) {
  for (size_t i = 2; i < entries.count; ++i) {
    if (!entries.Is(i, Kind::kPointer) ||
        !entries.Is(i - 1, Kind::kDescriptor)) {
      continue;
    }
    const Entry data = entries[i - 2];
    const bool needs_presence = data.kind == Kind::kPresent ||
                                data.kind == Kind::kForceTo ||
                                data.kind == Kind::kForceFrom;
    if (needs_presence && !data.range().empty() &&
        !thread.device().environment().Locate({data.address, 1}).device) {
      CreateIfDeclared(thread, entries[i - 1].range());
    }
  }
}

void unannounced_internal::ReleaseEnded(ThreadState& thread) {
  const HostAddress top_of_stack(__builtin_frame_address(0));
  Release(thread, [&](const Watch& watch) {
    if (!IsOwnLocal(watch)) {
      return watch.stack_owner == std::thread::id() && HasChanged(watch);
    }
    return !watch.witness.empty() &&
           (watch.witness.begin < top_of_stack || HasChanged(watch));
  });
}

}  // namespace libacc::gcc
