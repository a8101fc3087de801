#include "runtime/check/free_check.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

constexpr FindingKind kFreedWhileMapped = {"freed-while-mapped",
                                           Severity::kError};

}  // namespace

// Lets a thread see that it holds the mutex. A thread_local flag won't do: its
// first use in a shared library may call `free`.
class FreeCheck::Lock {
 public:
  explicit Lock(FreeCheck& check) : check_(check), lock_(check.mutex_) {
    check_.holder_ = pthread_self();
  }
  ~Lock() { check_.holder_ = pthread_t(); }

 private:
  FreeCheck& check_;
  const std::lock_guard<std::mutex> lock_;
};

void FreeCheck::OnEvent(const Event& event) {
  const DeviceId device = event.device_id;
  const CallSite site = CallScope::Current();
  if (event.kind == EventKind::kMap) {
    const Lock lock(*this);
    devices_[device].Set({event.host, event.bytes}, site);
  } else if (event.kind == EventKind::kUnmap) {
    const Lock lock(*this);
    devices_[device].Erase({event.host, event.bytes});
  } else if (event.kind == EventKind::kHostFreed) {
    OnHostFreed(event);
  } else if (event.kind == EventKind::kAttach && event.bytes > sizeof(void*)) {
    // Only a `declare` global is present without having been mapped. Its array
    // needs no `exit data` before `deallocate`.
    const Lock lock(*this);
    Mapped& mapped = devices_[device];
    if (!mapped.Overlapping({event.host, event.bytes}).empty()) return;
    const HostAddress array(*static_cast<void* const*>(event.host.pointer()));
    const auto found = mapped.Overlapping({array, 1});
    if (!found.empty()) mapped.Erase(HostRange(found.front()->range));
  } else if (event.kind == EventKind::kDeviceShutdown) {
    const Lock lock(*this);
    devices_.erase(device);
  }
}

void FreeCheck::OnHostFreed(const Event& event) {
  const HostRange range = {event.host, event.bytes};
  CallSite mapped_at;
  {
    const Lock lock(*this);
    const auto found = devices_[event.device_id].Overlapping(range);
    if (found.empty()) return;
    mapped_at = found.front()->note;
  }
  findings_.Add(
      kFreedWhileMapped, CallScope::Current(),
      absl::StrCat(findings_.DescribeData(range),
                   " ends while it is mapped\nmapped by ", Describe(mapped_at),
                   "\nIts device copy is dropped. Put `exit data` "
                   "before its end."));
}

void FreeCheck::OnRelease(HostRange block, const char* function,
                          const void* return_address) {
  if (holder_ == pthread_self() || block.wraps()) return;
  std::optional<Mapped::Noted> mapping;
  {
    const Lock lock(*this);
    for (auto& [device, mapped] : devices_) {
      const auto found = mapped.Overlapping(block);
      if (found.empty()) continue;
      mapping = *found.front();
      mapped.Erase(block);  // The block's next owner is not to blame.
    }
  }
  // Inside a call of libacc, this thread may hold what a report needs.
  if (!mapping || CallScope::Current().caller != nullptr) return;
  findings_.Add(
      kFreedWhileMapped, {InternCaller(function, "", 0), return_address},
      absl::StrCat(findings_.DescribeData(mapping->range),
                   " is freed while it is mapped\nmapped by ",
                   Describe(mapping->note),
                   "\nThe next data at this address will seem present, with "
                   "the old values. Put `exit data` before the free."));
}

}  // namespace libacc
