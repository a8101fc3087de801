#include "runtime/present/address_index.h"

#include <algorithm>
#include <cassert>

namespace libacc {

void AddressIndex::Leaf::TakeTail(Leaf& other, size_t first) {
  const size_t count = other.size - first;
  std::copy_n(other.keys.data() + first, count, keys.data() + size);
  std::copy_n(other.values.data() + first, count, values.data() + size);
  size += count;
  other.size = first;
}

Mapping* AddressIndex::Above(uintptr_t key) const {
  if (empty()) return nullptr;
  const size_t position = LeafFor(key);
  const Leaf& leaf = *leaves_[position];
  size_t slot = Search(leaf.keys.data(), leaf.size, key);
  if (leaf.keys[slot] <= key) ++slot;
  if (slot < leaf.size) return leaf.values[slot];
  return position + 1 < leaves_.size() ? leaves_[position + 1]->values[0]
                                       : nullptr;
}

void AddressIndex::Insert(uintptr_t key, Mapping* value) {
  const size_t position = MakeRoomFor(key);
  Leaf& leaf = *leaves_[position];
  uintptr_t* const keys = leaf.keys.data();
  Mapping** const values = leaf.values.data();
  size_t slot = Search(keys, leaf.size, key);
  if (leaf.size > 0 && keys[slot] < key) ++slot;
  std::copy_backward(keys + slot, keys + leaf.size, keys + leaf.size + 1);
  std::copy_backward(values + slot, values + leaf.size, values + leaf.size + 1);
  keys[slot] = key;
  values[slot] = value;
  ++leaf.size;
  first_keys_[position] = keys[0];
}

void AddressIndex::Erase(uintptr_t key) {
  const size_t position = LeafFor(key);
  Leaf& leaf = *leaves_[position];
  uintptr_t* const keys = leaf.keys.data();
  Mapping** const values = leaf.values.data();
  const size_t slot = Search(keys, leaf.size, key);
  assert(keys[slot] == key);
  std::copy(keys + slot + 1, keys + leaf.size, keys + slot);
  std::copy(values + slot + 1, values + leaf.size, values + slot);
  --leaf.size;
  first_keys_[position] = keys[0];

  if (leaf.size == 0) {
    RemoveLeaf(position);
  } else if (position > 0 &&
             leaves_[position - 1]->size + leaf.size <= kLeafCapacity / 2) {
    leaves_[position - 1]->TakeTail(leaf, 0);
    RemoveLeaf(position);
  }
}

AddressIndex::Leaf& AddressIndex::AddLeaf(size_t position,
                                          uintptr_t first_key) {
  if (spare_ == nullptr) spare_ = std::make_unique<Leaf>();
  first_keys_.insert(first_keys_.begin() + position, first_key);
  return **leaves_.insert(leaves_.begin() + position, std::move(spare_));
}

void AddressIndex::RemoveLeaf(size_t position) {
  spare_ = std::move(leaves_[position]);
  leaves_.erase(leaves_.begin() + position);
  first_keys_.erase(first_keys_.begin() + position);
}

// Returns the position of a leaf that has room and may hold `key`.
size_t AddressIndex::MakeRoomFor(uintptr_t key) {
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
