#ifndef RUNTIME_CHECK_WASTE_CHECK_H_
#define RUNTIME_CHECK_WASTE_CHECK_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "runtime/check/findings.h"
#include "runtime/check/range_map.h"
#include "runtime/copy/copier.h"
#include "runtime/trace/event.h"

namespace libacc {

// Finds lines whose transfers mostly carry bytes that the other side has, or
// had until an earlier mapping of the same data was deleted. Not thread-safe.
class WasteCheck {
 public:
  WasteCheck(Copier& copier, Findings& findings)
      : copier_(copier), findings_(findings) {}

  void OnEvent(const Event& event);
  // The totals are known only when the device's life ends.
  void Finish();

 private:
  struct Totals {
    CallSite site;
    size_t transfers = 0;
    size_t bytes = 0;
    size_t unchanged = 0;
    HostRange example;
  };
  struct Crossing {
    uint64_t fingerprint = 0;
    bool unmapped_since = false;
  };

  void OnTransfer(const Event& event);

  Copier& copier_;
  Findings& findings_;
  RangeMap<Crossing> last_crossings_;
  std::map<std::pair<std::string, EventKind>, Totals> by_line_;
};

}  // namespace libacc

#endif  // RUNTIME_CHECK_WASTE_CHECK_H_
