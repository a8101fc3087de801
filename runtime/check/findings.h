#ifndef RUNTIME_CHECK_FINDINGS_H_
#define RUNTIME_CHECK_FINDINGS_H_

#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "runtime/base/address.h"
#include "runtime/base/call_site.h"
#include "runtime/check/range_map.h"

namespace libacc {

// An error is wrong in any program. Advice is about what is often a mistake or
// a waste, but can be meant.
enum class Severity { kError, kAdvice };

struct FindingKind {
  std::string_view name;  // As docs/debugging.md lists it.
  Severity severity = Severity::kAdvice;
};

// Reports each kind of finding once for each source line. Thread-safe.
class Findings {
 public:
  struct Counts {
    int errors = 0;
    int advice = 0;
  };

  // Lets a check skip the work of looking for what it has found already.
  bool Has(const FindingKind& kind, CallSite site);
  // `text` continues "SITE: ". Its further lines are indented.
  void Add(const FindingKind& kind, CallSite site, std::string_view text);

  Counts counts();

  // The name of a new mapping, or null. It is kept until other data takes the
  // place, since some findings come at exit.
  void NoteName(HostRange range, const char* name);
  // "rho" or "rho+16"; empty if nothing is known.
  std::string NameAt(HostAddress address);
  // "rho [0x1000, 0x1040) (64 bytes)", or without the name if there is none.
  std::string DescribeData(HostRange range);

 private:
  using Key = std::tuple<std::string_view, Severity, std::string>;

  std::mutex mutex_;
  std::set<Key> reported_;
  Counts counts_;
  RangeMap<const char*> names_;
};

}  // namespace libacc

#endif  // RUNTIME_CHECK_FINDINGS_H_
