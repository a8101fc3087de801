#ifndef RUNTIME_PRESENT_ADDRESS_INDEX_H_
#define RUNTIME_PRESENT_ADDRESS_INDEX_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace libacc {

struct Mapping;

// An ordered map from an address to the mapping that starts there.
//
// It is a sorted array cut into leaves, with an array of the leaves' first keys
// above them, so that a lookup is two binary searches without a branch that
// depends on the key. absl::btree_map mispredicts one at every level; the
// benchmark beside this file compares the two.
class AddressIndex {
 public:
  bool empty() const { return leaves_.empty(); }

  // The entry with the greatest key that is not above `key`, or null.
  Mapping* AtOrBelow(uintptr_t key) const {
    if (empty()) return nullptr;
    const Leaf& leaf = *leaves_[LeafFor(key)];
    const size_t slot = Search(leaf.keys.data(), leaf.size, key);
    return leaf.keys[slot] <= key ? leaf.values[slot] : nullptr;
  }
  // The entry with the least key that is above `key`, or null.
  Mapping* Above(uintptr_t key) const;

  // `key` must be new.
  void Insert(uintptr_t key, Mapping* value);
  // `key` must be there.
  void Erase(uintptr_t key);

 private:
  static constexpr size_t kLeafCapacity = 128;

  // Never empty.
  struct Leaf {
    // Appends the entries of `other` from `first` on, and takes them from it.
    void TakeTail(Leaf& other, size_t first);

    size_t size = 0;
    std::array<uintptr_t, kLeafCapacity> keys;
    std::array<Mapping*, kLeafCapacity> values;
  };

  // The last position whose key is not above `key`; 0 if there is none.
  static size_t Search(const uintptr_t* keys, size_t count, uintptr_t key) {
    size_t low = 0;
    while (count > 1) {
      const size_t half = count / 2;
      low = keys[low + half] <= key ? low + half : low;
      count -= half;
    }
    return low;
  }
  size_t LeafFor(uintptr_t key) const {
    return Search(first_keys_.data(), first_keys_.size(), key);
  }
  Leaf& AddLeaf(size_t position, uintptr_t first_key);
  void RemoveLeaf(size_t position);
  size_t MakeRoomFor(uintptr_t key);

  std::vector<uintptr_t> first_keys_;
  std::vector<std::unique_ptr<Leaf>> leaves_;
  std::unique_ptr<Leaf>
      spare_;  // Saves a malloc when one entry comes and goes.
};

}  // namespace libacc

#endif  // RUNTIME_PRESENT_ADDRESS_INDEX_H_
