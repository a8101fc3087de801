#include "runtime/check/leak_check.h"

#include <map>
#include <string>

#include "absl/strings/str_cat.h"
#include "runtime/base/byte_size.h"
#include "runtime/data/transaction.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

constexpr FindingKind kNeverReleased = {"never-released", Severity::kAdvice};

struct Leak {
  CallSite site;
  HostRange first;
  uint64_t count_of_first = 0;
  size_t mappings = 0;
  size_t bytes = 0;
};

std::map<std::string, Leak> LeaksByLine(DataEnvironment& environment) {
  LockedEnvironment locked(environment);
  std::map<std::string, Leak> leaks;
  for (const Mapping* mapping : locked.table().All()) {
    if (mapping->dynamic == 0 || mapping->kind == MappingKind::kDeclared) {
      continue;
    }
    const Leak first = {mapping->created_at, mapping->host, mapping->dynamic};
    Leak& leak =
        leaks.try_emplace(Describe(mapping->created_at), first).first->second;
    ++leak.mappings;
    leak.bytes += mapping->host.size;
  }
  return leaks;
}

}  // namespace

void ReportLeaks(DataEnvironment& environment, Findings& findings) {
  for (const auto& [line, leak] : LeaksByLine(environment)) {
    findings.Add(
        kNeverReleased, leak.site,
        absl::StrCat(leak.mappings,
                     leak.mappings == 1 ? " mapping of " : " mappings of ",
                     FormatByteSize(leak.bytes), " still present at exit\n",
                     leak.mappings == 1 ? "" : "such as ",
                     findings.DescribeData(leak.first), ", with dynamic count ",
                     leak.count_of_first,
                     "\nEach `enter data` needs an `exit data`, and each "
                     "acc_map_data an acc_unmap_data."));
  }
}

}  // namespace libacc
