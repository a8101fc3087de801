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
//
// A leaf that goes leaves a hole in those arrays, and holes are closed many at
// a time. A hole has the first key of the leaf after it, so no search ends in
// one. The first and the last position are never holes.
//
// A deep copy works its way through neighbouring addresses. So a key that lies
// beside the latest change, or beyond all others, needs no search.
class UntypedAddressIndex {
 public:
  UntypedAddressIndex() = default;
  ~UntypedAddressIndex();
  UntypedAddressIndex(const UntypedAddressIndex&) = delete;
  UntypedAddressIndex& operator=(const UntypedAddressIndex&) = delete;

  bool empty() const { return branches_.empty(); }

  // The entry with the greatest key that is not above `key`, or null.
  void* AtOrBelow(uintptr_t key) const {
    if (key >= highest_) return highest_value_;
    if (key < lowest_) return nullptr;
    if (window_.Covers(key)) return window_.leaf->values[window_.Search(key)];
    return Search(key);
  }
  // The same for keys that come in no order, which gain nothing from a guess.
  // Inlined, GCC makes one of its steps a branch that depends on the key.
  void* Search(uintptr_t key) const;
  // The entry with the least key that is above `key`, or null.
  void* Above(uintptr_t key) const;

  // `key` must be new, and not UINTPTR_MAX.
  void Insert(uintptr_t key, void* value);
  // `key` must be there.
  void Erase(uintptr_t key);

 private:
  static constexpr size_t kLeafCapacity = 128;
  static constexpr size_t kQuarter = kLeafCapacity / 4;
  static constexpr size_t kLineBytes = 64;
  static constexpr size_t kKeysPerLine = kLineBytes / sizeof(uintptr_t);

  // Never empty. Its entries are those from `begin` to `end`. The keys before
  // them are no greater, and those after them are the greatest there is, so
  // that a search takes the same steps in every leaf.
  struct alignas(kLineBytes) Leaf : InSlots<Leaf> {
    Leaf() { keys.fill(UINTPTR_MAX); }
    size_t size() const { return end - begin; }
    // Moves the shorter side over it. Returns the slot of the next entry.
    size_t Erase(size_t slot);
    void MoveToFront();
    // Appends the entries of `other` from `first` on, and takes them from it.
    void TakeTail(Leaf& other, size_t first);

    std::array<uintptr_t, kLeafCapacity> keys;
    std::array<void*, kLeafCapacity> values;
    size_t begin = 0;
    size_t end = 0;
  };

  // The few slots around the latest change. Only a change moves it, so lookups
  // write nothing.
  struct Window {
    static constexpr size_t kSlots = 8;

    bool Covers(uintptr_t key) const { return key - lowest < span; }
    size_t Search(uintptr_t key) const {
      size_t low = first_slot;
#pragma GCC unroll 3
      for (size_t half = kSlots / 2; half > 0; half /= 2) {
        low = leaf->keys[low + half] <= key ? low + half : low;
      }
      return low;
    }

    uintptr_t lowest = 0;
    uintptr_t span = 0;
    const Leaf* leaf = nullptr;
    size_t position = 0;
    size_t first_slot = 0;
  };

  struct Place {
    size_t position;
    size_t slot;
  };

  // In a large index each step of a search would miss the cache in turn. A
  // branch tells which quarter of its leaf to fetch, and that comes at once.
  struct Branch {
    // The last position whose key is not above `key`; 0 if there is none.
    size_t Search(uintptr_t key) const {
      key = std::min(key, UINTPTR_MAX - 1);
      size_t low = kQuarter * ((quarters[0] <= key) + (quarters[1] <= key) +
                               (quarters[2] <= key));
#pragma GCC unroll 4
      for (size_t i = 0; i < kQuarter; i += kKeysPerLine) {
        __builtin_prefetch(&leaf->keys[low + i]);
        __builtin_prefetch(&leaf->values[low + i]);
      }
#pragma GCC unroll 5
      for (size_t half = kQuarter / 2; half > 0; half /= 2) {
        low = leaf->keys[low + half] <= key ? low + half : low;
      }
      return low;
    }

    Leaf* leaf;  // Owned, but plain, so that it shifts fast. Null in a hole.
    std::array<uintptr_t, 3> quarters;  // The first keys of the last three.
  };

  // The last leaf whose first key is not above `key`; 0 if there is none.
  size_t LeafFor(uintptr_t key) const {
    const uintptr_t* low = first_keys_.data();
    for (size_t count = first_keys_.size(); count > 1; count -= count / 2) {
      low = low[count / 2] <= key ? low + count / 2 : low;
    }
    return low - first_keys_.data();
  }
  Leaf& LeafAt(size_t position) const { return *branches_[position].leaf; }
  bool IsHole(size_t position) const {
    return branches_[position].leaf == nullptr;
  }
  // The nearest position on that side that has a leaf; there must be one.
  size_t Before(size_t position) const;
  size_t After(size_t position) const;
  // Also for the holes before it.
  void SetFirstKey(size_t position, uintptr_t key);
  // Copies those of the leaf's keys that also stand above it.
  void NoteChange(size_t position);
  Leaf& AddLeaf(size_t position);
  void RemoveLeaf(size_t position);
  void CloseHoles();
  // Of the last entry whose key is not above `key`, if there is one.
  Place PlaceOf(uintptr_t key) const;
  void MakeRoomFor(uintptr_t key, size_t position);
  // These two end every change.
  void MoveWindowTo(Place place);
  void NoteBounds();

  uintptr_t lowest_ = 0;
  uintptr_t highest_ = 0;
  void* highest_value_ = nullptr;
  Window window_;

  std::vector<uintptr_t> first_keys_;
  std::vector<Branch> branches_;
  size_t holes_ = 0;
  // Saves an allocation when one entry comes and goes.
  std::unique_ptr<Leaf> spare_;
};

template <typename T>
class AddressIndex {
 public:
  bool empty() const { return index_.empty(); }
  T* AtOrBelow(uintptr_t key) const {
    return static_cast<T*>(index_.AtOrBelow(key));
  }
  T* Search(uintptr_t key) const { return static_cast<T*>(index_.Search(key)); }
  T* Above(uintptr_t key) const { return static_cast<T*>(index_.Above(key)); }
  void Insert(uintptr_t key, T* value) { index_.Insert(key, value); }
  void Erase(uintptr_t key) { index_.Erase(key); }

 private:
  UntypedAddressIndex index_;
};

}  // namespace libacc

#endif  // RUNTIME_PRESENT_ADDRESS_INDEX_H_
