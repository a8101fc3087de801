#ifndef RUNTIME_CHECK_POINTER_CHECK_H_
#define RUNTIME_CHECK_POINTER_CHECK_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "absl/container/btree_map.h"
#include "runtime/check/findings.h"
#include "runtime/data/environment.h"
#include "runtime/data/transaction.h"

namespace libacc {

// Finds pointers on one device that lead nowhere: host addresses of present
// data, and attachments whose target has left. Not thread-safe.
//
// Whether a kernel follows a pointer is not known, and many valid programs keep
// such members without using them. So a host address is an error only if the
// kernel faults, or if on an emulated device it writes the host's copy.
class PointerCheck {
 public:
  PointerCheck(DataEnvironment& environment, Findings& findings)
      : environment_(environment), findings_(findings) {}

  void OnEvent(const Event& event);

 private:
  // A host address within a kernel's reach.
  struct Suspect {
    HostAddress value;
    HostRange target;
    CallSite target_created_at;
    // These are null if the launch itself carries the struct.
    HostAddress location = {};
    DeviceAddress device = {};
    CallSite parent_created_at = {};
    std::optional<uint64_t> target_fingerprint = std::nullopt;
  };

  void Forget(HostRange range);
  void NotePointers(HostRange range);
  void AddSuspectsIn(LockedEnvironment& locked, const Mapping& parent,
                     std::vector<Suspect>& suspects);
  std::vector<Suspect> FindSuspects(const Event& launch);
  void BeforeLaunch(const Event& event);
  void AfterLaunch();
  void Report(const Suspect& suspect, const char* evidence);
  void OnTargetLeft(const Event& event);

  DataEnvironment& environment_;
  Findings& findings_;
  // What looked like a pointer when it was sent to the device, by location.
  absl::btree_map<HostAddress, HostAddress> sent_;
  std::map<int, std::vector<Suspect>> launching_;  // By thread.
  std::set<int> threads_;  // The first two that have used the device.
};

}  // namespace libacc

#endif  // RUNTIME_CHECK_POINTER_CHECK_H_
