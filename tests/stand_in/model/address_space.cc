#include "tests/stand_in/model/address_space.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <utility>

namespace libacc::stand_in {
namespace {

constexpr uint64_t kAlignment = 512;
constexpr uint64_t kGapBytes = 4096;

bool UsesWholePages(MemoryKind kind, uint64_t size) {
  return kind == MemoryKind::kPinned || size > Allocation::kChunkBytes;
}

std::byte* NewBacking(MemoryKind kind, uint64_t size) {
  if (!UsesWholePages(kind, size)) {
    return static_cast<std::byte*>(std::malloc(size));
  }
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? nullptr : static_cast<std::byte*>(pages);
}

}  // namespace

Allocation::Allocation(MemoryKind kind, int device, uint64_t base,
                       uint64_t size, std::byte* backing)
    : kind_(kind),
      device_(device),
      base_(base),
      size_(size),
      backing_(backing) {
  if (on_device()) touched_.resize((size + kChunkBytes - 1) / kChunkBytes);
}

Allocation::~Allocation() {
  if (kind_ == MemoryKind::kRegistered) return;
  if (UsesWholePages(kind_, size_)) {
    munmap(backing_, size_);
  } else {
    std::free(backing_);
  }
}

std::byte* Allocation::Bytes(uint64_t address, uint64_t bytes) {
  const uint64_t offset = address - base_;
  if (!on_device()) return backing_ + offset;
  for (uint64_t chunk = offset / kChunkBytes;
       chunk * kChunkBytes < offset + bytes; ++chunk) {
    if (touched_[chunk]) continue;
    touched_[chunk] = true;
    const uint64_t begin = chunk * kChunkBytes;
    std::memset(backing_ + begin, kPoison,
                std::min(kChunkBytes, size_ - begin));
  }
  return backing_ + offset;
}

Allocation* AddressSpace::AllocateOnDevice(MemoryKind kind, int device,
                                           uint64_t size) {
  std::byte* backing = NewBacking(kind, size);
  if (backing == nullptr) return nullptr;
  return Add(std::make_unique<Allocation>(kind, device, NextDeviceAddress(size),
                                          size, backing));
}

Allocation* AddressSpace::AllocatePinned(int device, uint64_t size) {
  std::byte* host = NewBacking(MemoryKind::kPinned, size);
  if (host == nullptr) return nullptr;
  // The host's first touch can't be seen, so only the start is poisoned.
  std::memset(host, kPoison, std::min(size, Allocation::kChunkBytes));
  return Add(std::make_unique<Allocation>(MemoryKind::kPinned, device,
                                          reinterpret_cast<uint64_t>(host),
                                          size, host));
}

void AddressSpace::Register(int device, std::byte* host, uint64_t size) {
  Add(std::make_unique<Allocation>(MemoryKind::kRegistered, device,
                                   reinterpret_cast<uint64_t>(host), size,
                                   host));
}

void AddressSpace::Free(uint64_t base) {
  const auto node = allocations_.extract(base);
  Count(*node.mapped(), -1);
}

void AddressSpace::FreeAllOf(int device) {
  for (auto it = allocations_.begin(); it != allocations_.end();) {
    const Allocation& allocation = *(it++)->second;
    if (allocation.device() == device &&
                          allocation.kind() != MemoryKind::kInternal) {
      Free(allocation.base());
    }
  }
}

Allocation* AddressSpace::Find(uint64_t address) const {
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  Allocation* allocation = std::prev(after)->second.get();
  return allocation->Contains(address, 1) ? allocation : nullptr;
}

bool AddressSpace::Overlaps(uint64_t address, uint64_t size) const {
  if (Find(address) != nullptr) return true;
  const auto next = allocations_.upper_bound(address);
  return next != allocations_.end() && next->first - address < size;
}

AddressSpace::Total AddressSpace::device_total(int device) const {
  const auto it = total_by_device_.find(device);
  return it == total_by_device_.end() ? Total{} : it->second;
}

uint64_t AddressSpace::NextDeviceAddress(uint64_t size) {
  const uint64_t stride =
      (size + kAlignment - 1) / kAlignment * kAlignment + kGapBytes;
  while (true) {
    if (cursor_ + stride > kDeviceEnd) cursor_ = kDeviceBegin;
    const uint64_t candidate = std::exchange(cursor_, cursor_ + stride);
    if (!Overlaps(candidate, stride)) return candidate + kGapBytes / 2;
  }
}

Allocation* AddressSpace::Add(std::unique_ptr<Allocation> allocation) {
  Count(*allocation, 1);
  const uint64_t base = allocation->base();
  return allocations_.emplace(base, std::move(allocation)).first->second.get();
}

void AddressSpace::Count(const Allocation& allocation, int sign) {
  const auto adjust = [&](Total& total) {
    total.allocations += sign;
    total.bytes += sign * allocation.size();
  };
  if (allocation.kind() == MemoryKind::kDevice) {
    adjust(device_total_);
    adjust(total_by_device_[allocation.device()]);
  } else if (!allocation.on_device()) {
    adjust(pinned_total_);
  }
}

}  // namespace libacc::stand_in
