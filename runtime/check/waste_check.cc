#include "runtime/check/waste_check.h"

#include "absl/hash/hash.h"
#include "absl/strings/str_format.h"
#include "runtime/base/byte_size.h"
#include "runtime/check/both_copies.h"
#include "runtime/check/bytes.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

constexpr FindingKind kUpload = {"unchanged-upload", Severity::kAdvice};
constexpr FindingKind kDownload = {"unchanged-download", Severity::kAdvice};

// Scalars and descriptors are not worth a programmer's time.
constexpr size_t kSmallestTransfer = 1024;

}  // namespace

void WasteCheck::OnEvent(const Event& event) {
  if (event.kind == EventKind::kUnmap) {
    for (auto* entry : last_crossings_.Overlapping({event.host, event.bytes})) {
      entry->note.unmapped_since = true;
    }
  } else if ((event.kind == EventKind::kUpload ||
              event.kind == EventKind::kDownload) &&
             event.phase == Phase::kBegin && !event.strided &&
             !event.is_inferred && event.bytes >= kSmallestTransfer) {
    OnTransfer(event);
  }
}

void WasteCheck::OnTransfer(const Event& event) {
  const HostRange range = {event.host, event.bytes};
  const bool is_upload = event.kind == EventKind::kUpload;
  size_t unchanged = 0;
  uint64_t fingerprint = 0;
  const auto compare = [&](HostAddress, std::string_view host,
                           std::string_view device) {
    unchanged += CountUnchanged(host, device);
    fingerprint = absl::HashOf(fingerprint, is_upload ? host : device);
  };
  if (!ReadBoth(copier_, range, event.device, compare)) return;
  for (const auto* last : last_crossings_.Overlapping(range)) {
    if (is_upload && last->range == range && last->note.unmapped_since &&
        last->note.fingerprint == fingerprint) {
      unchanged = range.size;
    }
  }
  last_crossings_.Set(range, {fingerprint});

  Totals& totals = by_line_[{Describe(CallScope::Current()), event.kind}];
  totals.site = CallScope::Current();
  ++totals.transfers;
  totals.bytes += range.size;
  totals.unchanged += unchanged;
  if (unchanged == range.size && range.size > totals.example.size) {
    totals.example = range;
  }
}

void WasteCheck::Finish() {
  for (const auto& [key, totals] : by_line_) {
    // Some blocks of a changed array are always as they were, while a transfer
    // that is unchanged as a whole is easy to drop.
    const size_t least = totals.bytes / (totals.example.empty() ? 2 : 10);
    if (totals.unchanged < least) continue;
    const bool is_upload = key.second == EventKind::kUpload;
    findings_.Add(
        is_upload ? kUpload : kDownload, totals.site,
        absl::StrFormat(
            "%s of the %s in %d transfer%s had not changed%s\n%s",
            FormatByteSize(totals.unchanged), FormatByteSize(totals.bytes),
            totals.transfers, totals.transfers == 1 ? "" : "s",
            totals.example.empty()
                ? ""
                : "\nsuch as all of " + findings_.DescribeData(totals.example),
            is_upload ? "Keep the data present with an outer data region, and "
                        "update only what the host changes."
                      : "Use `copyin` for what kernels only read, and fetch "
                        "only the section that they write."));
  }
}

}  // namespace libacc
