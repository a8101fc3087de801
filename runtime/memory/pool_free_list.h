#ifndef RUNTIME_MEMORY_POOL_FREE_LIST_H_
#define RUNTIME_MEMORY_POOL_FREE_LIST_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "runtime/base/address.h"
#include "runtime/memory/pool_policy.h"

namespace libacc {

// One allocation of the device.
struct Slab {
  DeviceRange range;
  SizeClass size_class = SizeClass::kTiny;
};

// A part of a slab.
struct Extent {
  DeviceRange range;
  const Slab* slab = nullptr;

  bool is_whole_slab() const { return range.size == slab->range.size; }
};

// Unused memory, by address and by size. Neighbours in one slab are always
// merged; two slabs never are, even if they touch. Blocks that are in use
// appear nowhere, so they cost no host memory.
//
// Programs allocate and free in runs, so the extent of each class that changed
// last is kept outside the trees, and a run moves only its bounds. Extents that
// come in any other order wait until one is wanted, and are then sorted, which
// makes runs of them.
class FreeList {
 public:
  bool empty() const;

  void Add(const Extent& extent);

  // The smallest extent of the block's class that holds it; among equals, the
  // lowest.
  std::optional<Extent> BestFit(size_t block_size);
  // Takes the first bytes of an extent that is listed. What remains fits the
  // next request of that size best, so runs of blocks are adjacent.
  void Carve(const Extent& extent, size_t block_size);

  // Takes out the range, if all of it is listed.
  bool Remove(DeviceRange range);

  // Takes whole slabs until they add up to `bytes` or none is left.
  std::vector<Extent> TakeWholeSlabs(size_t bytes);
  std::vector<Extent> TakeAll();

 private:
  struct Start {
    DeviceAddress begin;
    const Slab* slab;
  };
  struct SizeKey {
    uint64_t class_and_size;
    DeviceAddress end;

    bool operator<(const SizeKey& other) const {
      return class_and_size != other.class_and_size
                 ? class_and_size < other.class_and_size
                 : end < other.end;
    }
  };
  using ByEnd = absl::btree_map<DeviceAddress, Start>;

  static Extent ToExtent(const ByEnd::value_type& entry);
  static SizeKey KeyOf(const Extent& extent);

  void Merge(Extent extent);
  void MergeWaiting();
  Extent& RecentOf(const Extent& extent);
  // Moves a recent extent into the trees.
  void File(Extent& recent);
  void FileAll();
  // Takes the neighbours of `extent` out of the trees, and adds them to it.
  void Absorb(Extent& extent);

  std::vector<Extent> waiting_;
  std::array<Extent, kSizeClassCount> recent_;  // Each may be empty.
  ByEnd by_end_;
  absl::btree_set<SizeKey> by_size_;
};

}  // namespace libacc

#endif  // RUNTIME_MEMORY_POOL_FREE_LIST_H_
