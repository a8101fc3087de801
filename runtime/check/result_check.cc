#include "runtime/check/result_check.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "runtime/check/both_copies.h"
#include "runtime/check/bytes.h"
#include "runtime/data/transaction.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

constexpr FindingKind kUnwritten = {"unwritten-copyout", Severity::kError};
constexpr FindingKind kSkipped = {"skipped-copyout", Severity::kAdvice};
constexpr FindingKind kDiscarded = {"discarded-results", Severity::kAdvice};

// Each reads the whole mapping, which a halo update in every step would repeat.
constexpr int kMostBaselines = 4;
constexpr size_t kLargestBaseline = size_t{256} << 20;

}  // namespace

void ResultCheck::OnEvent(const Event& event) {
  // An upload counts at its end: until then another thread may take a baseline.
  const bool is_upload = event.kind == EventKind::kUpload;
  if (event.phase == (is_upload ? Phase::kBegin : Phase::kEnd)) return;
  switch (event.kind) {
    case EventKind::kMap:
      mappings_.Set({event.host, event.bytes}, {CallScope::Current()});
      without_baseline_.insert(event.host);
      break;
    case EventKind::kUpload:
      return ForgetBaseline(environment_.HostAddressOf(event.device));
    case EventKind::kAttach:
    case EventKind::kDetach:
      return ForgetBaseline(event.host);
    case EventKind::kLaunch:
      return TakeBaselines();
    case EventKind::kDownload:
      return OnDownload(event);
    case EventKind::kCopyOutSkipped:
      return OnSkippedCopyOut(event);
    case EventKind::kExpired:
    case EventKind::kHostFreed:
      without_baseline_.erase(event.host);
      return mappings_.Erase({event.host, event.bytes});
    case EventKind::kUnmap:
      return OnUnmap(event);
    default:
      break;
  }
}

void ResultCheck::ForgetBaseline(HostAddress changed) {
  for (auto* const entry : mappings_.Overlapping({changed, 1})) {
    entry->note.baseline.reset();
    without_baseline_.insert(entry->range.begin);
  }
}

void ResultCheck::TakeBaselines() {
  for (const HostAddress address : std::exchange(without_baseline_, {})) {
    for (auto* const entry : mappings_.Overlapping({address, 1})) {
      auto& [range, history] = *entry;
      const DeviceAddress device = environment_.Locate(range).device;
      if (device && !history.fetched && range.size <= kLargestBaseline &&
          history.baselines_taken < kMostBaselines) {
        ++history.baselines_taken;
        history.baseline = Fingerprint(copier(), {device, range.size});
      }
    }
  }
}

void ResultCheck::OnDownload(const Event& event) {
  // acc_memcpy_from_device fetches to any place; a copy-out has left the table.
  const HostAddress source = environment_.HostAddressOf(event.device);
  const auto found = mappings_.Overlapping({source ? source : event.host, 1});
  if (found.empty()) return;
  History& history = found.front()->note;
  history.fetched = true;
  if (event.strided || findings_.Has(kUnwritten, CallScope::Current())) return;

  const HostRange range = {event.host, event.bytes};
  Unwritten total;
  ReadBoth(copier(), range, event.device,
           [&](HostAddress at, std::string_view host, std::string_view device) {
             const Unwritten piece = FindUnwritten(at, host, device);
             if (total.bytes == 0) total.first = at - range.begin + piece.first;
             total.bytes += piece.bytes;
           });
  if (total.bytes == 0) return;
  findings_.Add(
      kUnwritten, CallScope::Current(),
      absl::StrCat("copies ", total.bytes, " bytes that nothing wrote over ",
                   findings_.DescribeData(range), ", the first at offset ",
                   total.first, "\nmapped by ", Describe(history.created_at),
                   "\nCopy the data in as well, or copy out only the section "
                   "that the kernels write."));
}

void ResultCheck::OnSkippedCopyOut(const Event& event) {
  if (findings_.Has(kSkipped, CallScope::Current())) return;
  const HostRange range = {event.host, event.bytes};
  std::string holder;
  DeviceAddress device;
  {
    LockedEnvironment locked(environment_);
    const Mapping* const mapping = locked.table().Find(range);
    // Attached pointers differ by design.
    if (mapping == nullptr || locked.attachments().AnyPointerIn(range)) {
      return;
    }
    device = mapping->ToDevice(range.begin);
    holder = absl::StrCat("mapped by ", Describe(mapping->created_at),
                          "; counts now: structured ", mapping->structured,
                          ", dynamic ", mapping->dynamic);
  }
  if (!CopiesDiffer(copier(), range, device)) return;
  findings_.Add(
      kSkipped, CallScope::Current(),
      absl::StrCat("copies nothing out, because ",
                   findings_.DescribeData(range), " stays present\n", holder,
                   "\nThe host's copy is out of date. If it is needed now, use "
                   "`update self`."));
}

void ResultCheck::OnUnmap(const Event& event) {
  const HostRange range = {event.host, event.bytes};
  const auto found = mappings_.Overlapping(range);
  if (found.empty()) return;
  const auto [known, history] = *found.front();
  mappings_.Erase(range);
  without_baseline_.erase(known.begin);
  if (event.is_inferred || known != range || history.fetched ||
      !history.baseline || findings_.Has(kDiscarded, CallScope::Current())) {
    return;
  }
  if (Fingerprint(copier(), {event.device, range.size}) == history.baseline ||
      !CopiesDiffer(copier(), range, event.device)) {
    return;
  }
  findings_.Add(
      kDiscarded, CallScope::Current(),
      absl::StrCat("deletes ", findings_.DescribeData(range),
                   ", which the device changed and the host never fetched\n"
                   "mapped by ",
                   Describe(history.created_at),
                   "\nUnless it is scratch space, copy it out."));
}

}  // namespace libacc
