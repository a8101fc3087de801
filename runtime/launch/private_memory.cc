#include "runtime/launch/private_memory.h"

#include <algorithm>
#include <cstdint>

#include "runtime/base/status.h"
#include "runtime/data/transaction.h"

namespace libacc {
namespace {

constexpr size_t kLargestWithLaunch = 256;

size_t SaturatedProduct(size_t a, size_t b) {
  size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

size_t SaturatedSum(size_t a, size_t b) {
  return std::min(a, SIZE_MAX - b) + b;
}

}  // namespace

size_t BytesPerGang(const Scratch& scratch, Geometry geometry) {
  size_t units = 1;
  if (scratch.unit != Scratch::Unit::kGang) units *= geometry.workers;
  if (scratch.unit == Scratch::Unit::kLane) units *= geometry.vector_length;
  return SaturatedProduct(scratch.bytes, units);
}

PrivateMemory::~PrivateMemory() {
  for (const DeviceRange block : blocks_) {
    environment_.services().pool.FreeOn(queue_, block);
  }
}

absl::Status PrivateMemory::Add(const FirstPrivate& copy) {
  const DeviceServices& services = environment_.services();
  const HostRange data = copy.data;
  RETURN_IF_ERROR(services.queues.SettleDownloads(data));
  if (data.size <= kLargestWithLaunch &&
      copy.alignment <= Arguments::AlignmentOf(data.size)) {
    builder_.PointCellAtCopy(copy);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(
      const DeviceAddress device,
      Allocate(data.size, copy.alignment, {"firstprivate", data, copy.name}));
  builder_.SetCell(copy.cell, device + (LoadPointer(copy.cell) - data.begin));
  const CopyRoute route = {queue_, SeenBy::kLibacc};
  if (queue_ == QueueId::kSync)
    return services.copier.Upload(device, data, route);
  return services.copier.Write(
      device, {static_cast<const std::byte*>(data.begin.pointer()), data.size},
      route);
}

absl::Status PrivateMemory::Add(const Scratch& scratch, Geometry geometry) {
  const size_t bytes =
      SaturatedProduct(BytesPerGang(scratch, geometry), geometry.gangs);
  ASSIGN_OR_RETURN(const DeviceAddress device,
                   Allocate(std::max<size_t>(bytes, 1), scratch.alignment,
                            {"private", {{}, scratch.bytes}, scratch.name}));
  builder_.SetCell(scratch.cell, device);
  return absl::OkStatus();
}

int PrivateMemory::AffordableGangs(absl::Span<const Scratch> all,
                                   Geometry geometry) const {
  // No device is so small that it is worth asking about less.
  constexpr size_t kAlwaysAffordable = size_t{64} << 20;
  constexpr size_t kShareOfDevice = 8;
  size_t per_gang = 0;
  for (const Scratch& scratch : all) {
    per_gang = SaturatedSum(per_gang, BytesPerGang(scratch, geometry));
  }
  if (SaturatedProduct(per_gang, geometry.gangs) <= kAlwaysAffordable) {
    return geometry.gangs;
  }
  const MemoryInfo memory =
      environment_.services().device.GetMemoryInfo().value_or(MemoryInfo());
  return static_cast<int>(std::clamp<size_t>(
      memory.total / kShareOfDevice / per_gang, 1, geometry.gangs));
}

absl::StatusOr<DeviceAddress> PrivateMemory::Allocate(size_t bytes,
                                                      size_t alignment,
                                                      const Request& request) {
  if (alignment > Arguments::kAlignment) bytes = SaturatedSum(bytes, alignment);
  const absl::StatusOr<DeviceAddress> block =
      environment_.services().pool.AllocateOn(queue_, bytes);
  if (!block.ok()) {
    LockedEnvironment locked(environment_);
    return OutOfMemoryError(locked, block.status(), request, bytes);
  }
  blocks_.push_back({*block, bytes});
  return DeviceAddress(RoundUp(block->value(), alignment));
}

}  // namespace libacc
