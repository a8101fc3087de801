// A variable in a clause: `s.rows[i][0:n]`, or `t%u(:n, k)`.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_DESIGNATOR_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_DESIGNATOR_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/installed/compiler/marker/marker.h"
#include "tools/installed/compiler/source/text.h"

namespace libacc::source {

struct Designator {
  // In C and C++, all that precedes the first range. In Fortran, the first
  // name.
  std::string root;
  std::vector<marker::Step> path;
  std::vector<std::string> subscripts;  // The expressions of `path`, in order.
};

absl::StatusOr<Designator> ParseDesignator(std::string_view text,
                                           Language language);

// Splits at the top-level colons that belong to no `?:` and no `::` of C++.
std::vector<std::string> SplitAtColons(std::string_view text,
                                       Language language);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_DESIGNATOR_H_
