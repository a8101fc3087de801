#include "tools/installed/compiler/source/openmp_disguise.h"

#include "absl/strings/str_cat.h"
#include "tools/installed/compiler/marker/marker.h"
#include "tools/installed/compiler/source/marking.h"

namespace libacc::source {
namespace {

using Kind = Directive::Kind;

std::string DisguiseLoop(const Directive& loop) {
  int chunk = marker::kDisguisedLoop;
  for (size_t bit = 0; bit < std::size(marker::kLoopClauses); ++bit) {
    if (loop.Find(marker::kLoopClauses[bit]) != nullptr) chunk += 1 << bit;
  }
  const Clause* const collapse = loop.Find("collapse");
  return absl::StrCat("!$omp do schedule(static,", chunk, ") collapse(",
                      collapse != nullptr ? collapse->argument : "1", ")");
}

}  // namespace

std::vector<std::string> DisguiseAsOpenMp(const Directive& directive) {
  const std::string remainder = RemainderForGcc(directive);
  if (remainder.empty()) return {};
  if (directive.kind == Kind::kAtomic) return {"!$omp " + remainder};
  if (directive.kind == Kind::kLoop) return {DisguiseLoop(directive)};
  const std::string critical = absl::StrCat(
      "critical (", marker::kDisguisedRegion,
      directive.is_compute() ? LeadingName(directive.name()) : "data", ")");
  if (directive.is_end) return {"!$omp end " + critical};
  // An OpenMP construct that starts with a BLOCK would end with it.
  return {"!$omp " + critical,
          directive.is_combined ? DisguiseLoop(directive) : "continue"};
}

}  // namespace libacc::source
