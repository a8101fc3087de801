#include "runtime/memory/pool_free_list.h"

namespace libacc {
namespace {

constexpr int kClassShift = 62;
static_assert(kMaxBlockSize * 2 < uint64_t{1} << kClassShift);

constexpr uint64_t Pack(SizeClass size_class, size_t size) {
  return static_cast<uint64_t>(size_class) << kClassShift | size;
}

}  // namespace

void FreeList::Add(Extent extent) {
  auto next = by_end_.lower_bound(extent.range.begin);
  if (next != by_end_.end() && next->first == extent.range.begin) {
    if (const Extent before = ToExtent(*next); before.slab == extent.slab) {
      extent.range = extent.range.Hull(before.range);
      by_size_.erase(KeyOf(before));
      next = by_end_.erase(next);
    } else {
      ++next;
    }
  }
  if (next != by_end_.end() && next->second.begin == extent.range.end() &&
      next->second.slab == extent.slab) {
    const Extent after = ToExtent(*next);
    extent.range = extent.range.Hull(after.range);
    by_size_.erase(KeyOf(after));
    next->second.begin = extent.range.begin;
  } else {
    by_end_.insert(
        next, {extent.range.end(), Start{extent.range.begin, extent.slab}});
  }
  by_size_.insert(KeyOf(extent));
}

std::optional<Extent> FreeList::BestFit(size_t block_size) const {
  const auto fit =
      by_size_.lower_bound({Pack(ClassOf(block_size), block_size), {}});
  if (fit == by_size_.end()) return std::nullopt;
  const Extent extent = ToExtent(*by_end_.find(fit->end));
  if (extent.slab->size_class != ClassOf(block_size)) return std::nullopt;
  return extent;
}

void FreeList::Carve(const Extent& extent, size_t block_size) {
  const Extent rest = {
      DeviceRange::Between(extent.range.begin + block_size, extent.range.end()),
      extent.slab};
  // Inserting first keeps a tree of one entry from freeing its node.
  if (rest.range.empty()) {
    by_end_.erase(extent.range.end());
  } else {
    by_end_.find(extent.range.end())->second.begin = rest.range.begin;
    by_size_.insert(KeyOf(rest));
  }
  by_size_.erase(KeyOf(extent));
}

std::vector<Extent> FreeList::TakeWholeSlabs(size_t bytes) {
  std::vector<Extent> slabs;
  size_t taken = 0;
  for (auto next = by_end_.begin(); next != by_end_.end() && taken < bytes;
       ++next) {
    if (const Extent extent = ToExtent(*next); extent.is_whole_slab()) {
      slabs.push_back(extent);
      taken += extent.range.size;
    }
  }
  for (const Extent& slab : slabs) Carve(slab, slab.range.size);
  return slabs;
}

std::vector<Extent> FreeList::TakeAll() {
  std::vector<Extent> extents;
  extents.reserve(by_end_.size());
  for (const auto& entry : by_end_) extents.push_back(ToExtent(entry));
  by_end_.clear();
  by_size_.clear();
  return extents;
}

Extent FreeList::ToExtent(const ByEnd::value_type& entry) {
  return {DeviceRange::Between(entry.second.begin, entry.first),
          entry.second.slab};
}

FreeList::SizeKey FreeList::KeyOf(const Extent& extent) {
  return {Pack(extent.slab->size_class, extent.range.size), extent.range.end()};
}

}  // namespace libacc
