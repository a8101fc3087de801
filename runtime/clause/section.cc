#include "runtime/clause/section.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "runtime/shape/runs.h"

namespace libacc {
namespace {

// Whether a shape with no negative strides names each byte of its hull once.
bool IsDense(Shape shape) {
  std::ranges::sort(shape.dimensions, {}, &Shape::Dimension::to_stride);
  size_t covered = shape.element_bytes;
  for (const Shape::Dimension& dimension : shape.dimensions) {
    if (dimension.count == 1) continue;
    if (static_cast<size_t>(dimension.to_stride) != covered) return false;
    covered *= dimension.count;
  }
  return true;
}

}  // namespace

absl::StatusOr<Section> MakeSection(HostAddress first_element, Shape shape) {
  ASSIGN_OR_RETURN(const Footprint footprint, Measure(shape));
  if (footprint.bytes == 0) return Section{{first_element, 0}, std::nullopt};
  const HostRange hull = {first_element + footprint.to.lowest,
                          footprint.to.size};
  if (hull.wraps() || hull.begin > first_element) {
    return absl::InvalidArgumentError(
        absl::StrCat("the section at ", ToString(first_element),
                     " reaches outside the address space"));
  }
  for (auto& [count, to_stride, from_stride] : shape.dimensions) {
    to_stride = from_stride = count > 1 ? std::abs(to_stride) : 0;
  }
  if (IsDense(shape)) return Section{hull, std::nullopt};
  return Section{hull, std::move(shape)};
}

Ranges RunsOf(HostAddress first_element, const Shape& shape) {
  Ranges ranges;
  ForEachRun(shape, [&](ptrdiff_t offset, ptrdiff_t, size_t bytes) {
    ranges.push_back({first_element + offset, bytes});
  });
  return Normalize(std::move(ranges));
}

}  // namespace libacc
