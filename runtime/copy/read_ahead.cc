#include "runtime/copy/read_ahead.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "runtime/base/status.h"

namespace libacc {
namespace {

constexpr size_t kSmallestWindow = size_t{32} << 10;
constexpr size_t kLargestWindow = size_t{1} << 20;
// About a third of what the link moves in the round trip that a hit saves.
constexpr size_t kCreditPerHit = size_t{128} << 10;
constexpr size_t kMostCredit = 8 * kLargestWindow;
constexpr size_t kMostWindows = 32;
constexpr size_t kMostKeptBytes = size_t{8} << 20;

}  // namespace

ReadAhead::ReadAhead(Queues& queues, Pool& pool, Staging& staging)
    : queues_(queues),
      pool_(pool),
      staging_(staging),
      most_kept_bytes_(std::min(kMostKeptBytes, staging.limit() / 4)) {}

absl::StatusOr<bool> ReadAhead::Download(HostRange to, DeviceAddress from) {
  RETURN_IF_ERROR(queues_.WaitForBusy());

  std::unique_lock lock(mutex_);
  CatchUp();
  if (Serve(to, from)) return true;
  const bool reads_ahead = in_run_.exchange(true);
  const size_t window_bytes = reads_ahead ? SpendCredit() : 0;
  const Version before = version_;
  lock.unlock();

  const DeviceRange wanted = {from, to.size};
  ASSIGN_OR_RETURN(Window window,
                   Fetch(reads_ahead ? Widen(wanted, window_bytes) : wanted));
  if (!window.buffer) return false;
  std::memcpy(to.begin.pointer(), window.At(from), to.size);

  lock.lock();
  CatchUp();
  if (window.range != wanted && version_ == before) Keep(std::move(window));
  return true;
}

void ReadAhead::NoteWrite(DeviceAddress to, HostRange from) {
  if (!in_run_) return;
  const DeviceRange written = {to, from.size};
  const std::lock_guard lock(mutex_);
  CatchUp();
  ++version_.writes;
  for (const Window& window : windows_) {
    if (!window.range.Overlaps(written)) continue;
    const DeviceRange part = window.range.Intersection(written);
    std::memcpy(window.At(part.begin),
                (from.begin + (part.begin - to)).pointer(), part.size);
  }
}

DeviceRange ReadAhead::Widen(DeviceRange wanted, size_t window_bytes) {
  const DeviceRange slab = pool_.SlabOf(wanted.begin);
  if (!slab.Contains(wanted)) return wanted;
  // Aligning both ends serves ascending and descending runs alike.
  return slab.Intersection(DeviceRange::Between(
      wanted.begin - wanted.begin.value() % window_bytes,
      DeviceAddress(RoundUp(wanted.end().value(), window_bytes))));
}

absl::StatusOr<ReadAhead::Window> ReadAhead::Fetch(DeviceRange range) {
  Window window = {range};
  ASSIGN_OR_RETURN(window.buffer, staging_.Lease(window.range.size));
  if (!window.buffer) return window;
  const auto download = [&window](Submission& submission) {
    return submission.stream().Download(
        window.buffer.host(), window.range.begin, window.range.size);
  };
  RETURN_IF_ERROR(
      queues_.Enqueue(QueueId::kSync, Effect::kKeepsEpoch, download).status());
  RETURN_IF_ERROR(queues_.Wait(QueueId::kSync));
  return window;
}

void ReadAhead::CatchUp() {
  const uint64_t epoch = queues_.write_epoch();
  if (epoch == version_.epoch) return;
  version_.epoch = epoch;
  in_run_ = false;
  credit_ = 0;
  windows_.clear();
  kept_bytes_ = 0;
}

bool ReadAhead::Serve(HostRange to, DeviceAddress from) {
  const auto window =
      std::find_if(windows_.rbegin(), windows_.rend(), [&](const Window& w) {
        return w.range.Contains({from, to.size});
      });
  if (window == windows_.rend()) return false;
  std::memcpy(to.begin.pointer(), window->At(from), to.size);
  credit_ = std::min(credit_ + kCreditPerHit, kMostCredit);
  return true;
}

size_t ReadAhead::SpendCredit() {
  const size_t affordable =
      std::min({credit_, kLargestWindow, most_kept_bytes_ / 2});
  const size_t bytes = std::max(std::bit_floor(affordable), kSmallestWindow);
  credit_ -= std::min(credit_, bytes);
  return bytes;
}

void ReadAhead::Keep(Window window) {
  kept_bytes_ += window.range.size;
  windows_.push_back(std::move(window));
  while (windows_.size() > kMostWindows || kept_bytes_ > most_kept_bytes_) {
    kept_bytes_ -= windows_.front().range.size;
    windows_.erase(windows_.begin());
  }
}

}  // namespace libacc
