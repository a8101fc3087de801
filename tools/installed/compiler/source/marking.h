// Turns a directive's clauses into the items of a marker.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_MARKING_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_MARKING_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/installed/compiler/marker/marker.h"
#include "tools/installed/compiler/source/directive.h"
#include "tools/installed/compiler/source/position.h"

namespace libacc::source {

struct Operand {
  enum class Role { kCondition, kInteger, kRoot };

  Role role;
  std::string text;
};

// A marker with its operands, in the order of its items.
struct Marking {
  absl::Status AddVariable(marker::Clause clause, std::string_view text,
                           Language language, std::string_view modifier = "");
  void AddInteger(marker::Clause clause, std::string_view expression);

  marker::Marker marker;
  std::vector<Operand> operands;
};

Marking StartMarking(marker::Directive directive, const Position& position);

bool NeedsMarker(const Directive& directive);

// For a directive that needs a marker. An error starts with the position.
absl::StatusOr<Marking> Mark(const Directive& directive,
                             const Position& position, Language language);

// What GCC's parser gets after the marker, without `#pragma acc` or `!$acc`.
// It is empty if the marker says everything. Not for `declare`.
std::string RemainderForGcc(const Directive& directive);

// The variables of a data, private or reduction clause.
std::vector<std::string> VariablesOf(const Clause& clause, Language language);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_MARKING_H_
