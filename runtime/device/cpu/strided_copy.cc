#include "runtime/device/cpu/strided_copy.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_format.h"
#include "absl/types/span.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

using Dimension = KernelCopy::Dimension;

absl::Status TooLarge() {
  return absl::InvalidArgumentError("a strided copy's extent overflows");
}

absl::StatusOr<ptrdiff_t> PlaneStride(const BoxCopy& box,
                                      const BoxCopy::Side& side) {
  if (side.pitch < box.row_bytes || side.pitch > kCpuCopyLimits.max_pitch) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "a pitch of %d bytes is not between the row's %d and the limit of %d",
        side.pitch, box.row_bytes, kCpuCopyLimits.max_pitch));
  }
  if (box.planes <= 1) return 0;
  if (side.rows_per_plane < box.rows) {
    return absl::InvalidArgumentError(
        absl::StrFormat("a plane of %d rows cannot hold the %d that are copied",
                        side.rows_per_plane, box.rows));
  }
  ptrdiff_t stride = 0;
  if (__builtin_mul_overflow(side.pitch, side.rows_per_plane, &stride)) {
    return TooLarge();
  }
  return stride;
}

absl::StatusOr<DeviceRange> MeasureSide(DeviceAddress first, size_t row_bytes,
                                        absl::Span<const Dimension> dimensions,
                                        ptrdiff_t Dimension::*stride) {
  DeviceRange range = {first, row_bytes};
  for (const Dimension& dimension : dimensions) {
    ptrdiff_t reach = 0;
    if (__builtin_mul_overflow(dimension.count - 1, dimension.*stride,
                               &reach)) {
      return TooLarge();
    }
    const size_t distance = reach < 0 ? -static_cast<size_t>(reach) : reach;
    if (__builtin_add_overflow(range.size, distance, &range.size)) {
      return TooLarge();
    }
    if (reach < 0) range.begin = range.begin - distance;
  }
  if (range.wraps()) return TooLarge();
  return range;
}

void CopyRows(const KernelCopy& copy, int rank, DeviceAddress to,
              DeviceAddress from) {
  if (rank == 0) {
    std::memmove(to.pointer(), from.pointer(), copy.row_bytes);
    return;
  }
  const Dimension& slowest = copy.dimensions[rank - 1];
  for (size_t i = 0; i < slowest.count; ++i) {
    CopyRows(copy, rank - 1, to, from);
    to = to + slowest.to_stride;
    from = from + slowest.from_stride;
  }
}

}  // namespace

absl::StatusOr<KernelCopy> ToKernelCopy(const BoxCopy& box) {
  ASSIGN_OR_RETURN(const ptrdiff_t to_plane, PlaneStride(box, box.to));
  ASSIGN_OR_RETURN(const ptrdiff_t from_plane, PlaneStride(box, box.from));
  KernelCopy copy = {.to = DeviceAddress(box.to.first_byte),
                     .from = DeviceAddress(box.from.first_byte),
                     .row_bytes = box.row_bytes,
                     .rank = 2};
  copy.dimensions[0] = {box.rows, static_cast<ptrdiff_t>(box.to.pitch),
                        static_cast<ptrdiff_t>(box.from.pitch)};
  copy.dimensions[1] = {box.planes, to_plane, from_plane};
  return copy;
}

absl::StatusOr<CopyHulls> MeasureHulls(const KernelCopy& copy) {
  if (copy.rank < 0 || copy.rank > KernelCopy::kMaxRank) {
    return absl::InvalidArgumentError(
        absl::StrFormat("a strided copy cannot have rank %d", copy.rank));
  }
  const absl::Span<const Dimension> dimensions(copy.dimensions.data(),
                                               copy.rank);
  CopyHulls hulls;
  if (copy.row_bytes == 0 ||
      std::any_of(dimensions.begin(), dimensions.end(),
                  [](const Dimension& each) { return each.count == 0; })) {
    return hulls;
  }
  ASSIGN_OR_RETURN(hulls.to, MeasureSide(copy.to, copy.row_bytes, dimensions,
                                         &Dimension::to_stride));
  ASSIGN_OR_RETURN(hulls.from,
                   MeasureSide(copy.from, copy.row_bytes, dimensions,
                               &Dimension::from_stride));
  return hulls;
}

void CopyStrided(const KernelCopy& copy) {
  if (copy.row_bytes != 0) CopyRows(copy, copy.rank, copy.to, copy.from);
}

}  // namespace libacc
