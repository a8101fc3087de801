#include "tests/stand_in/model/transfer.h"

#include <cstring>

#include "absl/strings/str_cat.h"
#include "tests/stand_in/model/complain.h"

namespace libacc::stand_in {
namespace {

std::optional<uint64_t> Span(const Endpoint& endpoint, Extent extent) {
  uint64_t rows = 0;
  uint64_t slices = 0;
  uint64_t span = 0;
  if (__builtin_mul_overflow(extent.height - 1, endpoint.pitch, &rows) ||
      __builtin_mul_overflow(extent.depth - 1, endpoint.slice_pitch, &slices) ||
      __builtin_add_overflow(rows, slices, &span) ||
      __builtin_add_overflow(span, extent.width, &span)) {
    return std::nullopt;
  }
  return span;
}

}  // namespace

std::optional<Transfer> Transfer::Plan(const AddressSpace& memory, Endpoint to,
                                       Endpoint from, Extent extent) {
  const std::optional<Side> to_side = Locate(memory, to, extent);
  const std::optional<Side> from_side = Locate(memory, from, extent);
  if (!to_side || !from_side) return std::nullopt;
  return Transfer(*to_side, *from_side, extent);
}

std::optional<Transfer::Side> Transfer::Locate(const AddressSpace& memory,
                                               const Endpoint& endpoint,
                                               Extent extent) {
  const std::optional<uint64_t> span = Span(endpoint, extent);
  if (!span || endpoint.origin == 0) return std::nullopt;
  Side side = {Location::kPageable, endpoint.origin + endpoint.offset, *span,
               endpoint.pitch, endpoint.slice_pitch};

  // The origin alone decides what kind of memory this is.
  const Allocation* allocation = memory.Find(endpoint.origin);
  if (allocation == nullptr) {
    const bool pageable = endpoint.type != CU_MEMORYTYPE_DEVICE &&
                          !AddressSpace::IsDeviceAddress(side.first) &&
                          !memory.Overlaps(side.first, side.span);
    return pageable ? std::optional(side) : std::nullopt;
  }
  if (!allocation->Contains(side.first, side.span) ||
      (allocation->on_device() && endpoint.type == CU_MEMORYTYPE_HOST)) {
    return std::nullopt;
  }
  side.location =
      allocation->on_device() ? Location::kDevice : Location::kPinned;
  return side;
}

void Transfer::CaptureSource() {
  captured_ = std::make_shared<std::vector<std::byte>>(extent_.bytes());
  const Side packed = {
      Location::kPageable, reinterpret_cast<uint64_t>(captured_->data()),
      extent_.bytes(), extent_.width, extent_.width * extent_.height};
  CopyRows(packed, nullptr, from_, nullptr, extent_);
  from_ = packed;
}

CUresult Transfer::Run(const AddressSpace& memory) const {
  Allocation* to = memory.Find(to_.first);
  Allocation* from = memory.Find(from_.first);
  for (const auto& [side, allocation] :
       {std::pair(to_, to), std::pair(from_, from)}) {
    if (side.location == Location::kPageable) continue;
    if (allocation == nullptr || !allocation->Contains(side.first, side.span)) {
      Complain(absl::StrCat("memory at 0x", absl::Hex(side.first),
                            " was freed before a queued copy ran"));
      return CUDA_ERROR_ILLEGAL_ADDRESS;
    }
  }
  CopyRows(to_, to, from_, from, extent_);
  return CUDA_SUCCESS;
}

void Transfer::CopyRows(const Side& to, Allocation* to_allocation,
                        const Side& from, Allocation* from_allocation,
                        Extent extent) {
  for (uint64_t z = 0; z < extent.depth; ++z) {
    for (uint64_t y = 0; y < extent.height; ++y) {
      const auto row = [&](const Side& side, Allocation* allocation) {
        const uint64_t address =
            side.first + z * side.slice_pitch + y * side.pitch;
        return allocation != nullptr ? allocation->Bytes(address, extent.width)
                                     : reinterpret_cast<std::byte*>(address);
      };
      std::memmove(row(to, to_allocation), row(from, from_allocation),
                   extent.width);
    }
  }
}

}  // namespace libacc::stand_in
