// The sizes that the pool works with. Pure.

#ifndef RUNTIME_MEMORY_POOL_POLICY_H_
#define RUNTIME_MEMORY_POOL_POLICY_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "runtime/base/address.h"
#include "runtime/device/device.h"

namespace libacc {

// A slab serves one class, so that blocks need no padding to be aligned and a
// small block never keeps a large slab from going back to the device.
enum class SizeClass : uint8_t { kTiny, kSmall, kLarge };
inline constexpr size_t kSizeClassCount = 3;

// Far beyond any device; sums of a few such sizes don't overflow.
inline constexpr size_t kMaxBlockSize = size_t{1} << 60;

// The room that a request takes.
constexpr size_t BlockSize(size_t bytes) {
  return RoundUp(std::max<size_t>(bytes, 1),
                 bytes < Device::kAlignment ? 16 : Device::kAlignment);
}

constexpr SizeClass ClassOf(size_t block_size) {
  if (block_size < Device::kAlignment) return SizeClass::kTiny;
  return block_size <= (256 << 10) ? SizeClass::kSmall : SizeClass::kLarge;
}

// How much to ask of a device with `device_memory` bytes, 0 if unknown. A slab
// that is filled with blocks of this size wastes at most an eighth.
constexpr size_t SlabSize(size_t block_size, size_t device_memory) {
  constexpr size_t kPage = 2 << 20;  // The unit in which a GPU allocates.
  constexpr size_t kLargeSlab = 32 << 20;
  // A small device can't afford that much spare room.
  const size_t spare = device_memory == 0 ? SIZE_MAX : device_memory / 64;
  const size_t blocks = std::max<size_t>(kLargeSlab / block_size, 1);
  const size_t wanted = ClassOf(block_size) == SizeClass::kLarge
                            ? RoundUp(blocks * block_size, kPage)
                            : kPage;
  if (wanted - block_size <= spare) return wanted;
  // Room for part of a block would go to waste.
  const size_t step = RoundUp(block_size, Device::kAlignment);
  return block_size + spare / step * step;
}

// The most to hold for a program whose blocks have peaked at `peak` bytes. With
// the 16 MiB that a GPU's graphs may take, the fixed part is 64 MiB.
constexpr size_t Budget(size_t peak) {
  return peak + peak / 4 + (size_t{48} << 20);
}

// Whether a block would be better off in a new slab than in an idle one, which
// it might keep from the device for the rest of the run.
constexpr bool IsOversized(size_t idle_slab_size, size_t block_size) {
  return idle_slab_size / 4 > SlabSize(block_size, 0);
}

}  // namespace libacc

#endif  // RUNTIME_MEMORY_POOL_POLICY_H_
