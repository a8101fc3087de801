// What the host and a rewritten kernel share: the packet, which is the kernel's
// second parameter, a scratch block in global memory, and a mailbox in pinned
// host memory. kernel_frame.cc has the kernel's side.

#ifndef RUNTIME_PTX_PACKET_H_
#define RUNTIME_PTX_PACKET_H_

#include <cstddef>
#include <cstdint>

namespace libacc::ptx {

// A packet is this header, a mask, and `capacity` words of 8 bytes. Each block
// copies the first `shared_words` to its shared memory, and adds the address of
// that copy to those whose bit is set in the mask. The scratch block's first
// values follow them. The last words may be *constants*: a copy of what the
// first slot points at, which the kernel reads in place.
struct PacketHeader {
  uint32_t shared_words = 0;  // 0: the first parameter points at the arguments.
  uint32_t fill_words = 0;    // To put in the scratch block before any use.
  uint32_t result_words = 0;  // To move from there to the mailbox at the end.
  // 1: the last block reports. Or the number of blocks: each reports, which is
  // quicker, but leaves none of them knowing that the results are final.
  uint32_t reports = 0;
  uint64_t scratch = 0;
  uint64_t mailbox = 0;  // 0: the kernel reports nothing.
};

struct PacketLayout {
  // All of a kernel's parameters must fit in 4 KiB.
  static constexpr size_t kMaxCapacity = 448;
  static constexpr size_t kMaxConstants = 128;
  static constexpr size_t kMaskOffset = sizeof(PacketHeader);

  constexpr size_t words_offset() const {
    return kMaskOffset + (capacity + 63) / 64 * 8;
  }
  constexpr size_t size() const { return words_offset() + 8 * capacity; }
  constexpr size_t constants_offset() const { return size() - 8 * constants; }

  size_t capacity = 0;
  size_t constants = 0;
};

// Between launches the three counters are 0, and the result words hold their
// first values again.
struct Scratch {
  static constexpr size_t kWords = 240;

  uint32_t claimed;   // Some block is filling `words`.
  uint32_t filled;    // It has done so.
  uint32_t finished;  // Blocks that have ended.
  alignas(128) uint64_t words[kWords];
};

// Each cell arrives whole, in no order, and is then not 0. So no fence, which
// would cost a trip over the bus, is needed between the results and `done`.
struct alignas(64) Mailbox {
  static constexpr size_t kMaxResultWords = 15;
  static constexpr size_t kMaxReports = 132;
  static constexpr uint64_t kDelivered = uint64_t{1} << 32;

  uint64_t halves[2 * kMaxResultWords];
  uint32_t done[kMaxReports];
};

// A rewritten image has this array of Scratch, all zeros at first.
inline constexpr char kScratchSymbol[] = "__libacc_scratch";
inline constexpr size_t kScratchCount = 32;

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_PACKET_H_
