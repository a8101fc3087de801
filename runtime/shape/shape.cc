#include "runtime/shape/shape.h"

#include <algorithm>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"

namespace libacc {
namespace {

// Repeats `span` by `steps` more strides. False if a ptrdiff_t can't hold it.
bool Extend(Span& span, size_t steps, ptrdiff_t stride) {
  ptrdiff_t reach = 0;
  if (__builtin_mul_overflow(steps, stride, &reach)) return false;
  ptrdiff_t size = 0;
  if (reach < 0 ? __builtin_sub_overflow(span.size, reach, &size)
                : __builtin_add_overflow(span.size, reach, &size)) {
    return false;
  }
  span = {span.lowest + std::min<ptrdiff_t>(reach, 0),
          static_cast<size_t>(size)};
  return true;
}

}  // namespace

absl::StatusOr<Footprint> Measure(const Shape& shape) {
  if (shape.dimensions.size() > kMaxRank) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the section has %d dimensions; the most is %d",
                        shape.dimensions.size(), kMaxRank));
  }
  const auto is_empty = [](const Shape::Dimension& d) { return d.count == 0; };
  if (shape.element_bytes == 0 ||
      std::any_of(shape.dimensions.begin(), shape.dimensions.end(), is_empty)) {
    return Footprint{};
  }
  if (shape.element_bytes > PTRDIFF_MAX) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the size of an element overflows (%d bytes)", shape.element_bytes));
  }

  auto bytes = static_cast<ptrdiff_t>(shape.element_bytes);
  Span to = {0, shape.element_bytes};
  Span from = to;
  for (size_t i = 0; i < shape.dimensions.size(); ++i) {
    const Shape::Dimension& d = shape.dimensions[i];
    if (__builtin_mul_overflow(bytes, d.count, &bytes) ||
        !Extend(to, d.count - 1, d.to_stride) ||
        !Extend(from, d.count - 1, d.from_stride)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "the size of the section overflows in dimension %d (%d elements, "
          "%d bytes apart at the source and %d at the destination)",
          i + 1, d.count, d.from_stride, d.to_stride));
    }
  }
  return Footprint{static_cast<size_t>(bytes), to, from};
}

}  // namespace libacc
