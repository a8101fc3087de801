#include "runtime/shape/runs.h"

#include "runtime/shape/layout.h"

namespace libacc {

void ForEachRun(const Shape& shape, RunVisitor visit) {
  const Layout layout = Canonicalize(shape);
  if (layout.row_bytes == 0) return;
  ForEachOffset(
      layout.dimensions, layout.to_offset, layout.from_offset,
      [&](ptrdiff_t to, ptrdiff_t from) { visit(to, from, layout.row_bytes); });
}

}  // namespace libacc
