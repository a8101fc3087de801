#include "runtime/present/slots.h"

#include <sys/mman.h>

#include <mutex>
#include <new>
#include <utility>

#include "runtime/base/address.h"

namespace libacc {
namespace {

constexpr size_t kSmallChunk = size_t{32} << 10;
constexpr size_t kHugePage = size_t{2} << 20;

// Null if there is no room. Where the system has no huge pages to give, these
// are ordinary ones.
std::byte* MapHugePage() {
  void* const mapped = mmap(nullptr, 2 * kHugePage, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<uintptr_t>(mapped);
  const size_t lead = RoundUp(address, kHugePage) - address;
  std::byte* const page = static_cast<std::byte*>(mapped) + lead;
  if (lead > 0) munmap(mapped, lead);
  munmap(page + kHugePage, kHugePage - lead);
  madvise(page, kHugePage, MADV_HUGEPAGE);
  return page;
}

}  // namespace

// A program's leak checker doesn't search the huge pages, which may hold the
// only other pointers into these. So they form a list.
struct Slots::SmallChunk {
  alignas(kLargestAlignment) std::byte bytes[kSmallChunk];
  SmallChunk* previous;
};

void* Slots::Take() {
  const std::lock_guard lock(mutex_);
  if (free_ != nullptr) {
    __builtin_prefetch(free_->next, 1);
    return std::exchange(free_, free_->next);
  }
  if (unused_bytes_ < size_) AddChunk();
  unused_bytes_ -= size_;
  return std::exchange(unused_, unused_ + size_);
}

void Slots::Return(void* slot) {
  const std::lock_guard lock(mutex_);
  free_ = new (slot) FreeSlot{free_};
}

void Slots::AddChunk() {
  constexpr size_t kBytesBeforeHugePages = kHugePage / 4;
  unused_ = total_bytes_ >= kBytesBeforeHugePages ? MapHugePage() : nullptr;
  unused_bytes_ = unused_ != nullptr ? kHugePage : kSmallChunk;
  if (unused_ == nullptr) {
    auto* const chunk = new SmallChunk;
    chunk->previous = std::exchange(last_small_chunk_, chunk);
    unused_ = chunk->bytes;
  }
  total_bytes_ += unused_bytes_;
}

}  // namespace libacc
