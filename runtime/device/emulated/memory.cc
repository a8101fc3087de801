#include "runtime/device/emulated/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>

#include "absl/strings/str_format.h"
#include "runtime/base/poison.h"

namespace libacc {
namespace {

constexpr size_t kPoisonedEnd = size_t{8} << 20;
constexpr size_t kChunk = 4096;
// Guard pages cost two of the 65,530 mappings that Linux allows a process, so
// allocations beyond this many go without.
constexpr size_t kMaxGuardedAllocations = 8192;

// All emulated devices swap with the same host bytes. It also keeps the
// variables of each from changing, and comes before its own mutex.
constinit std::mutex swap_mutex;

void FillWhole(DeviceRange range) {
  static constexpr auto kPattern = [] {
    std::array<uint32_t, kChunk / sizeof(uint32_t)> pattern;
    pattern.fill(kPoison);
    return pattern;
  }();
  for (size_t done = 0; done < range.size; done += kChunk) {
    std::memcpy((range.begin + done).pointer(), kPattern.data(),
                std::min(kChunk, range.size - done));
  }
}

// Writes only where the two differ: a constant may lie in read-only memory.
void Swap(DeviceAddress variable, std::vector<std::byte>& shadow) {
  auto* const host = static_cast<std::byte*>(variable.pointer());
  for (size_t done = 0; done < shadow.size(); done += kChunk) {
    const size_t bytes = std::min(kChunk, shadow.size() - done);
    if (std::memcmp(host + done, &shadow[done], bytes) != 0) {
      std::swap_ranges(host + done, host + done + bytes, &shadow[done]);
    }
  }
}

// The entry of a map by first address that holds all of `range`, or null.
template <typename Map>
const typename Map::value_type* FindHolder(const Map& map, DeviceRange range) {
  const auto after = map.upper_bound(range.begin);
  if (after == map.begin()) return nullptr;
  const auto& entry = *std::prev(after);
  const DeviceRange held = {entry.first, entry.second.size};
  return held.Contains(range) ? &entry : nullptr;
}

// `bytes` of zeros with `guard` inaccessible bytes on each side; empty if the
// system refuses.
HostRange MapPages(size_t bytes, size_t guard) {
  const size_t size = bytes + 2 * guard;
  void* const first =
      mmap(nullptr, size, guard == 0 ? PROT_READ | PROT_WRITE : PROT_NONE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (first == MAP_FAILED) return {};
  const HostRange mapping = {HostAddress(first), size};
  if (guard != 0 && mprotect((mapping.begin + guard).pointer(), bytes,
                             PROT_READ | PROT_WRITE) != 0) {
    munmap(first, size);
    return {};
  }
  return mapping;
}

absl::Status NoHostMemory(size_t bytes) {
  return absl::ResourceExhaustedError(absl::StrFormat(
      "the host has no room for %d bytes of the emulated device", bytes));
}

}  // namespace

void FillWithPoison(DeviceRange block) {
  if (block.size <= 2 * kPoisonedEnd) {
    FillWhole(block);
    return;
  }
  FillWhole({block.begin, kPoisonedEnd});
  FillWhole(DeviceRange::Between(
      block.begin + RoundUp(block.size - kPoisonedEnd, kChunk), block.end()));
}

EmulatedMemory::~EmulatedMemory() {
  for (const auto& [address, allocation] : allocations_) {
    munmap(allocation.mapping.begin.pointer(), allocation.mapping.size);
  }
}

absl::StatusOr<DeviceAddress> EmulatedMemory::Allocate(Kind kind,
                                                       size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (kind == Kind::kDevice && bytes > capacity_ - used_) {
    return absl::ResourceExhaustedError(
        absl::StrFormat("the emulated device has %d of its %d bytes free "
                        "(LIBACC_EMULATED_MEMORY sets its size)",
                        capacity_ - used_, capacity_));
  }
  if (bytes > PTRDIFF_MAX) return NoHostMemory(bytes);

  const size_t page = sysconf(_SC_PAGESIZE);
  const size_t guard = allocations_.size() < kMaxGuardedAllocations ? page : 0;
  const size_t aligned =
      RoundUp(std::max<size_t>(bytes, 1), Device::kAlignment);
  const HostRange mapping = MapPages(RoundUp(aligned, page), guard);
  if (mapping.empty()) return NoHostMemory(bytes);

  // Against the upper guard, since most stray accesses run off the end.
  const DeviceAddress address((mapping.end() - guard - aligned).value());
  allocations_.emplace(address, Allocation{kind, bytes, mapping});
  if (kind == Kind::kDevice) {
    used_ += bytes;
    FillWithPoison({address, aligned});
  }
  return address;
}

absl::Status EmulatedMemory::Free(Kind kind, DeviceAddress address) {
  const std::lock_guard lock(mutex_);
  const auto found = allocations_.find(address);
  if (found == allocations_.end() || found->second.kind != kind) {
    return absl::InvalidArgumentError(
        ToString(address) + " is not an allocation of the emulated device");
  }
  const Allocation& allocation = found->second;
  if (kind == Kind::kDevice) used_ -= allocation.size;
  munmap(allocation.mapping.begin.pointer(), allocation.mapping.size);
  allocations_.erase(found);
  return absl::OkStatus();
}

MemoryInfo EmulatedMemory::info() {
  const std::lock_guard lock(mutex_);
  return {.free = capacity_ - used_, .total = capacity_};
}

bool EmulatedMemory::IsPinned(HostRange range) {
  const std::lock_guard lock(mutex_);
  const auto* holder = FindHolder(
      allocations_, {DeviceAddress(range.begin.value()), range.size});
  return holder != nullptr && holder->second.kind == Kind::kPinned;
}

void EmulatedMemory::AddVariable(HostRange variable) {
  const std::lock_guard no_kernel_runs(swap_mutex);
  const std::lock_guard lock(mutex_);
  Variable& entry = variables_[DeviceAddress(variable.begin.value())];
  if (entry.modules++ > 0) return;
  const auto* host = static_cast<const std::byte*>(variable.begin.pointer());
  entry.size = variable.size;
  entry.shadow.assign(host, host + variable.size);
}

// Its library may be unmapped next.
void EmulatedMemory::RemoveVariable(HostRange variable) {
  const std::lock_guard no_kernel_runs(swap_mutex);
  const std::lock_guard lock(mutex_);
  const auto found = variables_.find(DeviceAddress(variable.begin.value()));
  if (--found->second.modules == 0) variables_.erase(found);
}

absl::StatusOr<uintptr_t> EmulatedMemory::Displacement(DeviceRange range) {
  const std::lock_guard lock(mutex_);
  if (FindHolder(allocations_, range) != nullptr) return 0;
  if (const auto* variable = FindHolder(variables_, range)) {
    return DeviceAddress(variable->second.shadow.data()) - variable->first;
  }
  return absl::InvalidArgumentError(
      ToString(range) +
      " does not lie within one allocation of the emulated device");
}

void EmulatedMemory::BeginKernel() {
  {
    const std::lock_guard lock(mutex_);
    if (variables_.empty()) return;
  }
  swap_mutex.lock();
  is_swapped_ = true;
  SwapValues();
}

void EmulatedMemory::EndKernel() {
  if (!is_swapped_) return;
  SwapValues();
  is_swapped_ = false;
  swap_mutex.unlock();
}

void EmulatedMemory::SwapValues() {
  for (auto& [address, variable] : variables_) {
    Swap(address, variable.shadow);
  }
}

}  // namespace libacc
