#ifndef RUNTIME_SHAPE_SLICES_H_
#define RUNTIME_SHAPE_SLICES_H_

#include <cstddef>

#include "runtime/shape/layout.h"

namespace libacc {

// Cuts a layout into parts of bounded size, to fit a buffer or to be shared
// among threads. A slice keeps the fastest dimensions whole, takes a stretch of
// the next one, and has one index of each of the rest.
class Slices {
 public:
  enum class Size {
    kBytes,       // That move.
    kSourceSpan,  // Gaps included.
  };

  // `layout` is not empty and outlives this; `limit` is at least 1.
  Slices(const Layout& layout, size_t limit, Size size = Size::kBytes);

  size_t count() const { return count_; }
  // Its offsets are from the same addresses as those of the whole.
  Layout operator[](size_t index) const;

 private:
  // Level 0 is the row, as a dimension of bytes; level 1 the first dimension.
  Layout::Dimension Level(size_t level) const;

  const Layout& layout_;
  size_t cut_level_ = 0;
  size_t stretch_ = 0;    // Indices of that level in a slice.
  size_t stretches_ = 0;  // Along that level.
  size_t count_ = 0;
};

}  // namespace libacc

#endif  // RUNTIME_SHAPE_SLICES_H_
