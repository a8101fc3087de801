#include "runtime/memory/pool_free_list.h"

#include <algorithm>

namespace libacc {
namespace {

constexpr int kClassShift = 62;
static_assert(kMaxBlockSize * 2 < uint64_t{1} << kClassShift);

constexpr uint64_t Pack(SizeClass size_class, size_t size) {
  return static_cast<uint64_t>(size_class) << kClassShift | size;
}

bool Touch(const Extent& a, const Extent& b) {
  return a.slab == b.slab &&
         (a.range.end() == b.range.begin || b.range.end() == a.range.begin);
}

}  // namespace

bool FreeList::empty() const {
  return waiting_.empty() && by_end_.empty() &&
         std::all_of(recent_.begin(), recent_.end(),
                     [](const Extent& each) { return each.range.empty(); });
}

void FreeList::Add(const Extent& extent) {
  if (Touch(RecentOf(extent), extent)) {
    Merge(extent);
  } else {
    waiting_.push_back(extent);
  }
}

void FreeList::MergeWaiting() {
  if (waiting_.empty()) return;
  std::ranges::sort(waiting_, {},
                    [](const Extent& extent) { return extent.range.begin; });
  for (const Extent& extent : waiting_) Merge(extent);
  waiting_.clear();
  constexpr size_t kKeptCapacity = 1024;
  if (waiting_.capacity() > kKeptCapacity) waiting_.shrink_to_fit();
}

void FreeList::Merge(Extent extent) {
  Extent& recent = RecentOf(extent);
  if (!recent.range.empty() && Touch(recent, extent)) {
    extent.range = extent.range.Hull(recent.range);
  } else {
    File(recent);
  }
  Absorb(extent);
  recent = extent;
}

std::optional<Extent> FreeList::BestFit(size_t block_size) {
  MergeWaiting();
  const SizeClass size_class = ClassOf(block_size);
  std::optional<Extent> best;
  if (const Extent& recent = recent_[static_cast<size_t>(size_class)];
      recent.range.size >= block_size) {
    best = recent;
  }
  const auto filed = by_size_.lower_bound({Pack(size_class, block_size), {}});
  if (filed == by_size_.end() ||
      filed->class_and_size >> kClassShift != static_cast<size_t>(size_class) ||
      (best && KeyOf(*best) < *filed)) {
    return best;
  }
  return ToExtent(*by_end_.find(filed->end));
}

void FreeList::Carve(const Extent& extent, size_t block_size) {
  const DeviceRange rest =
      DeviceRange::Between(extent.range.begin + block_size, extent.range.end());
  Extent& recent = RecentOf(extent);
  if (recent.range != extent.range) {
    by_end_.erase(extent.range.end());
    by_size_.erase(KeyOf(extent));
    if (rest.empty()) return;
    File(recent);
  }
  recent = {rest, extent.slab};
}

bool FreeList::Remove(DeviceRange range) {
  FileAll();
  const auto holder = by_end_.lower_bound(range.end());
  if (holder == by_end_.end() || range.begin < holder->second.begin) {
    return false;
  }
  const Extent extent = ToExtent(*holder);
  Carve(extent, range.end() - extent.range.begin);
  if (extent.range.begin < range.begin) {
    Add({DeviceRange::Between(extent.range.begin, range.begin), extent.slab});
  }
  return true;
}

std::vector<Extent> FreeList::TakeWholeSlabs(size_t bytes) {
  FileAll();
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
  FileAll();
  std::vector<Extent> extents;
  extents.reserve(by_end_.size());
  for (const auto& entry : by_end_) extents.push_back(ToExtent(entry));
  by_end_.clear();
  by_size_.clear();
  return extents;
}

Extent& FreeList::RecentOf(const Extent& extent) {
  return recent_[static_cast<size_t>(extent.slab->size_class)];
}

void FreeList::File(Extent& recent) {
  if (recent.range.empty()) return;
  by_end_.insert({recent.range.end(), Start{recent.range.begin, recent.slab}});
  by_size_.insert(KeyOf(recent));
  recent = {};
}

void FreeList::FileAll() {
  MergeWaiting();
  for (Extent& recent : recent_) File(recent);
}

void FreeList::Absorb(Extent& extent) {
  auto next = by_end_.lower_bound(extent.range.begin);
  while (next != by_end_.end() && next->second.begin <= extent.range.end()) {
    const Extent neighbour = ToExtent(*next);
    if (Touch(neighbour, extent)) {
      extent.range = extent.range.Hull(neighbour.range);
      by_size_.erase(KeyOf(neighbour));
      next = by_end_.erase(next);
    } else {
      ++next;
    }
  }
}

Extent FreeList::ToExtent(const ByEnd::value_type& entry) {
  return {DeviceRange::Between(entry.second.begin, entry.first),
          entry.second.slab};
}

FreeList::SizeKey FreeList::KeyOf(const Extent& extent) {
  return {Pack(extent.slab->size_class, extent.range.size), extent.range.end()};
}

}  // namespace libacc
