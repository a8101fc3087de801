#include "runtime/check/findings.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "runtime/trace/output.h"
#include "runtime/trace/symbols.h"

namespace libacc {

bool Findings::Has(const FindingKind& kind, CallSite site) {
  const Key key = {kind.name, kind.severity, Describe(site)};
  const std::lock_guard lock(mutex_);
  return reported_.contains(key);
}

void Findings::Add(const FindingKind& kind, CallSite site,
                   std::string_view text) {
  const std::string where = Describe(site);
  const bool is_error = kind.severity == Severity::kError;
  {
    const std::lock_guard lock(mutex_);
    if (!reported_.emplace(kind.name, kind.severity, where).second) return;
    ++(is_error ? counts_.errors : counts_.advice);
  }
  Report(absl::StrCat("check: ", is_error ? "error" : "advice", " [", kind.name,
                      "]: ", where, ": ",
                      absl::StrReplaceAll(text, {{"\n", "\n  "}})));
}

Findings::Counts Findings::counts() {
  const std::lock_guard lock(mutex_);
  return counts_;
}

std::string DescribeData(HostRange range) {
  const std::string variable = VariableAt(range.begin);
  return absl::StrCat(variable, variable.empty() ? "" : " ", ToString(range));
}

}  // namespace libacc
