#include "runtime/copy/stream_copy.h"

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

namespace libacc {
namespace {

using Dimension = Layout::Dimension;

static_assert(kMaxRank <= KernelCopy::kMaxRank);

// Calls `copy` at each index of `loops`, until it fails. Every offset is folded
// into the addresses, as the driver refuses an origin outside the allocation.
absl::Status Repeat(absl::Span<const Dimension> loops, Ends ends,
                    absl::FunctionRef<absl::Status(Ends)> copy) {
  absl::Status status;
  ForEachOffset(loops, 0, 0, [&](ptrdiff_t to, ptrdiff_t from) {
    if (!status.ok()) return;
    status = copy({ends.direction, ends.to + to, ends.from + from});
  });
  return status;
}

absl::Status CopyRows(Stream& stream, Ends first, size_t row_bytes,
                      absl::Span<const Dimension> dimensions) {
  return Repeat(dimensions, first, [&](Ends row) {
    if (row.direction == Direction::kToDevice) {
      return stream.Upload(DeviceAddress(row.to), HostAddress(row.from),
                           row_bytes);
    }
    if (row.direction == Direction::kToHost) {
      return stream.Download(HostAddress(row.to), DeviceAddress(row.from),
                             row_bytes);
    }
    return stream.CopyWithin(DeviceAddress(row.to), DeviceAddress(row.from),
                             row_bytes);
  });
}

BoxCopy::Side BoxSide(uintptr_t first_byte, size_t pitch, size_t plane_stride) {
  return {first_byte, pitch, plane_stride / pitch};
}

absl::Status CopyBoxes(Stream& stream, Ends first, const Layout& layout,
                       CopyLimits limits) {
  const Boxes boxes = SplitIntoBoxes(layout, limits.max_pitch);
  const Dimension& rows = boxes.rows;
  const Dimension& planes = boxes.planes;
  if (rows.count == 1) {
    return CopyRows(stream, first, layout.row_bytes, layout.dimensions);
  }
  return Repeat(boxes.loops, first, [&](Ends box) {
    return stream.CopyBox({
        .direction = box.direction,
        .to = BoxSide(box.to, rows.to_stride, planes.to_stride),
        .from = BoxSide(box.from, rows.from_stride, planes.from_stride),
        .row_bytes = layout.row_bytes,
        .rows = rows.count,
        .planes = planes.count,
    });
  });
}

absl::Status CopyByKernel(Stream& stream, Ends first, const Layout& layout) {
  KernelCopy copy = {.to = DeviceAddress(first.to),
                     .from = DeviceAddress(first.from),
                     .row_bytes = layout.row_bytes};
  for (const Dimension& d : layout.dimensions) {
    copy.dimensions[copy.rank++] = {d.count, d.to_stride, d.from_stride};
  }
  return stream.CopyByKernel(copy);
}

}  // namespace

absl::Status CopyOnStream(Stream& stream, Method method, Ends ends,
                          const Layout& layout, CopyLimits limits) {
  ends.to += layout.to_offset;
  ends.from += layout.from_offset;
  if (method == Method::kKernel) return CopyByKernel(stream, ends, layout);
  if (method == Method::kBoxes) return CopyBoxes(stream, ends, layout, limits);
  return CopyRows(stream, ends, layout.row_bytes, layout.dimensions);
}

}  // namespace libacc
