#ifndef TESTS_STAND_IN_MODEL_ADDRESS_SPACE_H_
#define TESTS_STAND_IN_MODEL_ADDRESS_SPACE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace libacc::stand_in {

// What memory and registers hold before anything is written to them.
inline constexpr unsigned char kPoison = 0xA5;

enum class MemoryKind {
  kDevice,      // cuMemAlloc
  kInternal,    // A module's variable, or malloc in a kernel.
  kPinned,      // cuMemHostAlloc
  kRegistered,  // cuMemHostRegister
};

// One range that the device can reach, and the host memory that backs it.
class Allocation {
 public:
  // Device memory is poisoned a chunk at a time, on first use, so that a large
  // allocation costs nothing until it is touched.
  static constexpr uint64_t kChunkBytes = uint64_t{1} << 16;

  // Takes over `backing`, unless the memory is the user's (kRegistered).
  Allocation(MemoryKind kind, int device, uint64_t base, uint64_t size,
             std::byte* backing);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  MemoryKind kind() const { return kind_; }
  bool on_device() const {
    return kind_ == MemoryKind::kDevice || kind_ == MemoryKind::kInternal;
  }
  int device() const { return device_; }
  uint64_t base() const { return base_; }
  uint64_t size() const { return size_; }

  bool Contains(uint64_t address, uint64_t bytes) const {
    return address - base_ < size_ && bytes <= size_ - (address - base_);
  }

  // The host memory behind a range that this allocation contains.
  std::byte* Bytes(uint64_t address, uint64_t bytes);

 private:
  MemoryKind kind_;
  int device_;
  uint64_t base_;
  uint64_t size_;
  std::byte* backing_;
  std::vector<bool> touched_;  // By chunk; empty for host memory.
};

// The unified address space of all devices.
//
// Device addresses lie in a range where Linux and the sanitizers map nothing,
// so the host faults if it follows one. Allocations have gaps between them and
// their addresses are reused as late as possible, so overruns and stale
// pointers hit nothing. Pinned memory has its host address.
class AddressSpace {
 public:
  static bool IsDeviceAddress(uint64_t address) {
    return address >= kDeviceBegin && address < kDeviceEnd;
  }

  // These two return null if the host is out of memory.
  Allocation* AllocateOnDevice(MemoryKind kind, int device, uint64_t size);
  Allocation* AllocatePinned(int device, uint64_t size);
  void Register(int device, std::byte* host, uint64_t size);
  void Free(uint64_t base);
  // Frees what the driver's user allocated or registered through `device`.
  void FreeAllOf(int device);

  // The allocation that contains `address`, or null.
  Allocation* Find(uint64_t address) const;
  bool Overlaps(uint64_t address, uint64_t size) const;

  struct Total {
    uint64_t allocations = 0;
    uint64_t bytes = 0;
  };
  Total device_total(int device) const;
  Total device_total() const { return device_total_; }
  Total pinned_total() const { return pinned_total_; }

 private:
  static constexpr uint64_t kDeviceBegin = 0x4400'0000'0000;
  static constexpr uint64_t kDeviceEnd = 0x4f00'0000'0000;

  uint64_t NextDeviceAddress(uint64_t size);
  Allocation* Add(std::unique_ptr<Allocation> allocation);
  void Count(const Allocation& allocation, int sign);

  std::map<uint64_t, std::unique_ptr<Allocation>> allocations_;
  uint64_t cursor_ = kDeviceBegin;
  std::map<int, Total> total_by_device_;
  Total device_total_;
  Total pinned_total_;
};

}  // namespace libacc::stand_in

#endif  // TESTS_STAND_IN_MODEL_ADDRESS_SPACE_H_
