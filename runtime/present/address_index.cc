#include "runtime/present/address_index.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace libacc {

UntypedAddressIndex::~UntypedAddressIndex() {
  for (const Branch& branch : branches_) delete branch.leaf;
}

size_t UntypedAddressIndex::Leaf::Erase(size_t slot) {
  if (slot - begin < end - slot) {
    std::copy_backward(&keys[begin], &keys[slot], &keys[slot] + 1);
    std::copy_backward(&values[begin], &values[slot], &values[slot] + 1);
    ++begin;
    return slot + 1;
  }
  std::copy(&keys[slot] + 1, keys.data() + end, &keys[slot]);
  std::copy(&values[slot] + 1, values.data() + end, &values[slot]);
  keys[--end] = UINTPTR_MAX;
  return slot;
}

void UntypedAddressIndex::Leaf::MoveToFront() {
  if (begin == 0) return;
  std::copy(keys.data() + begin, keys.data() + end, keys.data());
  std::copy(values.data() + begin, values.data() + end, values.data());
  std::fill(keys.data() + size(), keys.data() + end, UINTPTR_MAX);
  end -= std::exchange(begin, 0);
}

void UntypedAddressIndex::Leaf::TakeTail(Leaf& other, size_t first) {
  MoveToFront();
  const size_t count = other.end - first;
  std::copy_n(other.keys.data() + first, count, keys.data() + end);
  std::copy_n(other.values.data() + first, count, values.data() + end);
  std::fill_n(other.keys.data() + first, count, UINTPTR_MAX);
  end += count;
  other.end = first;
}

inline UntypedAddressIndex::Place UntypedAddressIndex::PlaceOf(
    uintptr_t key) const {
  if (window_.Covers(key)) return {window_.position, window_.Search(key)};
  const size_t position = LeafFor(key);
  return {position, branches_[position].Search(key)};
}

inline void UntypedAddressIndex::MoveWindowTo(Place place) {
  constexpr size_t kSlots = Window::kSlots;
  const auto [position, slot] = place;
  const Leaf& leaf = LeafAt(position);
  const size_t first =
      std::min(std::max(slot, leaf.begin + kSlots / 2) - kSlots / 2,
               kLeafCapacity - kSlots);
  uintptr_t above = UINTPTR_MAX;
  if (first + kSlots < leaf.end) {
    above = leaf.keys[first + kSlots];
  } else if (position + 1 < first_keys_.size()) {
    above = first_keys_[position + 1];
  }
  const uintptr_t lowest = leaf.keys[std::max(first, leaf.begin)];
  window_ = {lowest, above - lowest, &leaf, position, first};
}

void UntypedAddressIndex::NoteBounds() {
  if (empty()) {
    highest_ = 0;
    highest_value_ = nullptr;
    return;
  }
  const Leaf& last = *branches_.back().leaf;
  lowest_ = first_keys_[0];
  highest_ = last.keys[last.end - 1];
  highest_value_ = last.values[last.end - 1];
}

[[gnu::noinline]] void* UntypedAddressIndex::Search(uintptr_t key) const {
  if (empty() || key < lowest_) return nullptr;
  const Branch& branch = branches_[LeafFor(key)];
  return branch.leaf->values[branch.Search(key)];
}

void* UntypedAddressIndex::Above(uintptr_t key) const {
  if (key >= highest_) return nullptr;
  if (key < lowest_) return LeafAt(0).values[LeafAt(0).begin];
  const auto [position, slot] = PlaceOf(key);
  const Leaf& leaf = LeafAt(position);
  if (slot + 1 < leaf.end) return leaf.values[slot + 1];
  const Leaf& next = LeafAt(After(position));
  return next.values[next.begin];
}

[[gnu::flatten]] void UntypedAddressIndex::Insert(uintptr_t key, void* value) {
  if (empty()) AddLeaf(0);
  Place place = PlaceOf(key);
  if (const Leaf& found = LeafAt(place.position);
      found.end == kLeafCapacity || key < found.keys[found.begin])
      [[unlikely]] {
    MakeRoomFor(key, place.position);
    place = PlaceOf(key);
  }
  Leaf& leaf = LeafAt(place.position);
  uintptr_t* const keys = leaf.keys.data();
  void** const values = leaf.values.data();
  const size_t slot = place.slot + (keys[place.slot] < key);
  std::copy_backward(keys + slot, keys + leaf.end, keys + leaf.end + 1);
  std::copy_backward(values + slot, values + leaf.end, values + leaf.end + 1);
  keys[slot] = key;
  values[slot] = value;
  ++leaf.end;
  NoteChange(place.position);
  MoveWindowTo({place.position, slot});
  NoteBounds();
}

[[gnu::flatten]] void UntypedAddressIndex::Erase(uintptr_t key) {
  const auto [position, slot] = PlaceOf(key);
  Leaf& leaf = LeafAt(position);
  assert(leaf.keys[slot] == key);
  const size_t next = leaf.Erase(slot);
  if (leaf.size() == 0) {
    RemoveLeaf(position);
  } else if (position > 0 && leaf.size() < kLeafCapacity / 2 &&
             LeafAt(Before(position)).size() + leaf.size() <=
                 kLeafCapacity / 2) {
    LeafAt(Before(position)).TakeTail(leaf, leaf.begin);
    NoteChange(Before(position));
    RemoveLeaf(position);
  } else {
    NoteChange(position);
    MoveWindowTo({position, next});
  }
  NoteBounds();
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
  SetFirstKey(position, keys[LeafAt(position).begin]);
  branches_[position].quarters = {keys[kQuarter], keys[2 * kQuarter],
                                  keys[3 * kQuarter]};
}

[[gnu::noinline]] UntypedAddressIndex::Leaf& UntypedAddressIndex::AddLeaf(
    size_t position) {
  if (spare_ == nullptr) spare_ = std::make_unique<Leaf>();
  first_keys_.emplace(first_keys_.begin() + position);
  branches_.insert(branches_.begin() + position, {spare_.release()});
  NoteChange(position);
  return LeafAt(position);
}

[[gnu::noinline]] void UntypedAddressIndex::RemoveLeaf(size_t position) {
  constexpr size_t kPositionsPerHole = 8;
  constexpr size_t kLongestRun = 8;  // Changes nearby have to step over it.
  window_ = {};
  spare_.reset(std::exchange(branches_[position].leaf, nullptr));
  spare_->MoveToFront();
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

// Afterwards the leaf that a search for `key` ends in can take it.
[[gnu::noinline]] void UntypedAddressIndex::MakeRoomFor(uintptr_t key,
                                                        size_t position) {
  window_ = {};
  Leaf& leaf = LeafAt(position);
  leaf.MoveToFront();
  if (leaf.end == kLeafCapacity) {
    Leaf& next = AddLeaf(position + 1);
    // Allocators mostly hand out rising addresses: leave full leaves behind.
    const bool is_rising =
        position + 2 == branches_.size() && key > leaf.keys.back();
    next.TakeTail(leaf, is_rising ? kLeafCapacity - 1 : kLeafCapacity / 2);
    NoteChange(position + 1);
  }
  NoteChange(position);
}

}  // namespace libacc
