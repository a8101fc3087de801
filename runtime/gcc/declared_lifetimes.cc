#include "runtime/gcc/declared_lifetimes.h"

#include <unwind.h>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "runtime/gcc/descriptor.h"
#include "runtime/process/directives.h"

namespace libacc::gcc {
namespace {

// Host bytes, and what they held.
struct Witness {
  explicit Witness(HostRange range)
      : range(range),
        bytes(static_cast<const char*>(range.begin.pointer()), range.size) {}

  HostRange range;
  std::string bytes;
};

// The data lives while its witnesses keep their bytes: an array's descriptor,
// or the return addresses of a function and its callers. The function's own is
// not enough, since it can linger in a later frame.
struct Watch {
  DeviceId device;
  HostRange data;
  std::vector<Witness> witnesses;
  std::thread::id stack_owner = {};  // Of a local.
};

constinit std::mutex watch_mutex;

std::vector<Watch>& Watches() {
  static auto* const watches = new std::vector<Watch>;
  return *watches;
}

// A dead frame may be read here, and a descriptor that another thread sets.
__attribute__((no_sanitize("address", "thread"))) bool HasChanged(
    const Witness& witness) {
  const auto* now =
      static_cast<const volatile char*>(witness.range.begin.pointer());
  for (size_t i = 0; i < witness.bytes.size(); ++i) {
    if (now[i] != witness.bytes[i]) return true;
  }
  return false;
}

std::vector<Watch> Take(absl::FunctionRef<bool(const Watch&)> wanted) {
  const std::lock_guard lock(watch_mutex);
  std::vector<Watch> taken;
  std::erase_if(Watches(), [&](const Watch& watch) {
    if (!wanted(watch)) return false;
    taken.push_back(watch);
    return true;
  });
  is_watching = !Watches().empty();
  return taken;
}

bool IsOwnLocal(const Watch& watch) {
  return watch.stack_owner == std::this_thread::get_id();
}

void Add(Watch watch) {
  const std::lock_guard lock(watch_mutex);
  Watches().push_back(std::move(watch));
  is_watching = true;
}

// The declared descriptor whose array holds the address; empty if none does. A
// clause on a dummy argument does not name it.
HostRange DeclaredDescriptorOf(DeviceRuntime& device, HostAddress address) {
  for (const HostRange global : device.program().Globals()) {
    if (ArrayOf(global).Contains(address)) return global;
  }
  return {};
}

// Enters the array, or if it is present only attaches the descriptor.
void WatchArray(ThreadState& thread, HostRange descriptor,
                absl::Span<const DataClause> data) {
  const PointerClause pointer = {descriptor};
  Perform(thread, {Operation::kEnterData, {data, {&pointer, 1}}});
  Add({thread.device_id(), ArrayOf(descriptor), {Witness(descriptor)}});
}

// An array that has passed to another declared descriptor stays, as in a swap.
void Release(ThreadState& thread, absl::FunctionRef<bool(const Watch&)> ended) {
  const DeviceId device = thread.device_id();
  std::vector<HostRange> heirs;
  for (const Watch& watch : Take([&](const Watch& watch) {
         return watch.device == device && ended(watch);
       })) {
    const DataClause data = {watch.data, Action::kDelete, /*implicit=*/true};
    Directive exit = {{&data, 1}};
    PointerClause descriptor = {.finalize = true};
    if (!IsOwnLocal(watch)) {
      descriptor.pointer = watch.witnesses[0].range;
      exit.pointers = {&descriptor, 1};
      const HostRange heir =
          DeclaredDescriptorOf(thread.device(), watch.data.begin);
      if (heir != descriptor.pointer && ArrayOf(heir) == watch.data) {
        heirs.push_back(heir);
        exit.data = {};
      }
    }
    Perform(thread, {Operation::kExitData, exit});
  }
  for (const HostRange heir : heirs) WatchArray(thread, heir, {});
}

// Those of the function that called libacc and of its nearest callers, as far
// as they have unwind information.
std::vector<Witness> ReturnAddresses() {
  constexpr size_t kMaxFrames = 16;
  struct Search {
    uintptr_t caller;
    bool found_caller = false;
    std::vector<Witness> slots = {};
  } search = {HostAddress(CallScope::Current().return_address).value()};
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* state) {
        auto& search = *static_cast<Search*>(state);
        const uintptr_t resumes_at = _Unwind_GetIP(frame);
        if (!search.found_caller) {
          search.found_caller = resumes_at == search.caller;
          return _URC_NO_REASON;
        }
        const HostAddress slot =
            HostAddress(_Unwind_GetCFA(frame)) - sizeof(void*);
        if (resumes_at == 0 || LoadPointer(slot).value() != resumes_at ||
            search.slots.size() == kMaxFrames) {
          return _URC_END_OF_STACK;
        }
        search.slots.emplace_back(HostRange{slot, sizeof(void*)});
        return _URC_NO_REASON;
      },
      &search);
  return std::move(search.slots);
}

}  // namespace

void ReleaseWatchedIfEnded() {
  const HostAddress top_of_stack(__builtin_frame_address(0));
  Release(ThreadState::Get(), [&](const Watch& watch) {
    if (watch.stack_owner != std::thread::id() && !IsOwnLocal(watch)) {
      return false;
    }
    return std::ranges::any_of(watch.witnesses, [&](const Witness& witness) {
      return (IsOwnLocal(watch) && witness.range.begin < top_of_stack) ||
             HasChanged(witness);
    });
  });
}

void CreateIfDeclared(ThreadState& thread, HostAddress address) {
  DeviceRuntime& device = thread.device();
  if (device.shares_memory() ||
      device.environment().Locate({address, 1}).device)
    return;
  const HostRange descriptor = DeclaredDescriptorOf(device, address);
  if (descriptor.empty()) return;
  const DataClause data = {ArrayOf(descriptor), Action::kCopyIn,
                           /*implicit=*/true};
  WatchArray(thread, descriptor, {&data, 1});
}

void WatchLocal(ThreadState& thread, HostRange variable) {
  Release(thread, [&](const Watch& watch) {
    return IsOwnLocal(watch) && watch.data.Overlaps(variable);
  });
  Add({thread.device_id(), variable, ReturnAddresses(),
       std::this_thread::get_id()});
}

void UnwatchLocal(HostRange variable) {
  Take([&](const Watch& watch) {
    return IsOwnLocal(watch) && watch.data == variable;
  });
}

void CreateDeclaredArrays(ThreadState& thread, const MapEntries& entries) {
  for (size_t i = 1; i < entries.count; ++i) {
    if (!entries.Is(i, Kind::kPointer) && !entries.Is(i, Kind::kDescriptor)) {
      continue;
    }
    const MapEntry data = entries[i - 1];
    const bool needs_presence = data.kind == Kind::kPresent ||
                                data.kind == Kind::kForceTo ||
                                data.kind == Kind::kForceFrom;
    if (needs_presence && !data.range().empty()) {
      CreateIfDeclared(thread, data.address);
    }
  }
}

}  // namespace libacc::gcc
