#include "runtime/clause/clause.h"

#include <algorithm>

namespace libacc {

const char* Name(Action action) {
  switch (action) {
    case Action::kCopy:
      return "copy";
    case Action::kCopyIn:
      return "copyin";
    case Action::kCopyOut:
      return "copyout";
    case Action::kCreate:
      return "create";
    case Action::kPresent:
      return "present";
    case Action::kNoCreate:
      return "no_create";
    case Action::kDelete:
      return "delete";
  }
  return "unknown";
}

bool Touches(const Directive& directive, HostRange range) {
  const auto overlaps = [&](HostRange named) { return named.Overlaps(range); };
  return std::ranges::any_of(directive.data, overlaps, &DataClause::range) ||
         std::ranges::any_of(directive.pointers, overlaps,
                             &PointerClause::pointer);
}

}  // namespace libacc
