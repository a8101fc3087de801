// The bytes that a first element and a shape name. Pure.

#ifndef RUNTIME_CLAUSE_SECTION_H_
#define RUNTIME_CLAUSE_SECTION_H_

#include <optional>

#include "absl/status/statusor.h"
#include "runtime/base/address.h"
#include "runtime/clause/ranges.h"
#include "runtime/shape/shape.h"

namespace libacc {

struct Section {
  HostRange hull;  // From the lowest byte to the highest; empty if none.
  // Nothing if all of the hull is named. Otherwise the elements, in ascending
  // order from the start of the hull.
  std::optional<Shape> elements;
};

// kInvalidArgument if a size overflows, or the section leaves the address
// space.
absl::StatusOr<Section> MakeSection(HostAddress first_element, Shape shape);

// The bytes of a measured shape, as sorted and disjoint ranges.
Ranges RunsOf(HostAddress first_element, const Shape& shape);

}  // namespace libacc

#endif  // RUNTIME_CLAUSE_SECTION_H_
