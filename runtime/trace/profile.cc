#include "runtime/trace/profile.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "runtime/base/byte_size.h"
#include "runtime/trace/format.h"
#include "runtime/trace/open_spans.h"
#include "runtime/trace/output.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

using std::chrono::nanoseconds;

struct Span {
  // The other spans count towards the one around them, and read no clock.
  bool has_row = false;
  nanoseconds begin = {};
  nanoseconds in_other_rows = {};
};
constinit thread_local OpenSpans<Span> open_spans;

bool HasRowWhenNested(EventKind kind) {
  return IsTransfer(kind) || kind == EventKind::kDeviceInit;
}

}  // namespace

void Profile::Totals::Add(const Totals& other) {
  calls += other.calls;
  bytes += other.bytes;
  time += other.time;
}

void Profile::OnEvent(const Event& event) {
  if (event.phase == Phase::kInstant) return;
  if (event.kind == EventKind::kLaunch && event.phase == Phase::kEnd) {
    kernels_.Add(event);
  }
  OpenSpans<Span>& spans = open_spans;
  if (event.phase == Phase::kBegin) {
    const bool has_row = spans.empty() || HasRowWhenNested(event.kind);
    spans.Push({has_row, has_row ? clock_() : nanoseconds()});
    return;
  }
  const Span* const span = spans.Pop();
  if (span == nullptr) return;
  nanoseconds counted = span->in_other_rows;
  if (span->has_row) {
    counted = clock_() - span->begin;
    Record(event, ThreadNumber() % shards_.size(),
           counted - span->in_other_rows);
  }
  if (Span* const outer = spans.Top()) outer->in_other_rows += counted;
}

void Profile::Record(const Event& event, size_t shard, nanoseconds time) {
  const CallSite site = CallScope::Current();
  const bool queued =
      event.queue != QueueId::kSync && event.kind != EventKind::kWait;
  const std::lock_guard lock(shards_[shard].mutex);
  shards_[shard]
      .totals[{site.caller, site.return_address, event.kind, queued,
               event.name}]
      .Add({1, IsTransfer(event.kind) ? event.bytes : 0, time});
}

std::string Profile::Table() {
  const nanoseconds elapsed = clock_() - start_;
  // Inlining and unrolling give one line several return addresses.
  using Row = std::tuple<std::string, EventKind, bool>;
  std::map<Row, Totals> by_line;
  Totals all;
  for (Shard& shard : shards_) {
    const std::lock_guard lock(shard.mutex);
    for (const auto& [key, totals] : shard.totals) {
      const auto& [caller, address, kind, queued, name] = key;
      std::string where = Describe({caller, address});
      if (name != nullptr) absl::StrAppend(&where, ": ", name);
      by_line[{where, kind, queued}].Add(totals);
      all.Add(totals);
    }
  }
  std::vector<std::pair<Row, Totals>> rows(by_line.begin(), by_line.end());
  std::ranges::stable_sort(rows, std::greater(),
                           [](const auto& row) { return row.second.time; });

  constexpr char kRow[] = "\n%10s %6s %9s %10s %7s  %-12s  %s";
  std::string table =
      absl::StrCat("profile: ", FormatTime(all.time), " in OpenACC calls, of ",
                   FormatTime(elapsed), " since the first");
  absl::StrAppendFormat(&table, kRow, "time", "share", "calls", "bytes", "GB/s",
                        "what", "where");
  bool any_queued = false;
  for (const auto& [row, totals] : rows) {
    const auto& [where, kind, queued] = row;
    const int64_t time = totals.time.count();
    const auto bytes = static_cast<int64_t>(totals.bytes);
    any_queued |= queued;
    absl::StrAppendFormat(
        &table, kRow, FormatTime(totals.time),
        absl::StrFormat("%.1f%%", 100 * Ratio(time, all.time.count())),
        absl::StrCat(totals.calls), bytes > 0 ? FormatByteSize(bytes) : "",
        bytes > 0 && !queued ? absl::StrFormat("%.2f", Ratio(bytes, time)) : "",
        absl::StrCat(Name(kind), queued ? "*" : ""), where);
  }
  if (any_queued) {
    table +=
        "\n* Queued: this is the time to submit. The time to run shows under "
        "the call\n  that waits; LIBACC_SYNC=1 (accrun --sync) moves it here.";
  }
  return table + kernels_.Table();
}

void Profile::Finish() { Report(Table()); }

}  // namespace libacc
