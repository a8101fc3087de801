#include "runtime/device/cuda/packet_plan.h"

#include <algorithm>
#include <cstring>

namespace libacc {

namespace {

using Temporary = Arguments::Temporary;

// `bytes` are the arguments, with their pointers as the kernel needs them.
void CopyConstants(const Arguments& arguments,
                   absl::Span<const std::byte> bytes, ptx::PacketLayout layout,
                   Packet& packet) {
  if (layout.constants == 0) return;
  const std::optional<uint64_t> slot =
      LoadArgument(arguments, kNominalBlock, 8);
  if (!slot || *slot - kNominalBlock >= bytes.size()) return;
  bytes = bytes.subspan(*slot - kNominalBlock, 8 * layout.constants);
  std::memcpy(reinterpret_cast<std::byte*>(&packet) + layout.constants_offset(),
              bytes.data(), bytes.size());
}

}  // namespace

void WriteForBlock(const Arguments& arguments, DeviceAddress block,
                   ptx::PacketLayout layout, Packet& packet) {
  std::memset(static_cast<void*>(&packet), 0, layout.size());
  if (layout.constants == 0) return;
  std::vector<std::byte> bytes(arguments.bytes.begin(), arguments.bytes.end());
  Relocate(arguments, block, absl::MakeSpan(bytes));
  CopyConstants(arguments, bytes, layout, packet);
}

PacketPlan::PacketPlan(const Arguments& arguments, ptx::PacketLayout layout)
    : size_(arguments.bytes.size()),
      slot_count_(arguments.slot_count),
      temporaries_(arguments.temporaries.begin(), arguments.temporaries.end()),
      relocations_(arguments.relocations.begin(), arguments.relocations.end()),
      targets_(arguments.targets.begin(), arguments.targets.end()),
      layout_(layout),
      mask_((layout.capacity + 63) / 64),
      scratch_offsets_(arguments.temporaries.size(), kNone),
      shared_words_(std::max<size_t>(1, (arguments.bytes.size() + 7) / 8)) {}

std::optional<PacketPlan> PacketPlan::Make(const Arguments& arguments,
                                           const ptx::Places& written,
                                           ptx::PacketLayout layout) {
  PacketPlan plan(arguments, layout);
  const size_t room = layout.capacity - layout.constants;
  if (plan.shared_words_ > room || !plan.FindPointers()) return {};
  for (const Pointer& pointer : plan.pointers_) {
    if (pointer.holder == kNone &&
        !plan.MarkWritten(written, pointer.offset / 8, 0, pointer.target)) {
      return std::nullopt;
    }
  }
  plan.MoveTargetsOfConstants();
  plan.PlaceInScratch();
  if (plan.shared_words_ + plan.scratch_words_ > room ||
      plan.scratch_words_ > ptx::Scratch::kWords ||
      plan.result_words_ > ptx::Mailbox::kMaxResultWords) {
    return std::nullopt;
  }
  plan.MaskPointersToSharedMemory();
  return plan;
}

bool PacketPlan::Suits(const Arguments& arguments) const {
  const auto alike = [](const Temporary& a, const Temporary& b) {
    return a.offset == b.offset && a.size == b.size && !a.result == !b.result &&
           a.is_read_only == b.is_read_only;
  };
  return arguments.bytes.size() == size_ &&
         arguments.slot_count == slot_count_ &&
         arguments.relocations == relocations_ &&
         arguments.targets == targets_ &&
         std::ranges::equal(arguments.temporaries, temporaries_, alike);
}

bool PacketPlan::FindPointers() {
  if (targets_.size() != relocations_.size() ||
      !std::ranges::is_sorted(temporaries_, {}, &Temporary::offset)) {
    return false;
  }
  for (size_t i = 0; i < relocations_.size(); ++i) {
    const uint32_t offset = relocations_[i];
    const bool is_slot = offset / 8 < slot_count_;
    const auto holder = is_slot ? kNone : TemporaryAt(offset);
    const auto target = TemporaryAt(targets_[i]);
    if (offset % 8 != 0 || !holder || !target) return false;
    pointers_.push_back({offset, *holder, *target});
  }
  return true;
}

std::optional<uint32_t> PacketPlan::TemporaryAt(uint64_t offset) const {
  const absl::Span<const Temporary> all = temporaries_;
  const auto* after =
      std::ranges::upper_bound(all, offset, {}, &Temporary::offset);
  if (after == all.begin() || offset - after[-1].offset >= after[-1].size) {
    return std::nullopt;
  }
  return after - 1 - all.begin();
}

// False if the pointers go on for too long, as they would in a cycle.
bool PacketPlan::MarkWritten(const ptx::Places& written, size_t slot,
                             size_t depth, uint32_t temporary) {
  if (depth == ptx::Places::kDepths) return false;
  if (written.Contains(slot, depth) && !temporaries_[temporary].is_read_only) {
    MoveToScratch(temporary);
    return true;
  }
  return std::ranges::all_of(pointers_, [&](const Pointer& pointer) {
    return pointer.holder != temporary ||
           MarkWritten(written, slot, depth + 1, pointer.target);
  });
}

void PacketPlan::MoveToScratch(uint32_t temporary) {
  if (InScratch(temporary)) return;
  scratch_offsets_[temporary] = 0;
  for (const Pointer& pointer : pointers_) {
    if (pointer.holder == temporary) MoveToScratch(pointer.target);
  }
}

// Only a block knows the address of its shared memory, and it can't change a
// constant.
void PacketPlan::MoveTargetsOfConstants() {
  const auto slot = std::ranges::find(pointers_, 0U, &Pointer::offset);
  if (layout_.constants == 0 || slot == pointers_.end()) return;
  for (const Pointer& pointer : pointers_) {
    if (pointer.holder == slot->target) MoveToScratch(pointer.target);
  }
}

void PacketPlan::PlaceInScratch() {
  size_t end = 0;
  for (const bool results : {true, false}) {
    for (uint32_t i = 0; i < scratch_offsets_.size(); ++i) {
      const Temporary& temporary = temporaries_[i];
      if (!InScratch(i) || static_cast<bool>(temporary.result) != results) {
        continue;
      }
      const size_t alignment = Arguments::AlignmentOf(temporary.size);
      scratch_offsets_[i] =
          RoundUp(end, alignment) + temporary.offset % alignment;
      end = RoundUp(scratch_offsets_[i] + temporary.size, 8);
    }
    (results ? result_words_ : scratch_words_) = end / 8;
  }
}

void PacketPlan::MaskPointersToSharedMemory() {
  for (const Pointer& pointer : pointers_) {
    const size_t word = pointer.offset / 8;
    if (!InScratch(pointer.target))
      mask_[word / 64] |= uint64_t{1} << word % 64;
  }
  std::erase_if(pointers_, [&](const Pointer& pointer) {
    return !InScratch(pointer.target);
  });
}

size_t PacketPlan::ScratchOffset(uint32_t temporary, uint64_t offset) const {
  return scratch_offsets_[temporary] + offset - temporaries_[temporary].offset;
}

absl::Span<const uint64_t> PacketPlan::Write(const Arguments& arguments,
                                             DeviceAddress scratch,
                                             Packet& packet) const {
  packet.header = {.shared_words = static_cast<uint32_t>(shared_words_),
                   .result_words = static_cast<uint32_t>(result_words_),
                   .scratch = scratch.value()};
  uint64_t* const shared = std::ranges::copy(mask_, packet.rest.data()).out;
  uint64_t* const first_values = shared + shared_words_;
  std::memset(shared, 0, 8 * layout_.capacity);

  if (size_ > 0) std::memcpy(shared, arguments.bytes.data(), size_);

  for (uint32_t i = 0; i < scratch_offsets_.size(); ++i) {
    if (!InScratch(i)) continue;
    const Temporary& temporary = temporaries_[i];
    std::memcpy(reinterpret_cast<char*>(first_values) + scratch_offsets_[i],
                arguments.bytes.data() + temporary.offset, temporary.size);
  }

  for (const auto [offset, holder, target] : pointers_) {
    uint64_t& word = InScratch(holder)
                         ? first_values[ScratchOffset(holder, offset) / 8]
                         : shared[offset / 8];
    word = scratch.value() + offsetof(ptx::Scratch, words) +
           ScratchOffset(target, word);
  }
  CopyConstants(arguments, {reinterpret_cast<const std::byte*>(shared), size_},
                layout_, packet);
  return {first_values, scratch_words_};
}

void PacketPlan::StoreResults(const Arguments& arguments,
                              const uint64_t* words) const {
  for (uint32_t i = 0; i < scratch_offsets_.size(); ++i) {
    const Temporary& temporary = arguments.temporaries[i];
    if (!InScratch(i) || !temporary.result) continue;
    const char* last =
        reinterpret_cast<const char*>(words) + scratch_offsets_[i];
    if (std::memcmp(last, &arguments.bytes[temporary.offset], temporary.size) !=
        0) {
      std::memcpy(temporary.result.pointer(), last, temporary.size);
    }
  }
}

std::optional<uint64_t> LoadArgument(const Arguments& arguments,
                                     uint64_t address, size_t bytes) {
  const uint64_t offset = address - kNominalBlock;
  const size_t size = arguments.bytes.size();
  if (offset >= size || bytes > size - offset) return std::nullopt;
  uint64_t value = 0;
  std::memcpy(&value, arguments.bytes.data() + offset, bytes);
  const bool relocated = std::ranges::count(arguments.relocations, offset) != 0;
  return relocated ? value + kNominalBlock : value;
}

}  // namespace libacc
