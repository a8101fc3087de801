#ifndef RUNTIME_CHECK_RESULT_CHECK_H_
#define RUNTIME_CHECK_RESULT_CHECK_H_

#include <cstdint>
#include <optional>
#include <set>

#include "runtime/check/findings.h"
#include "runtime/check/range_map.h"
#include "runtime/data/environment.h"

namespace libacc {

// Finds results of one device that don't reach the host, and garbage that does.
// Not thread-safe.
//
// A mapping holds results if its device bytes have changed since the first
// launch after its last upload: that needs no knowledge of what kernels write.
class ResultCheck {
 public:
  ResultCheck(DataEnvironment& environment, Findings& findings)
      : environment_(environment), findings_(findings) {}

  void OnEvent(const Event& event);

 private:
  struct History {
    CallSite created_at;
    bool fetched = false;
    std::optional<uint64_t> baseline = std::nullopt;  // A fingerprint.
    int baselines_taken = 0;
  };

  Copier& copier() { return environment_.services().copier; }

  void ForgetBaseline(HostAddress changed);
  void TakeBaselines();
  void OnDownload(const Event& event);
  void OnSkippedCopyOut(const Event& event);
  void OnUnmap(const Event& event);

  DataEnvironment& environment_;
  Findings& findings_;
  RangeMap<History> mappings_;
  std::set<HostAddress> without_baseline_;  // Where the mappings begin.
};

}  // namespace libacc

#endif  // RUNTIME_CHECK_RESULT_CHECK_H_
