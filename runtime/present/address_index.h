#ifndef RUNTIME_PRESENT_ADDRESS_INDEX_H_
#define RUNTIME_PRESENT_ADDRESS_INDEX_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/present/slots.h"

namespace libacc {

// An ordered map from an address to a pointer.
//
// It is a sorted array cut into leaves, with an array of the leaves' first keys
// above them, so that a lookup is two binary searches without a branch that
// depends on the key. absl::btree_map mispredicts one at every level; the
// benchmark beside this file compares the two.
class UntypedAddressIndex {
 public:
  UntypedAddressIndex() = default;
  ~UntypedAddressIndex();
  UntypedAddressIndex(const UntypedAddressIndex&) = delete;
  UntypedAddressIndex& operator=(const UntypedAddressIndex&) = delete;

  bool empty() const { return leaves_.empty(); }

  // The entry with the greatest key that is not above `key`, or null.
  void* AtOrBelow(uintptr_t key) const {
    if (empty()) return nullptr;
    const Leaf& leaf = *leaves_[LeafFor(key)];
    const size_t slot = leaf.Search(key);
    return leaf.keys[slot] <= key ? leaf.values[slot] : nullptr;
  }
  // The entry with the least key that is above `key`, or null.
  void* Above(uintptr_t key) const;

  // `key` must be new, and not UINTPTR_MAX.
  void Insert(uintptr_t key, void* value);
  // `key` must be there.
  void Erase(uintptr_t key);

 private:
  static constexpr size_t kLeafCapacity = 128;
  static constexpr size_t kLineBytes = 64;
  static constexpr size_t kKeysPerLine = kLineBytes / sizeof(uintptr_t);

  // Never empty. The keys beyond its size are the greatest there is, so that a
  // search takes the same steps in every leaf.
  struct alignas(kLineBytes) Leaf : InSlots<Leaf> {
    Leaf() { keys.fill(UINTPTR_MAX); }

    // The last position whose key is not above `key`; 0 if there is none. In a
    // large index each step would miss the cache in turn, so all the lines that
    // the next steps may need are asked for together.
    size_t Search(uintptr_t key) const {
      constexpr size_t kQuarter = kLeafCapacity / 4;
      key = std::min(key, UINTPTR_MAX - 1);
      size_t low =
          kQuarter * ((keys[kQuarter] <= key) + (keys[2 * kQuarter] <= key) +
                      (keys[3 * kQuarter] <= key));
#pragma GCC unroll 4
      for (size_t i = 0; i < kQuarter; i += kKeysPerLine) {
        __builtin_prefetch(&keys[low + i]);
        __builtin_prefetch(&values[low + i]);
      }
#pragma GCC unroll 5
      for (size_t half = kQuarter / 2; half > 0; half /= 2) {
        low = keys[low + half] <= key ? low + half : low;
      }
      return low;
    }
    // Appends the entries of `other` from `first` on, and takes them from it.
    void TakeTail(Leaf& other, size_t first);

    std::array<uintptr_t, kLeafCapacity> keys;
    std::array<void*, kLeafCapacity> values;
    size_t size = 0;
  };

  // The last leaf whose first key is not above `key`; 0 if there is none.
  size_t LeafFor(uintptr_t key) const {
    const uintptr_t* low = first_keys_.data();
    for (size_t count = first_keys_.size(); count > 1; count -= count / 2) {
      low = low[count / 2] <= key ? low + count / 2 : low;
    }
    return low - first_keys_.data();
  }
  Leaf& AddLeaf(size_t position, uintptr_t first_key);
  void RemoveLeaf(size_t position);
  size_t MakeRoomFor(uintptr_t key);

  std::vector<uintptr_t> first_keys_;
  std::vector<Leaf*> leaves_;  // Owned. Plain pointers shift much faster.
  // Saves a malloc when one entry comes and goes.
  std::unique_ptr<Leaf> spare_;
};

template <typename T>
class AddressIndex {
 public:
  bool empty() const { return index_.empty(); }
  T* AtOrBelow(uintptr_t key) const {
    return static_cast<T*>(index_.AtOrBelow(key));
  }
  T* Above(uintptr_t key) const { return static_cast<T*>(index_.Above(key)); }
  void Insert(uintptr_t key, T* value) { index_.Insert(key, value); }
  void Erase(uintptr_t key) { index_.Erase(key); }

 private:
  UntypedAddressIndex index_;
};

}  // namespace libacc

#endif  // RUNTIME_PRESENT_ADDRESS_INDEX_H_
