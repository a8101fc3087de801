#ifndef RUNTIME_SHAPE_SHAPE_H_
#define RUNTIME_SHAPE_SHAPE_H_

#include <cstddef>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"

namespace libacc {

inline constexpr int kMaxRank = 15;

// Which bytes a strided copy moves, relative to the first element (the one at
// index 0 of every dimension) on each side. Rank 0 is one element.
struct Shape {
  struct Dimension {
    size_t count = 0;
    ptrdiff_t to_stride = 0;  // Bytes, of either sign.
    ptrdiff_t from_stride = 0;

    bool operator==(const Dimension&) const = default;
  };

  size_t element_bytes = 0;
  absl::InlinedVector<Dimension, 3> dimensions;  // In any order.
};

// The offsets [lowest, lowest + size) from the first element that one side of
// a shape spans, gaps included.
struct Span {
  ptrdiff_t lowest = 0;
  size_t size = 0;
};

struct Footprint {
  size_t bytes = 0;  // That move. If 0, the spans are empty.
  Span to;
  Span from;
};

// kInvalidArgument, naming the dimension (the first is 1), if a size overflows
// or the rank is too high.
absl::StatusOr<Footprint> Measure(const Shape& shape);

}  // namespace libacc

#endif  // RUNTIME_SHAPE_SHAPE_H_
