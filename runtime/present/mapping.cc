#include "runtime/present/mapping.h"

#include <array>
#include <mutex>
#include <utility>

namespace libacc {
namespace {

union Slot {
  Slot* next_free;
  std::array<std::byte, sizeof(Mapping)> bytes;
};

// AddressSanitizer sees a use after free only in memory from its own allocator.
#ifdef __SANITIZE_ADDRESS__
constexpr bool kUseSlots = false;
#else
constexpr bool kUseSlots = true;
#endif

constinit std::mutex slot_mutex;
constinit Slot* free_slots = nullptr;

// The memory is kept for later mappings.
void AddSlots() {
  constexpr size_t kCount = 512;
  Slot* const slots = new Slot[kCount];
  for (size_t i = kCount; i-- > 0;) {
    slots[i].next_free = std::exchange(free_slots, &slots[i]);
  }
}

}  // namespace

void* Mapping::operator new(size_t size) {
  if (!kUseSlots) return ::operator new(size);
  const std::lock_guard lock(slot_mutex);
  if (free_slots == nullptr) AddSlots();
  return std::exchange(free_slots, free_slots->next_free);
}

void Mapping::operator delete(void* memory) {
  if (!kUseSlots) return ::operator delete(memory);
  const std::lock_guard lock(slot_mutex);
  auto* const slot = static_cast<Slot*>(memory);
  slot->next_free = std::exchange(free_slots, slot);
}

}  // namespace libacc
