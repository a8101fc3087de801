// Where the values of an item lie. accx_facts.h has the layout.

#ifndef RUNTIME_FACTS_ITEM_H_
#define RUNTIME_FACTS_ITEM_H_

#include <algorithm>
#include <bit>
#include <cstdint>

#include "include/accx_facts.h"
#include "runtime/base/address.h"

namespace libacc::facts {

// One item, and its values.
struct Item {
  bool Has(int flag) const { return (facts.flags & flag) != 0; }
  bool is_data() const { return facts.kind <= accx_item_device; }
  bool is_update() const { return is_data() && facts.kind >= accx_item_self; }
  uint32_t alignment() const {
    constexpr int kLargestShift = 28;
    return uint32_t{1} << std::min<int>(facts.alignment_log2, kLargestShift);
  }
  HostAddress AddressAt(size_t index) const {
    return HostAddress(static_cast<uintptr_t>(values[index]));
  }
  HostRange RangeAt(size_t index) const {
    return {AddressAt(index), static_cast<size_t>(values[index + 1])};
  }

  // For data: where the values that follow the dimensions start.
  size_t pointer_index() const {
    const size_t offsets =
        facts.indirections == 0 ? 0 : std::popcount(facts.indirections);
    return 2 + 2 * size_t{facts.rank} + offsets;
  }
  size_t parent_index() const {
    return pointer_index() + (Has(accx_item_has_pointer) ? 2 : 0);
  }
  size_t value_count() const {
    if (is_data()) return parent_index() + (Has(accx_item_has_parent) ? 1 : 0);
    if (facts.kind == accx_item_firstprivate) return 3;
    return facts.kind < accx_item_async ? 2 : 1;
  }

  const accx_item& facts;
  const char* name;
  const intptr_t* values;
};

// For the values of data with no indirections: its size if it runs forward with
// no gaps, as most does. Otherwise 0, or more than PTRDIFF_MAX.
inline size_t DenseSize(const intptr_t* values, size_t rank) {
  size_t size = values[1];
  for (size_t i = rank; i > 0; --i) {
    const size_t count = values[2 * i];
    if ((static_cast<size_t>(values[2 * i + 1]) != size && count != 1) ||
        __builtin_mul_overflow(size, count, &size)) {
      return 0;
    }
  }
  return size;
}

}  // namespace libacc::facts

#endif  // RUNTIME_FACTS_ITEM_H_
