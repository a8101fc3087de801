// Memory for the records of the present table.
//
// A lookup in a large table misses the TLB at every record that it reads. So
// the records lie close together, not among the program's own allocations, and
// once there are many, in huge pages. The memory is kept for later records.

#ifndef RUNTIME_PRESENT_SLOTS_H_
#define RUNTIME_PRESENT_SLOTS_H_

#include <cstddef>

#include "runtime/base/brief_mutex.h"

namespace libacc {

// Slots of one size. Thread-safe.
class Slots {
 public:
  static constexpr size_t kLargestAlignment = 64;

  // A slot is aligned to any power of two up to the above that divides `size`.
  constexpr explicit Slots(size_t size) : size_(size) {}

  void* Take();
  void Return(void* slot);

 private:
  struct FreeSlot {
    FreeSlot* next;
  };
  struct SmallChunk;

  void AddChunk();

  const size_t size_;
  BriefMutex mutex_;  // Guards the rest.
  FreeSlot* free_ = nullptr;
  std::byte* unused_ = nullptr;  // The rest of the last chunk.
  size_t unused_bytes_ = 0;
  size_t total_bytes_ = 0;
  SmallChunk* last_small_chunk_ = nullptr;
};

// The base of a `Record` whose `new` and `delete` use slots.
template <typename Record>
class InSlots {
// AddressSanitizer sees a use after free only in memory from its own allocator.
#ifndef __SANITIZE_ADDRESS__
 public:
  static void* operator new(size_t /*size*/) { return slots().Take(); }
  static void operator delete(void* slot) { slots().Return(slot); }

 private:
  static Slots& slots() {
    static_assert(alignof(Record) <= Slots::kLargestAlignment);
    static constinit Slots slots(sizeof(Record));
    return slots;
  }
#endif
};

}  // namespace libacc

#endif  // RUNTIME_PRESENT_SLOTS_H_
