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

void Findings::NoteName(HostRange range, const char* name) {
  const std::lock_guard lock(mutex_);
  name != nullptr ? names_.Set(range, name) : names_.Erase(range);
}

std::string Findings::NameAt(HostAddress address) {
  std::unique_lock lock(mutex_);
  const auto found = names_.Overlapping({address, 1});
  const auto [range, name] =
      found.empty() ? RangeMap<const char*>::Noted() : *found.front();
  lock.unlock();
  if (name == nullptr) return VariableAt(address);
  return address == range.begin
             ? name
             : absl::StrCat(name, "+", address - range.begin);
}

std::string Findings::DescribeData(HostRange range) {
  const std::string variable = NameAt(range.begin);
  return absl::StrCat(variable, variable.empty() ? "" : " ", ToString(range));
}

}  // namespace libacc
