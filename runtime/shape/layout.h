// The canonical form of a shape, which is what the copy engine works on.

#ifndef RUNTIME_SHAPE_LAYOUT_H_
#define RUNTIME_SHAPE_LAYOUT_H_

#include <cstddef>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "runtime/shape/shape.h"

namespace libacc {

enum class Side { kTo, kFrom };

// Rows, which are contiguous on both sides, repeated along `dimensions`.
//
// In canonical form every count is at least 2, the destination's strides are
// positive and ascending, and no dimension merely continues the row or the
// dimension before it. The source's strides may still be anything.
struct Layout {
  using Dimension = Shape::Dimension;

  // The bias: where the first row lies, from the addresses of the copy.
  ptrdiff_t to_offset = 0;
  ptrdiff_t from_offset = 0;
  size_t row_bytes = 0;  // 0 if nothing moves.
  absl::InlinedVector<Dimension, 3> dimensions;

  size_t rows() const;
  size_t bytes() const { return rows() * row_bytes; }
  // From the address of the copy on that side, so the bias is included.
  Span span(Side side) const;
};

// `shape` has been measured. Where the destination's elements overlap, it is
// not specified which of them a shared byte gets.
Layout Canonicalize(const Shape& shape);

// The same rows in the same order, but back to back from offset 0 on `side`:
// one half of a copy through a buffer.
Layout PackedOn(Side side, Layout layout);

// Whether each dimension steps past all that the faster ones write, as in any
// section of an array. Such rows can be written in any order, or all at once.
bool IsNested(const Layout& layout);

using OffsetVisitor = absl::FunctionRef<void(ptrdiff_t to, ptrdiff_t from)>;

// Visits every index of `dimensions`, the first dimension fastest.
void ForEachOffset(absl::Span<const Layout::Dimension> dimensions,
                   ptrdiff_t to_offset, ptrdiff_t from_offset,
                   OffsetVisitor visit);

}  // namespace libacc

#endif  // RUNTIME_SHAPE_LAYOUT_H_
