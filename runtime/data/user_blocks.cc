#include "runtime/data/user_blocks.h"

#include <iterator>

namespace libacc {

void UserBlocks::Remove(const UserBlock& block) {
  constexpr size_t kMostFreed = 256;
  by_address_.erase(block.range.begin);
  freed_.push_front(block);
  if (freed_.size() > kMostFreed) freed_.pop_back();
}

DeviceRange UserBlocks::Around(DeviceAddress address) const {
  const auto above = by_address_.upper_bound(address);
  if (above == by_address_.begin()) return {};
  const DeviceRange range = std::prev(above)->second.range;
  return range.Contains(address) ? range : DeviceRange();
}

std::optional<UserBlock> UserBlocks::FreedAround(DeviceAddress address) const {
  for (const UserBlock& freed : freed_) {
    if (freed.range.Contains(address)) return freed;
  }
  return std::nullopt;
}

std::vector<UserBlock> UserBlocks::All() const {
  std::vector<UserBlock> all;
  all.reserve(by_address_.size());
  for (const auto& [address, block] : by_address_) all.push_back(block);
  return all;
}

}  // namespace libacc
