#include "runtime/device/cuda/sync_slot.h"

#include <emmintrin.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <thread>

#include "runtime/base/status.h"

namespace libacc {
namespace {

template <typename PointerCell>
PointerCell Read(PointerCell& cell) {
  return std::atomic_ref(cell).load(std::memory_order_acquire);
}

template <typename PointerCell>
bool AreDelivered(PointerCell* cells, size_t count) {
  return std::all_of(cells, cells + count, Read<PointerCell>);
}

}  // namespace

void SyncSlot::Prepare(absl::Span<const uint64_t> first_values, size_t blocks,
                       ptx::PacketHeader& header) {
  result_words_ = header.result_words;
  const bool each_reports =
      first_values.empty() && blocks <= ptx::Mailbox::kMaxReports;
  reports_ = header.reports = each_reports ? blocks : 1;
  std::fill_n(mailbox_->done, reports_, 0);
  std::fill_n(mailbox_->halves, 2 * result_words_, 0);
  header.mailbox = mailbox_on_device_.value();
  if (first_values.empty()) return;
  if (!std::ranges::equal(first_values, held_)) {
    header.fill_words = first_values.size();
  }
  held_.clear();
}

bool SyncSlot::HasReport() const {
  return AreDelivered(mailbox_->done, reports_) &&
         AreDelivered(mailbox_->halves, 2 * result_words_);
}

bool SyncSlot::AwaitReport(std::chrono::nanoseconds patience) const {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!HasReport()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    _mm_pause();  // Each look takes the mailbox's line from the GPU's writes.
  }
  return true;
}

SyncSlot::Results SyncSlot::Collect(absl::Span<const uint64_t> first_values) {
  if (!first_values.empty()) {
    held_.assign(first_values.begin(), first_values.begin() + result_words_);
  }
  Results results;
  for (size_t i = 0; i < result_words_; ++i) {
    results[i] = (Read(mailbox_->halves[2 * i]) & UINT32_MAX) |
                 Read(mailbox_->halves[2 * i + 1]) << 32;
  }
  return results;
}

absl::StatusOr<std::unique_ptr<SyncSlots>> SyncSlots::Create(
    const CudaContext& context, CUmodule module) {
  CUdeviceptr scratch = 0;
  size_t size = 0;
  RETURN_IF_ERROR(CUDA_CALL(context.driver(), cuModuleGetGlobal, &scratch,
                            &size, module, ptx::kScratchSymbol));
  ASSIGN_OR_RETURN(
      const PinnedMemory mailboxes,
      context.AllocatePinned(ptx::kScratchCount * sizeof(ptx::Mailbox)));
  return std::make_unique<SyncSlots>(
      context, DeviceAddress(static_cast<uintptr_t>(scratch)), mailboxes);
}

SyncSlots::SyncSlots(const CudaContext& context, DeviceAddress scratch,
                     PinnedMemory mailboxes)
    : context_(context), mailboxes_(mailboxes) {
  for (size_t i = 0; i < sync_slots_.size(); ++i) {
    SyncSlot& slot = sync_slots_[i];
    slot.scratch_ = scratch + i * sizeof(ptx::Scratch);
    slot.mailbox_ = reinterpret_cast<ptx::Mailbox*>(mailboxes.host) + i;
    slot.mailbox_on_device_ = mailboxes.device + i * sizeof(ptx::Mailbox);
  }
}

SyncSlots::~SyncSlots() { context_.FreePinned(mailboxes_).IgnoreError(); }

SyncSlots::Lease SyncSlots::Take() {
  for (SyncSlot& slot : sync_slots_) {
    if (std::unique_lock lock(slot.mutex_, std::try_to_lock); lock) {
      return {slot, std::move(lock)};
    }
  }
  const size_t any = std::hash<std::thread::id>()(std::this_thread::get_id());
  SyncSlot& slot = sync_slots_[any % sync_slots_.size()];
  return {slot, std::unique_lock(slot.mutex_)};
}

}  // namespace libacc
