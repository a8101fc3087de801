#include "runtime/copy/staged_ranges.h"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "runtime/base/status.h"
#include "runtime/copy/stream_copy.h"

namespace libacc {
namespace {

// A launch takes about as long as this many flat copies.
constexpr size_t kCopiesPerLaunch = 2;

}  // namespace

StagedRanges::StagedRanges(Staging::Buffer buffer, DeviceRange allocation,
                           CopyLimits limits, KernelGate& gate)
    : buffer_(std::move(buffer)),
      allocation_(allocation),
      limits_(limits),
      gate_(gate) {}

HostAddress StagedRanges::Add(DeviceAddress begin, size_t size) {
  if (!Reserve(size)) return {};
  const bool joins = !strips_.empty() && allocation_.Contains(begin) &&
                     allocation_.Contains(strips_.back().first) &&
                     strips_.back().Extend(begin, size, buffer_.host() + used_);
  if (!joins) {
    // Aligned alike on both sides, the kernel can use wide accesses.
    const int shift = std::countr_zero(begin.value() | size | kWidestAccess);
    used_ = RoundUp(used_, size_t{1} << shift);
    strips_.emplace_back(begin, size, buffer_.host() + used_);
  }
  // The next bytes land in lines that the device has read last.
  constexpr size_t kLine = 64;
  constexpr size_t kAhead = 2048;
  for (size_t at = 0; at < std::min(size, kAhead); at += kLine) {
    __builtin_prefetch((buffer_.host() + used_ + kAhead + at).pointer(), 1);
  }
  return buffer_.host() + std::exchange(used_, used_ + size);
}

size_t StagedRanges::RoomForRows(DeviceAddress begin, size_t size,
                                 size_t pitch) const {
  const Strip<DeviceSpace>& last = strips_.back();
  const size_t taken = used_ + kMostPadding + table_bytes_;
  if (!last.IsNextRow(begin, size) || last.pitch != pitch ||
      taken > buffer_.size())
    return 0;
  return (buffer_.size() - taken) / (size + TableBytesOf(size));
}

void StagedRanges::AddRows(size_t count) {
  Strip<DeviceSpace>& last = strips_.back();
  last.count += count;
  used_ += count * last.bytes;
  table_bytes_ += count * TableBytesOf(last.bytes);
}

absl::Status StagedRanges::Submit(Stream& stream, Direction direction) {
  if (strips_.size() > kCopiesPerLaunch &&
      gate_.Admits(kCallNanoseconds *
                   static_cast<double>(strips_.size() - kCopiesPerLaunch))) {
    return SubmitPieces(stream, direction);
  }
  const bool is_upload = direction == Direction::kToDevice;
  for (const Strip<DeviceSpace>& strip : strips_) {
    RETURN_IF_ERROR(CopyOnStream(
        stream, Method::kBoxes,
        is_upload ? Ends::Of(strip.first, strip.place)
                  : Ends::Of(strip.place, strip.first),
        strip.PackedOn(is_upload ? Side::kFrom : Side::kTo), limits_));
  }
  return absl::OkStatus();
}

Staging::Buffer StagedRanges::TakeBuffer() {
  buffer_.ShrinkTo(used_);
  return std::move(buffer_);
}

absl::Status StagedRanges::SubmitPieces(Stream& stream, Direction direction) {
  const size_t table = RoundUp(used_, alignof(Piece));
  used_ = table;
  const DeviceAddress staged = buffer_.device();
  const auto add_row = [&](DeviceAddress row, size_t offset, size_t bytes) {
    for (size_t done = 0; done < bytes; done += kLongestPiece) {
      Piece piece = {.to = row + done,
                     .from = staged + offset + done,
                     .bytes = std::min(kLongestPiece, bytes - done)};
      if (direction == Direction::kToHost) std::swap(piece.to, piece.from);
      new ((buffer_.host() + used_).pointer()) Piece(piece);
      used_ += sizeof(Piece);
    }
  };
  for (const Strip<DeviceSpace>& strip : strips_) {
    for (size_t i = 0; i < strip.count; ++i) {
      add_row(strip.first + i * strip.pitch,
              strip.place - buffer_.host() + i * strip.bytes, strip.bytes);
    }
  }
  return stream.CopyPieces(staged + table, (used_ - table) / sizeof(Piece));
}

}  // namespace libacc
