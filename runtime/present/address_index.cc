#include "runtime/present/address_index.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace libacc {

UntypedAddressIndex::~UntypedAddressIndex() {
  for (const Branch& branch : branches_) delete branch.leaf;
}

void UntypedAddressIndex::Leaf::PrefetchFrom(size_t slot) const {
  __builtin_prefetch(&size);
  for (; slot < kLeafCapacity; slot += kKeysPerLine) {
    __builtin_prefetch(&keys[slot]);
    __builtin_prefetch(&values[slot]);
  }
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
  const Leaf& leaf = LeafAt(position);
  size_t slot = branches_[position].Search(key);
  if (leaf.keys[slot] <= key) ++slot;
  if (slot < leaf.size) return leaf.values[slot];
  return position + 1 < branches_.size() ? LeafAt(After(position)).values[0]
                                         : nullptr;
}

void UntypedAddressIndex::Insert(uintptr_t key, void* value) {
  const size_t position = MakeRoomFor(key);
  Leaf& leaf = LeafAt(position);
  uintptr_t* const keys = leaf.keys.data();
  void** const values = leaf.values.data();
  size_t slot = branches_[position].Search(key);
  if (keys[slot] < key) ++slot;
  std::copy_backward(keys + slot, keys + leaf.size, keys + leaf.size + 1);
  std::copy_backward(values + slot, values + leaf.size, values + leaf.size + 1);
  keys[slot] = key;
  values[slot] = value;
  ++leaf.size;
  NoteChange(position);
}

void UntypedAddressIndex::Erase(uintptr_t key) {
  const size_t position = LeafFor(key);
  Leaf& leaf = LeafAt(position);
  uintptr_t* const keys = leaf.keys.data();
  void** const values = leaf.values.data();
  const size_t before = position > 0 ? Before(position) : position;
  __builtin_prefetch(&LeafAt(before).size);
  const size_t slot = branches_[position].Search(key);
  assert(keys[slot] == key);
  leaf.PrefetchFrom(slot);
  std::copy(keys + slot + 1, keys + leaf.size, keys + slot);
  std::copy(values + slot + 1, values + leaf.size, values + slot);
  keys[--leaf.size] = UINTPTR_MAX;
  NoteChange(position);

  if (leaf.size == 0) {
    RemoveLeaf(position);
  } else if (position > 0 &&
             LeafAt(before).size + leaf.size <= kLeafCapacity / 2) {
    LeafAt(before).TakeTail(leaf, 0);
    NoteChange(before);
    RemoveLeaf(position);
  }
}

size_t UntypedAddressIndex::Before(size_t position) const {
  while (IsHole(--position)) {
  }
  return position;
}

size_t UntypedAddressIndex::After(size_t position) const {
  while (IsHole(++position)) {
  }
  return position;
}

void UntypedAddressIndex::SetFirstKey(size_t position, uintptr_t key) {
  do {
    first_keys_[position] = key;
  } while (position > 0 && IsHole(--position));
}

void UntypedAddressIndex::NoteChange(size_t position) {
  const auto& keys = LeafAt(position).keys;
  SetFirstKey(position, keys[0]);
  branches_[position].quarters = {keys[kQuarter], keys[2 * kQuarter],
                                  keys[3 * kQuarter]};
}

UntypedAddressIndex::Leaf& UntypedAddressIndex::AddLeaf(size_t position) {
  if (spare_ == nullptr) spare_ = std::make_unique<Leaf>();
  first_keys_.emplace(first_keys_.begin() + position);
  branches_.insert(branches_.begin() + position, {spare_.release()});
  NoteChange(position);
  return LeafAt(position);
}

void UntypedAddressIndex::RemoveLeaf(size_t position) {
  constexpr size_t kPositionsPerHole = 8;
  constexpr size_t kLongestRun = 8;  // Changes nearby have to step over it.
  spare_.reset(std::exchange(branches_[position].leaf, nullptr));
  if (++holes_ > branches_.size() / kPositionsPerHole) return CloseHoles();
  if (position == 0) {  // The next leaf takes its place.
    position = After(0);
    std::swap(branches_[0], branches_[position]);
    first_keys_[0] = first_keys_[position];
  }
  if (position + 1 == branches_.size() ||
      After(position) - Before(position) > kLongestRun) {
    return CloseHoles();
  }
  SetFirstKey(position, first_keys_[position + 1]);
}

void UntypedAddressIndex::CloseHoles() {
  size_t kept = 0;
  for (size_t position = 0; position < branches_.size(); ++position) {
    if (IsHole(position)) continue;
    first_keys_[kept] = first_keys_[position];
    branches_[kept++] = branches_[position];
  }
  first_keys_.resize(kept);
  branches_.resize(kept);
  holes_ = 0;
}

// Returns the position of a leaf that has room and may hold `key`.
size_t UntypedAddressIndex::MakeRoomFor(uintptr_t key) {
  if (empty()) AddLeaf(0);
  const size_t position = LeafFor(key);
  Leaf& full = LeafAt(position);
  if (full.size < kLeafCapacity) return position;

  Leaf& next = AddLeaf(position + 1);
  // Allocators mostly hand out rising addresses: leave full leaves behind.
  if (position + 2 == branches_.size() && key > full.keys.back()) {
    return position + 1;
  }
  next.TakeTail(full, kLeafCapacity / 2);
  NoteChange(position);
  NoteChange(position + 1);
  return key < next.keys[0] ? position : position + 1;
}

}  // namespace libacc
