#ifndef RUNTIME_PRESENT_SHARED_BLOCK_H_
#define RUNTIME_PRESENT_SHARED_BLOCK_H_

#include <cstdint>
#include <utility>

#include "runtime/base/address.h"
#include "runtime/present/slots.h"

namespace libacc {

// Device memory from the pool.
struct Block {
  DeviceRange range;
  // Only the queue of the compute construct that created it has touched it.
  bool on_one_queue = false;
};

// One user's hold on a block, or none. A struct and its members share a block.
//
// The last hold takes the record with it, but not the device memory: that goes
// back by Transaction::Release, or with the pool. Not thread-safe.
class SharedBlock {
 public:
  SharedBlock() = default;
  explicit SharedBlock(DeviceRange range, bool on_one_queue = false)
      : record_(new Record{{}, range, 1, on_one_queue}) {}
  SharedBlock(SharedBlock&& other) noexcept
      : record_(std::exchange(other.record_, nullptr)) {}
  SharedBlock& operator=(SharedBlock other) noexcept {
    std::swap(record_, other.record_);
    return *this;
  }
  ~SharedBlock() {
    if (record_ != nullptr && --record_->users == 0) delete record_;
  }

  explicit operator bool() const { return record_ != nullptr; }
  bool operator==(const SharedBlock&) const = default;

  // These need a block.
  SharedBlock Share() const {
    SharedBlock other;
    other.record_ = record_;
    ++record_->users;
    return other;
  }
  bool is_shared() const { return record_->users > 1; }
  DeviceRange range() const { return record_->range; }
  Block get() const { return {record_->range, record_->on_one_queue}; }
  void OpenToAllQueues() { record_->on_one_queue = false; }

 private:
  struct Record : InSlots<Record> {
    DeviceRange range;
    uint32_t users;
    bool on_one_queue;
  };

  Record* record_ = nullptr;
};

}  // namespace libacc

#endif  // RUNTIME_PRESENT_SHARED_BLOCK_H_
