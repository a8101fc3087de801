#include "runtime/shape/slices.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/base/address.h"

namespace libacc {

Slices::Slices(const Layout& layout, size_t limit, Size size)
    : layout_(layout) {
  const size_t last_level = layout.dimensions.size();
  size_t inner = 1;  // The size of the levels that stay whole.
  for (;; ++cut_level_) {
    const Layout::Dimension d = Level(cut_level_);
    const size_t step = size == Size::kBytes ? inner : std::abs(d.from_stride);
    stretch_ =
        step == 0 ? d.count : std::min(d.count, (limit - inner) / step + 1);
    if (stretch_ < d.count || cut_level_ == last_level) break;
    inner += (d.count - 1) * step;
  }
  count_ = stretches_ = DivideUp(Level(cut_level_).count, stretch_);
  for (size_t level = cut_level_ + 1; level <= last_level; ++level) {
    count_ *= Level(level).count;
  }
}

Layout Slices::operator[](size_t index) const {
  Layout slice = {layout_.to_offset, layout_.from_offset, layout_.row_bytes};
  const auto advance = [&slice](const Layout::Dimension& d, size_t steps) {
    slice.to_offset += static_cast<ptrdiff_t>(steps) * d.to_stride;
    slice.from_offset += static_cast<ptrdiff_t>(steps) * d.from_stride;
  };

  for (size_t level = 1; level < cut_level_; ++level) {
    slice.dimensions.push_back(Level(level));
  }

  Layout::Dimension cut = Level(cut_level_);
  const size_t first = index % stretches_ * stretch_;
  advance(cut, first);
  cut.count = std::min(stretch_, cut.count - first);
  if (cut_level_ == 0) {
    slice.row_bytes = cut.count;
  } else if (cut.count > 1) {
    slice.dimensions.push_back(cut);
  }

  index /= stretches_;
  for (size_t level = cut_level_ + 1; index != 0; ++level) {
    const Layout::Dimension d = Level(level);
    advance(d, index % d.count);
    index /= d.count;
  }
  return slice;
}

Layout::Dimension Slices::Level(size_t level) const {
  if (level == 0) return {layout_.row_bytes, 1, 1};
  return layout_.dimensions[level - 1];
}

}  // namespace libacc
