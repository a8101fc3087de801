#include "runtime/gcc/declared_lifetimes.h"

#include <unwind.h>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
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
  // The rest is of a local.
  std::thread::id stack_owner = {};
  uintptr_t function = 0;
  // The calls, each with the depth of the stack, that were made inside it.
  absl::flat_hash_set<std::pair<const void*, const void*>> inner_calls = {};
};

constinit std::mutex watch_mutex;

std::vector<Watch>& Watches() {
  static auto* const watches = new std::vector<Watch>;
  return *watches;
}

// The `declare` arrays that should have kept values while they were absent. The
// same mutex guards them.
std::vector<HostRange>& Neglected() {
  static auto* const arrays = new std::vector<HostRange>;
  return *arrays;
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
  has_watched_locals = std::ranges::any_of(
      Watches(), [](const Watch& watch) { return watch.function != 0; });
  return taken;
}

bool IsOwnLocal(const Watch& watch) {
  return watch.stack_owner == std::this_thread::get_id();
}

void Add(Watch watch) {
  const std::lock_guard lock(watch_mutex);
  if (watch.function != 0) has_watched_locals = true;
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
  Perform(thread, {Operation::kEnterDeclared, {data, {&pointer, 1}}});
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
    Perform(thread, {Operation::kExitDeclared, exit});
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

// The start of the function whose return address lies in `slot`; 0 if the stack
// can't be unwound so far.
uintptr_t FunctionAt(HostAddress slot) {
  struct Search {
    HostAddress slot;
    uintptr_t callee = 0;
    uintptr_t found = 0;
  } search = {slot};
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* state) {
        auto& search = *static_cast<Search*>(state);
        const HostAddress slot =
            HostAddress(_Unwind_GetCFA(frame)) - sizeof(void*);
        if (slot == search.slot) search.found = search.callee;
        search.callee = _Unwind_GetRegionStart(frame);
        return slot < search.slot ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &search);
  return search.found;
}

// A watched local that lies under an entry, although another function has its
// frame.
std::optional<HostRange> FindReusedLocal(const MapEntries& entries) {
  const std::pair call = {CallScope::Current().return_address,
                          static_cast<const void*>(__builtin_frame_address(0))};
  const std::lock_guard lock(watch_mutex);
  for (Watch& watch : Watches()) {
    if (!IsOwnLocal(watch) || watch.function == 0 ||
        watch.inner_calls.contains(call))
      continue;
    bool is_named = false;
    for (size_t i = 0; i < entries.count; ++i) {
      is_named |=
          ActionOf(entries[i].kind) && entries[i].range().Overlaps(watch.data);
    }
    if (!is_named) continue;
    const uintptr_t now = FunctionAt(watch.witnesses[0].range.begin);
    if (now != 0 && now != watch.function) return watch.data;
    watch.inner_calls.insert(call);
  }
  return std::nullopt;
}

// The descriptor of a `declare` array that holds the address and is absent.
HostRange DescriptorIfAbsent(ThreadState& thread, HostAddress address) {
  DeviceRuntime& device = thread.device();
  if (device.shares_memory() || !device.program().has_globals() ||
      device.environment().Locate({address, 1}).device) {
    return {};
  }
  return DeclaredDescriptorOf(device, address);
}

// It may as well be a pointer's target, which is rightly absent. Only a later
// directive that needs it present shows that it is not.
void NeglectIfDeclared(ThreadState& thread, HostAddress address) {
  const HostRange array = ArrayOf(DescriptorIfAbsent(thread, address));
  if (array.empty()) return;
  const std::lock_guard lock(watch_mutex);
  std::erase_if(Neglected(),
                [&](HostRange old) { return old.Overlaps(array); });
  Neglected().push_back(array);
}

bool TakeIfNeglected(HostRange array) {
  const std::lock_guard lock(watch_mutex);
  return std::erase(Neglected(), array) > 0;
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

void CreateIfDeclared(ThreadState& thread, HostAddress address,
                      Direction direction) {
  const HostRange descriptor = DescriptorIfAbsent(thread, address);
  if (descriptor.empty()) return;
  if (TakeIfNeglected(ArrayOf(descriptor)) && direction == Direction::kToHost) {
    FailForLackOfFacts(absl::StrCat(
        "when the `declare` array ", ToString(ArrayOf(descriptor)),
        " was allocated, and an earlier directive has taken it for absent"));
  }
  const DataClause data = {ArrayOf(descriptor), Action::kCopyIn,
                           /*implicit=*/true};
  WatchArray(thread, descriptor, {&data, 1});
}

void WatchLocal(ThreadState& thread, HostRange variable) {
  Release(thread, [&](const Watch& watch) {
    return IsOwnLocal(watch) && watch.data.Overlaps(variable);
  });
  Watch watch = {thread.device_id(), variable, ReturnAddresses(),
                 std::this_thread::get_id()};
  if (!watch.witnesses.empty())
    watch.function = FunctionAt(watch.witnesses[0].range.begin);
  Add(std::move(watch));
}

bool UnwatchLocal(HostRange variable) {
  return !Take([&](const Watch& watch) {
            return IsOwnLocal(watch) && watch.data == variable;
          }).empty();
}

void RefuseReusedLocals(const MapEntries& entries) {
  if (!HasWatchedLocals()) return;
  if (const std::optional<HostRange> variable = FindReusedLocal(entries)) {
    FailForLackOfFacts(absl::StrCat("whether the function that has ",
                                    ToString(*variable),
                                    " in a `declare` has returned"));
  }
}

void SettleDeclaredData(ThreadState& thread, const MapEntries& entries) {
  RefuseReusedLocals(entries);
  for (size_t i = 1; i < entries.count; ++i) {
    if (!entries.Is(i, Kind::kPointer) && !entries.Is(i, Kind::kDescriptor))
      continue;
    const MapEntry data = entries[i - 1];
    if (data.range().empty()) continue;
    if (data.kind == Kind::kForceTo) {
      CreateIfDeclared(thread, data.address, Direction::kToDevice);
    } else if (data.kind == Kind::kPresent || data.kind == Kind::kForceFrom) {
      CreateIfDeclared(thread, data.address, Direction::kToHost);
    } else if (data.kind == Kind::kAlloc || data.kind == Kind::kTo) {
      NeglectIfDeclared(thread,
                        data.address);  // Also `update device if_present`.
    }
  }
}

}  // namespace libacc::gcc
