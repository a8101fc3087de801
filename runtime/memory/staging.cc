#include "runtime/memory/staging.h"

#include <algorithm>
#include <bit>
#include <iterator>

#include "runtime/base/status.h"

namespace libacc {
namespace {

constexpr size_t kSmallestSlab = size_t{1} << 20;
constexpr size_t kLargestSlab = size_t{16} << 20;

}  // namespace

Staging::Buffer& Staging::Buffer::operator=(Buffer&& other) noexcept {
  std::swap(owner_, other.owner_);
  std::swap(slab_, other.slab_);
  std::swap(memory_, other.memory_);
  other.ShrinkTo(0);
  return *this;
}

void Staging::Buffer::ShrinkTo(size_t bytes) {
  bytes = RoundUp(bytes, Device::kAlignment);
  if (bytes >= memory_.size) return;
  owner_->GiveBack(slab_, memory_.host + bytes, memory_.size - bytes);
  memory_.size = bytes;
}

Staging::Staging(Device& device, Queues& queues, size_t limit)
    : device_(device), queues_(queues), limit_(limit) {}

Staging::~Staging() {
  queues_.Abandon();
  for (const Slab& slab : slabs_) device_.FreePinned(slab.memory).IgnoreError();
}

absl::StatusOr<Staging::Buffer> Staging::Lease(size_t bytes) {
  bytes = RoundUp(bytes, Device::kAlignment);
  if (Buffer buffer = TakeFirstFit(bytes)) return buffer;

  if (held() >= bytes) {
    // Work that has passed unnoticed may still hold buffers.
    RETURN_IF_ERROR(queues_.Test(QueueId::kSync).status());
    RETURN_IF_ERROR(queues_.TestAll().status());
    if (Buffer buffer = TakeFirstFit(bytes)) return buffer;
  }
  Grow(bytes);
  return TakeFirstFit(bytes);
}

size_t Staging::held() {
  const std::lock_guard lock(mutex_);
  return held_;
}

Staging::Buffer Staging::TakeFirstFit(size_t bytes) {
  Buffer buffer;
  const std::lock_guard lock(mutex_);
  for (size_t i = 0; i < slabs_.size(); ++i) {
    auto& [memory, gaps] = slabs_[i];
    const auto gap = std::find_if(gaps.begin(), gaps.end(), [&](const auto& g) {
      return g.second >= bytes;
    });
    if (gap == gaps.end()) continue;

    const auto [offset, size] = *gap;
    gaps.erase(gap);
    if (size > bytes) gaps.emplace(offset + bytes, size - bytes);
    buffer.owner_ = this;
    buffer.slab_ = i;
    buffer.memory_ = {memory.host + offset, memory.device + offset, bytes};
    break;
  }
  return buffer;
}

void Staging::Grow(size_t bytes) {
  std::unique_lock lock(mutex_);
  const size_t doubling =
      std::clamp(std::bit_floor(held_), kSmallestSlab, kLargestSlab);
  const size_t size = std::min(std::max(bytes, doubling), limit_ - held_);
  if (refused_ || size < bytes) return;
  held_ += size;

  lock.unlock();
  const absl::StatusOr<PinnedMemory> memory = device_.AllocatePinned(size);
  lock.lock();

  if (memory.ok()) {
    slabs_.push_back({*memory, {{0, size}}});
  } else {
    held_ -= size;
    refused_ = true;  // Asking again for each copy would be slower still.
  }
}

void Staging::GiveBack(size_t slab, const std::byte* begin, size_t bytes) {
  const std::lock_guard lock(mutex_);
  auto& [memory, gaps] = slabs_[slab];
  const size_t offset = begin - memory.host;

  auto next = gaps.lower_bound(offset);
  if (next != gaps.end() && next->first == offset + bytes) {
    bytes += next->second;
    next = gaps.erase(next);
  }
  if (next != gaps.begin()) {
    auto& [previous_offset, previous_size] = *std::prev(next);
    if (previous_offset + previous_size == offset) {
      previous_size += bytes;
      return;
    }
  }
  gaps.emplace_hint(next, offset, bytes);
}

}  // namespace libacc
