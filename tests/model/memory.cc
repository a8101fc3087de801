#include "tests/model/memory.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "tests/model/kernels.h"

namespace libacc::model {

Memory::Memory(uintptr_t arena, size_t size)
    : arena_(arena), host_(size), device_(size, kUndefined) {
  Run({.effect = Step::kFill, .to = OnHost(0), .size = size}, 0);
  for (size_t pointer : AllPointers()) SetPointer(pointer, std::nullopt);
}

// A pointer is adopted whole, so a write to a part of it leaves no value.
std::optional<uint64_t> Memory::Run(const Step& step, uint8_t salt) {
  if (!step.to || step.to->on_host()) return Apply(step, salt);
  Byte* const cut[] = {AdoptedAround(step.to->offset),
                       AdoptedAround(step.to->offset + step.size)};
  Apply(step, salt);
  for (Byte* pointer : cut) {
    if (pointer != nullptr) {
      std::fill_n(pointer, kPointerSize, kUndefined | kAdopted);
    }
  }
  return std::nullopt;
}

Memory::Byte* Memory::AdoptedAround(size_t offset) {
  if (offset >= kFirstArray || offset % kPointerSize == 0) return nullptr;
  Byte* const word = &device_[offset - offset % kPointerSize];
  return (*word & kAdopted) != 0 ? word : nullptr;
}

std::optional<uint64_t> Memory::Apply(const Step& step, uint8_t salt) {
  Byte* to = step.to ? At(*step.to) : nullptr;
  const Byte* from = step.from ? At(*step.from) : nullptr;
  const size_t size = step.size;
  switch (step.effect) {
    case Step::kTransfer:
      for (size_t i = 0; i < size; ++i) to[i] = std::min(from[i], kUndefined);
      break;
    case Step::kDownload:
      for (size_t i = 0; i < size; ++i) to[i] = from[i] & ~kAdopted;
      break;
    case Step::kPatch:
      if (to != from) std::copy_n(from, size, to);
      break;
    case Step::kAdopt:
      for (size_t i = 0; i < size; ++i) to[i] |= kAdopted;
      break;
    case Step::kZero:
      std::fill_n(to, size, 0);
      break;
    case Step::kUndefine:
      std::fill_n(to, size, kUndefined);
      break;
    case Step::kFill:
      for (size_t i = 0; i < size; ++i) to[i] = FillByte(i, salt);
      break;
    case Step::kMix:
      for (size_t i = 0; i < size; ++i) {
        to[i] = from[i] < kUndefined ? MIX_BYTE(from[i], i, salt) : kUndefined;
      }
      break;
    case Step::kSum: {
      uint64_t sum = salt;
      for (size_t i = 0; i < size; ++i) {
        if (from[i] >= kUndefined) return std::nullopt;
        sum += from[i];
      }
      return sum;
    }
    case Step::kRead:
      break;
  }
  return std::nullopt;
}

void Memory::SetPointer(size_t pointer, std::optional<size_t> target) {
  const uintptr_t value = target ? arena_ + *target : 0;
  for (size_t i = 0; i < kPointerSize; ++i) {
    host_[pointer + i] = static_cast<uint8_t>(value >> 8 * i);
  }
}

bool Memory::IsDefinedOnHost(Range range) const {
  return std::all_of(host_.data() + range.begin, host_.data() + range.end(),
                     [](Byte byte) { return byte < kUndefined; });
}

std::optional<size_t> Memory::Target(size_t pointer) const {
  if (!IsDefinedOnHost(PointerAt(pointer))) return std::nullopt;
  uintptr_t value = 0;
  for (size_t i = 0; i < kPointerSize; ++i) {
    value |= uintptr_t{host_[pointer + i]} << 8 * i;
  }
  if (value - arena_ >= size()) return std::nullopt;
  return value - arena_;
}

bool Memory::IsNull(size_t pointer) const {
  return std::count(&host_[pointer], &host_[pointer] + kPointerSize, 0) ==
         kPointerSize;
}

std::optional<size_t> Memory::FindDifference(Range range) const {
  const auto* actual = reinterpret_cast<const uint8_t*>(arena_);
  const auto differs = [&](size_t at) {
    return static_cast<Byte>(host_[at] < kUndefined) &
           static_cast<Byte>(host_[at] != actual[at]);
  };
  // With no early exit, the compiler vectorises this loop.
  Byte any = 0;
  for (size_t at = range.begin; at < range.end(); ++at) any |= differs(at);
  if (any == 0) return std::nullopt;
  size_t at = range.begin;
  while (differs(at) == 0) ++at;
  return at;
}

}  // namespace libacc::model
