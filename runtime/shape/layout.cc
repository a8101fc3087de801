#include "runtime/shape/layout.h"

#include <algorithm>

namespace libacc {
namespace {

using Dimension = Layout::Dimension;

ptrdiff_t Stride(const Dimension& d, Side side) {
  return side == Side::kTo ? d.to_stride : d.from_stride;
}

ptrdiff_t Reach(const Dimension& d, Side side) {
  return static_cast<ptrdiff_t>(d.count - 1) * Stride(d, side);
}

// Whether `outer` steps to where `inner` would have gone next.
bool Continues(const Dimension& inner, const Dimension& outer) {
  const auto continues = [&](Side side) {
    ptrdiff_t next = 0;
    return !__builtin_mul_overflow(inner.count, Stride(inner, side), &next) &&
           next == Stride(outer, side);
  };
  return continues(Side::kTo) && continues(Side::kFrom);
}

// Merges each dimension that continues the row or its predecessor into that.
void Fold(Layout& layout) {
  auto& dimensions = layout.dimensions;
  size_t kept = 0;
  for (const Dimension d : dimensions) {
    if (kept == 0 && Continues({layout.row_bytes, 1, 1}, d)) {
      layout.row_bytes *= d.count;
    } else if (kept > 0 && Continues(dimensions[kept - 1], d)) {
      dimensions[kept - 1].count *= d.count;
    } else {
      dimensions[kept++] = d;
    }
  }
  dimensions.resize(kept);
}

}  // namespace

size_t Layout::rows() const {
  size_t rows = 1;
  for (const Dimension& d : dimensions) rows *= d.count;
  return rows;
}

Span Layout::span(Side side) const {
  Span span = {side == Side::kTo ? to_offset : from_offset, row_bytes};
  for (const Dimension& d : dimensions) {
    const ptrdiff_t reach = Reach(d, side);
    span.lowest += std::min<ptrdiff_t>(reach, 0);
    span.size += std::max(reach, -reach);
  }
  return span;
}

Layout Canonicalize(const Shape& shape) {
  if (shape.element_bytes == 0) return {};
  for (const Dimension& d : shape.dimensions) {
    if (d.count == 0) return {};
  }

  Layout layout = {.row_bytes = shape.element_bytes};
  for (Dimension d : shape.dimensions) {
    if (d.count == 1) continue;
    if (d.to_stride <= 0) {  // Start at the far end, and walk back.
      layout.to_offset += Reach(d, Side::kTo);
      layout.from_offset += Reach(d, Side::kFrom);
      d = {d.count, -d.to_stride, -d.from_stride};
    }
    // With a stride of 0, the last element overwrites all the others.
    if (d.to_stride != 0) layout.dimensions.push_back(d);
  }
  std::sort(layout.dimensions.begin(), layout.dimensions.end(),
            [](const Dimension& a, const Dimension& b) {
              return a.to_stride < b.to_stride;
            });
  Fold(layout);
  return layout;
}

Layout PackedOn(Side side, Layout layout) {
  (side == Side::kTo ? layout.to_offset : layout.from_offset) = 0;
  size_t stride = layout.row_bytes;
  for (Dimension& d : layout.dimensions) {
    (side == Side::kTo ? d.to_stride : d.from_stride) =
        static_cast<ptrdiff_t>(stride);
    stride *= d.count;
  }
  Fold(layout);
  return layout;
}

bool IsNested(const Layout& layout) {
  auto written = static_cast<ptrdiff_t>(layout.row_bytes);
  for (const Dimension& d : layout.dimensions) {
    if (d.to_stride < written) return false;
    written += Reach(d, Side::kTo);
  }
  return true;
}

void ForEachOffset(absl::Span<const Dimension> dimensions, ptrdiff_t to_offset,
                   ptrdiff_t from_offset, OffsetVisitor visit) {
  if (dimensions.empty()) return visit(to_offset, from_offset);
  const Dimension& outer = dimensions.back();
  dimensions.remove_suffix(1);
  for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(outer.count); ++i) {
    ForEachOffset(dimensions, to_offset + i * outer.to_stride,
                  from_offset + i * outer.from_stride, visit);
  }
}

}  // namespace libacc
