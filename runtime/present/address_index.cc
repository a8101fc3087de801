#include "runtime/present/address_index.h"

#include <algorithm>
#include <cassert>

namespace libacc {

UntypedAddressIndex::~UntypedAddressIndex() {
  for (const Leaf* leaf : leaves_) delete leaf;
}

void UntypedAddressIndex::Leaf::TakeTail(Leaf& other, size_t first) {
  const size_t count = other.size - first;
  std::copy_n(other.keys.data() + first, count, keys.data() + size);
  std::copy_n(other.values.data() + first, count, values.data() + size);
  std::fill_n(other.keys.data() + first, count, UINTPTR_MAX);
  size += count;
  other.size = first;
}

void* UntypedAddressIndex::Above(uintptr_t key) const {
  if (empty()) return nullptr;
  const size_t position = LeafFor(key);
  const Leaf& leaf = *leaves_[position];
  size_t slot = leaf.Search(key);
  if (leaf.keys[slot] <= key) ++slot;
  if (slot < leaf.size) return leaf.values[slot];
  return position + 1 < leaves_.size() ? leaves_[position + 1]->values[0]
                                       : nullptr;
}

void UntypedAddressIndex::Insert(uintptr_t key, void* value) {
  const size_t position = MakeRoomFor(key);
  Leaf& leaf = *leaves_[position];
  uintptr_t* const keys = leaf.keys.data();
  void** const values = leaf.values.data();
  size_t slot = leaf.Search(key);
  if (keys[slot] < key) ++slot;
  std::copy_backward(keys + slot, keys + leaf.size, keys + leaf.size + 1);
  std::copy_backward(values + slot, values + leaf.size, values + leaf.size + 1);
  keys[slot] = key;
  values[slot] = value;
  ++leaf.size;
  first_keys_[position] = keys[0];
}

void UntypedAddressIndex::Erase(uintptr_t key) {
  const size_t position = LeafFor(key);
  Leaf& leaf = *leaves_[position];
  uintptr_t* const keys = leaf.keys.data();
  void** const values = leaf.values.data();
  __builtin_prefetch(&leaf.size);
  if (position > 0) __builtin_prefetch(&leaves_[position - 1]->size);
  const size_t slot = leaf.Search(key);
  assert(keys[slot] == key);
  std::copy(keys + slot + 1, keys + leaf.size, keys + slot);
  std::copy(values + slot + 1, values + leaf.size, values + slot);
  keys[--leaf.size] = UINTPTR_MAX;
  first_keys_[position] = keys[0];

  if (leaf.size == 0) {
    RemoveLeaf(position);
  } else if (position > 0 &&
             leaves_[position - 1]->size + leaf.size <= kLeafCapacity / 2) {
    leaves_[position - 1]->TakeTail(leaf, 0);
    RemoveLeaf(position);
  }
}

UntypedAddressIndex::Leaf& UntypedAddressIndex::AddLeaf(size_t position,
                                                        uintptr_t first_key) {
  if (spare_ == nullptr) spare_ = std::make_unique<Leaf>();
  first_keys_.insert(first_keys_.begin() + position, first_key);
  return **leaves_.insert(leaves_.begin() + position, spare_.release());
}

void UntypedAddressIndex::RemoveLeaf(size_t position) {
  spare_.reset(leaves_[position]);
  leaves_.erase(leaves_.begin() + position);
  first_keys_.erase(first_keys_.begin() + position);
}

// Returns the position of a leaf that has room and may hold `key`.
size_t UntypedAddressIndex::MakeRoomFor(uintptr_t key) {
  if (empty()) AddLeaf(0, key);
  const size_t position = LeafFor(key);
  Leaf& full = *leaves_[position];
  if (full.size < kLeafCapacity) return position;

  // Allocators mostly hand out rising addresses: leave full leaves behind.
  if (position + 1 == leaves_.size() && key > full.keys.back()) {
    AddLeaf(position + 1, key);
    return position + 1;
  }
  const uintptr_t middle = full.keys[kLeafCapacity / 2];
  AddLeaf(position + 1, middle).TakeTail(full, kLeafCapacity / 2);
  return key < middle ? position : position + 1;
}

}  // namespace libacc
