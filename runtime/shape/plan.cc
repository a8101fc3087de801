#include "runtime/shape/plan.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>

namespace libacc {
namespace {

using Dimension = Layout::Dimension;

// Nanoseconds. A step is a row, or for a kernel one access by one thread.
struct Cost {
  double per_call = 0;
  double per_step = 0;
  double per_byte = 0;

  double Of(size_t calls, size_t steps, size_t bytes) const {
    return per_call * static_cast<double>(calls) +
           per_step * static_cast<double>(steps) +
           per_byte * static_cast<double>(bytes);
  }
};

// The device's ways to reach one kind of memory.
struct Link {
  Cost flat;
  Cost box;
  Cost kernel;
  double per_close_row = 0;  // More, for a box with several rows to a page.
};

constexpr Link kPinned = {.flat = {kCallNanoseconds, 0, 0.02},
                          .box = {kCallNanoseconds + 500, 2, 0.02},
                          .kernel = {kCallNanoseconds + 3500, 0.02, 0.02}};
// The driver's time for close rows is erratic; these are among the worst seen.
constexpr Link kFromPageable = {.flat = {kCallNanoseconds + 1000, 0, 0.11},
                                .box = {kCallNanoseconds + 2500, 15, 0.12},
                                .per_close_row = 500};
constexpr Link kToPageable = {.flat = {kCallNanoseconds + 1000, 0, 0.11},
                              .box = {kCallNanoseconds + 2500, 20, 0.18},
                              .per_close_row = 500};
constexpr Link kOnDevice = {.flat = {kCallNanoseconds, 0, 0.0007},
                            .box = {kCallNanoseconds + 3500, 0.2, 0.001},
                            .kernel = {kCallNanoseconds + 3500, 0.012, 0.0007}};

constexpr ptrdiff_t kPageBytes = 4096;

// Packing by one thread. A row far from the last one misses the cache.
constexpr Cost kPackNearRows = {0, 2, 0.08};
constexpr Cost kPackFarRows = {0, 10, 0.13};
constexpr Cost kPackAliasedRows = {0, 10, 0.18};
constexpr ptrdiff_t kFarStride = 256;
// Rows a multiple of this apart compete for a few sets of the cache and the
// TLB.
constexpr ptrdiff_t kAliasingStride = 32 << 10;
// More bytes than these come from memory, not from the cache.
constexpr size_t kCachedBytes = size_t{1} << 20;
constexpr double kUncachedSlowdown = 1.3;
// Leasing a buffer and tracking when it is free again.
constexpr double kStagingOverhead = 500;
// A program pins its memory to keep the host free, so staging has to gain much.
constexpr double kPinnedStagingPenalty = 4;

bool HasValidPitches(const Dimension& rows, size_t row_bytes,
                     size_t max_pitch) {
  const auto [least, most] = std::minmax(rows.to_stride, rows.from_stride);
  return least >= static_cast<ptrdiff_t>(row_bytes) &&
         static_cast<size_t>(most) <= max_pitch;
}

// A 3D copy counts its plane stride in rows.
bool IsStackOf(const Dimension& planes, const Dimension& rows) {
  const auto stacks = [&rows](ptrdiff_t plane_stride, ptrdiff_t pitch) {
    const ptrdiff_t height = plane_stride / pitch;
    return plane_stride % pitch == 0 &&
           height >= static_cast<ptrdiff_t>(rows.count) &&
           height <= std::numeric_limits<int32_t>::max();
  };
  return stacks(planes.to_stride, rows.to_stride) &&
         stacks(planes.from_stride, rows.from_stride);
}

double RowsTime(const Layout& layout, const Link& link) {
  return link.flat.Of(layout.rows(), 0, layout.bytes());
}

double BoxesTime(const Layout& layout, const Link& link, size_t max_pitch) {
  const Boxes boxes = SplitIntoBoxes(layout, max_pitch);
  if (boxes.rows.count == 1) return RowsTime(layout, link);
  const size_t calls = layout.rows() / boxes.rows.count / boxes.planes.count;
  Cost cost = link.box;
  if (std::max(boxes.rows.to_stride, boxes.rows.from_stride) < kPageBytes) {
    cost.per_step += link.per_close_row;
  }
  return cost.Of(calls, layout.rows(), layout.bytes());
}

// A kernel's accesses are as wide as the alignment allows, up to 16 bytes.
double KernelTime(const Layout& layout, const Link& link) {
  size_t bits = layout.row_bytes | 16;
  for (const Dimension& d : layout.dimensions) {
    bits |= d.to_stride | d.from_stride;
  }
  return link.kernel.Of(1, layout.bytes() >> std::countr_zero(bits),
                        layout.bytes());
}

double DeviceTime(Method method, const Layout& layout, const Link& link,
                  const Conditions& conditions) {
  switch (method) {
    case Method::kRows:
      return RowsTime(layout, link);
    case Method::kBoxes:
      return BoxesTime(layout, link, conditions.max_pitch);
    case Method::kKernel:
      return KernelTime(layout, link);
    case Method::kWide:
      return link.flat.Of(1, 0, layout.span(Side::kFrom).size);
  }
  return 0;
}

}  // namespace

double EstimateNanoseconds(Strategy strategy, const Layout& layout,
                           const Conditions& conditions) {
  if (conditions.direction == Direction::kWithinDevice) {
    return DeviceTime(strategy.method, layout, kOnDevice, conditions);
  }
  const bool is_upload = conditions.direction == Direction::kToDevice;
  if (strategy.path == Path::kDirect) {
    const Link& pageable = is_upload ? kFromPageable : kToPageable;
    return DeviceTime(strategy.method, layout,
                      conditions.host_is_pinned ? kPinned : pageable,
                      conditions);
  }
  const Side host_side = is_upload ? Side::kFrom : Side::kTo;
  const double host =
      PackingNanoseconds(layout, host_side) / conditions.threads;
  const double device = DeviceTime(strategy.method, PackedOn(host_side, layout),
                                   kPinned, conditions);
  const double staged = kStagingOverhead + host + device;
  return conditions.host_is_pinned ? staged * kPinnedStagingPenalty : staged;
}

bool IsPossible(Strategy strategy, const Conditions& conditions) {
  if (strategy.method == Method::kKernel && !conditions.may_use_kernel) {
    return false;
  }
  if (conditions.direction == Direction::kWithinDevice) {
    return strategy.path == Path::kDirect;
  }
  if (strategy.path == Path::kDirect) {
    // A kernel can't reach the program's memory.
    return conditions.may_go_direct && strategy.method != Method::kKernel;
  }
  // A wide upload would write the gaps.
  return conditions.may_stage && (strategy.method != Method::kWide ||
                                  conditions.direction == Direction::kToHost);
}

Strategy ChooseStrategy(const Layout& layout, const Conditions& conditions) {
  Strategy best;
  double best_time = std::numeric_limits<double>::infinity();
  for (const Strategy strategy : kStrategies) {
    if (!IsPossible(strategy, conditions)) continue;
    if (layout.dimensions.empty() && strategy.method != Method::kRows) continue;
    const double time = EstimateNanoseconds(strategy, layout, conditions);
    if (time < best_time) {
      best = strategy;
      best_time = time;
    }
  }
  return best;
}

double PackingNanoseconds(const Layout& layout, Side host_side) {
  Cost cost = kPackNearRows;
  if (!layout.dimensions.empty()) {
    const Dimension& d = layout.dimensions.front();
    const ptrdiff_t stride =
        host_side == Side::kTo ? d.to_stride : d.from_stride;
    if (std::abs(stride) >= kFarStride) {
      cost = stride % kAliasingStride == 0 ? kPackAliasedRows : kPackFarRows;
    }
  }
  const size_t bytes = layout.bytes();
  return cost.Of(0, layout.rows(), bytes) *
         (bytes > kCachedBytes ? kUncachedSlowdown : 1);
}

Boxes SplitIntoBoxes(const Layout& layout, size_t max_pitch) {
  const Dimension* best_rows = nullptr;
  const Dimension* best_planes = nullptr;
  size_t most_rows = 1;
  const auto consider = [&](const Dimension* rows, const Dimension* planes) {
    const size_t count = rows->count * (planes != nullptr ? planes->count : 1);
    if (count <= most_rows) return;
    most_rows = count;
    best_rows = rows;
    best_planes = planes;
  };
  for (const Dimension& rows : layout.dimensions) {
    if (!HasValidPitches(rows, layout.row_bytes, max_pitch)) continue;
    consider(&rows, nullptr);
    for (const Dimension& planes : layout.dimensions) {
      if (IsStackOf(planes, rows)) consider(&rows, &planes);
    }
  }

  Boxes boxes;
  for (const Dimension& d : layout.dimensions) {
    if (&d == best_rows) {
      boxes.rows = d;
    } else if (&d == best_planes) {
      boxes.planes = d;
    } else {
      boxes.loops.push_back(d);
    }
  }
  return boxes;
}

}  // namespace libacc
