#ifndef RUNTIME_DATA_USER_BLOCKS_H_
#define RUNTIME_DATA_USER_BLOCKS_H_

#include <deque>
#include <optional>
#include <vector>

#include "absl/container/btree_map.h"
#include "runtime/base/address.h"
#include "runtime/base/call_site.h"

namespace libacc {

struct UserBlock {
  DeviceRange range;
  CallSite site;  // That allocated it, or freed it.
};

// The blocks that acc_malloc has handed out, and the last few that acc_free has
// taken back. Not thread-safe.
class UserBlocks {
 public:
  void Add(const UserBlock& block) { by_address_[block.range.begin] = block; }
  void Remove(const UserBlock& block);

  // Empty if no live block holds the address.
  DeviceRange Around(DeviceAddress address) const;
  std::optional<UserBlock> FreedAround(DeviceAddress address) const;
  std::vector<UserBlock> All() const;

 private:
  absl::btree_map<DeviceAddress, UserBlock> by_address_;
  std::deque<UserBlock> freed_;  // Latest first.
};

}  // namespace libacc

#endif  // RUNTIME_DATA_USER_BLOCKS_H_
