#ifndef RUNTIME_COPY_STAGED_RANGES_H_
#define RUNTIME_COPY_STAGED_RANGES_H_

#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "runtime/base/address.h"
#include "runtime/copy/kernel_gate.h"
#include "runtime/device/stream.h"
#include "runtime/memory/staging.h"
#include "runtime/shape/layout.h"

namespace libacc {

// Evenly spaced rows in `Space`, which lie back to back in a staging buffer.
template <typename Space>
struct Strip {
  Strip(Address<Space> first, size_t bytes, HostAddress place)
      : first(first), bytes(bytes), place(place) {}

  // Takes in a range, staged at `staged`, if that lengthens the only row or is
  // the next one.
  bool Extend(Address<Space> begin, size_t size, HostAddress staged) {
    if (staged != place + count * bytes) return false;
    if (count == 1) {
      if (begin < first + bytes) return false;
      if (begin == first + bytes) {
        bytes += size;
        return true;
      }
      pitch = begin - first;
    }
    if (size != bytes || begin != first + count * pitch) return false;
    ++count;
    return true;
  }

  // Whether the range would be one more of several rows.
  bool IsNextRow(Address<Space> begin, size_t size) const {
    return count > 1 && size == bytes && begin == first + count * pitch;
  }
  // Between `first` and `place`, which is on `side`.
  Layout PackedOn(Side side) const {
    Layout layout = {.row_bytes = bytes};
    const auto stride = static_cast<ptrdiff_t>(pitch);
    if (count > 1) layout.dimensions.push_back({count, stride, stride});
    return libacc::PackedOn(side, layout);
  }

  Address<Space> first;
  size_t bytes;  // Of a row.
  HostAddress place;
  size_t count = 1;
  size_t pitch = 0;
};

// Device ranges that each have a place in one staging buffer, and that move
// together: by a flat or 2D copy if they make one strip, and otherwise by a
// kernel, whose table follows them in the buffer.
class StagedRanges {
 public:
  // The driver refuses a copy that spans two allocations, even adjacent ones,
  // so only ranges within `allocation` join into strips.
  StagedRanges(Staging::Buffer buffer, DeviceRange allocation,
               CopyLimits limits, KernelGate& gate);

  // Returns the place of the range, or null if it doesn't fit.
  HostAddress Add(DeviceAddress begin, size_t size);

  // The same if it is one more row of the last strip; otherwise false.
  bool AddNextRow(DeviceAddress begin, size_t size) {
    Strip<DeviceSpace>& last = strips_.back();
    if (!last.IsNextRow(begin, size) || !allocation_.Contains(begin) ||
        !Reserve(size))
      return false;
    ++last.count;
    used_ += size;
    return true;
  }
  // How many rows from `begin` on could follow the last strip's. They lie in
  // the same allocation as those.
  size_t RoomForRows(DeviceAddress begin, size_t size, size_t pitch) const;
  void AddRows(size_t count);
  absl::Status Submit(Stream& stream, Direction direction);
  // For the completion, after Submit.
  Staging::Buffer TakeBuffer();

 private:
  // The kernel gives each piece one warp, and each of its steps crosses the
  // link. Short pieces keep that to a few steps.
  static constexpr size_t kLongestPiece = 1024;
  static constexpr size_t kWidestAccess = 16;

  static constexpr size_t kMostPadding = kWidestAccess + alignof(Piece);

  static size_t TableBytesOf(size_t size) {
    return (size / kLongestPiece + 1) * sizeof(Piece);
  }
  // Sees that a range fits, and keeps room for it in the kernel's table.
  bool Reserve(size_t size) {
    const size_t table_bytes = table_bytes_ + TableBytesOf(size);
    if (used_ + size + kMostPadding + table_bytes > buffer_.size())
      return false;
    table_bytes_ = table_bytes;
    return true;
  }
  absl::Status SubmitPieces(Stream& stream, Direction direction);

  Staging::Buffer buffer_;
  const DeviceRange allocation_;
  const CopyLimits limits_;
  KernelGate& gate_;
  std::vector<Strip<DeviceSpace>> strips_;
  size_t used_ = 0;
  size_t table_bytes_ = 0;  // Kept free, in case the kernel is needed.
};

}  // namespace libacc

#endif  // RUNTIME_COPY_STAGED_RANGES_H_
