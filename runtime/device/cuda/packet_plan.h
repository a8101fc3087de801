// Lays out a launch's arguments as a rewritten kernel's packet. Pure.

#ifndef RUNTIME_DEVICE_CUDA_PACKET_PLAN_H_
#define RUNTIME_DEVICE_CUDA_PACKET_PLAN_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "runtime/base/address.h"
#include "runtime/device/module.h"
#include "runtime/ptx/packet.h"
#include "runtime/ptx/places.h"

namespace libacc {

// A packet of any capacity; the driver reads as much as the kernel declares.
struct Packet {
  static constexpr ptx::PacketLayout kLargest{ptx::PacketLayout::kMaxCapacity};

  ptx::PacketHeader header;
  std::array<uint64_t, (kLargest.size() - sizeof header) / 8> rest;
};

// The packet for a launch whose arguments lie in device memory, at `block`.
void WriteForBlock(const Arguments& arguments, DeviceAddress block,
                   ptx::PacketLayout layout, Packet& packet);

// Every block of the kernel gets its own copy of the arguments. That will not
// do for a temporary that the kernel may write, so such a one moves to the
// scratch block, and with it any that it points at. Results come first there.
//
// A plan depends on where the arguments lie and not on their values, so one
// usually serves all launches of a kernel.
class PacketPlan {
 public:
  // Nothing if the arguments can't travel in a packet.
  static std::optional<PacketPlan> Make(const Arguments& arguments,
                                        const ptx::Places& written,
                                        ptx::PacketLayout layout);

  // Whether `arguments` are laid out like those that the plan was made for.
  // The methods below require that.
  bool Suits(const Arguments& arguments) const;

  size_t scratch_words() const { return scratch_words_; }
  size_t result_words() const { return result_words_; }

  // Writes all but the header's fields for a SyncSlot, which it clears.
  // Returns the scratch block's first values, inside `packet`.
  absl::Span<const uint64_t> Write(const Arguments& arguments,
                                   DeviceAddress scratch, Packet& packet) const;

  // Gives the results their values from the scratch block's first words. One
  // that has not changed is left alone: it may lie in read-only memory.
  void StoreResults(const Arguments& arguments, const uint64_t* words) const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  // A relocation. The temporaries are given by index.
  struct Pointer {
    uint32_t offset;
    uint32_t holder;  // kNone for a slot.
    uint32_t target;
  };

  PacketPlan(const Arguments& arguments, ptx::PacketLayout layout);

  bool FindPointers();
  std::optional<uint32_t> TemporaryAt(uint64_t offset) const;
  bool MarkWritten(const ptx::Places& written, size_t slot, size_t depth,
                   uint32_t temporary);
  void MoveToScratch(uint32_t temporary);
  void MoveTargetsOfConstants();
  void PlaceInScratch();
  void MaskPointersToSharedMemory();

  bool InScratch(uint32_t temporary) const {
    return temporary != kNone && scratch_offsets_[temporary] != kNone;
  }
  // Where the byte at `offset` of the arguments lies in the scratch words.
  size_t ScratchOffset(uint32_t temporary, uint64_t offset) const;

  // The layout of the arguments.
  size_t size_;
  size_t slot_count_;
  std::vector<Arguments::Temporary> temporaries_;
  std::vector<uint32_t> relocations_;
  std::vector<uint32_t> targets_;

  ptx::PacketLayout layout_;
  std::vector<uint64_t> mask_;
  std::vector<Pointer> pointers_;  // In the end, those that mask_ lacks.
  std::vector<uint32_t> scratch_offsets_;  // By temporary.
  size_t shared_words_;
  size_t scratch_words_ = 0;
  size_t result_words_ = 0;
};

// The address that formulas are given for the argument block.
inline constexpr uint64_t kNominalBlock = uint64_t{1} << 63;

// What a kernel would load from its arguments if they lay at kNominalBlock.
// Nothing if the bytes lie elsewhere.
std::optional<uint64_t> LoadArgument(const Arguments& arguments,
                                     uint64_t address, size_t bytes);

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_PACKET_PLAN_H_
