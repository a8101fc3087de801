#include "runtime/trace/kernel_table.h"

#include <algorithm>
#include <functional>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "runtime/trace/format.h"
#include "runtime/trace/symbols.h"

namespace libacc {
namespace {

int64_t Mean(const KernelTime& time) {
  return time.nanoseconds / std::max<int64_t>(time.launches, 1);
}

}  // namespace

void KernelTable::Sizes::Add(int size) {
  least = std::min(least, size);
  most = std::max(most, size);
}

std::string KernelTable::Sizes::Text() const {
  return least == most ? absl::StrCat(most) : absl::StrCat(least, "-", most);
}

void KernelTable::Add(const Event& launch) {
  if (launch.kernel_time == nullptr) return;
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] = rows_.try_emplace(*launch.kernel_time);
  Row& row = place->second;
  if (is_new) row = {CallScope::Current(), launch.kernel};
  ++row.launches;
  row.gangs.Add(launch.gangs);
  row.workers.Add(launch.workers);
  row.lanes.Add(launch.vector_length);
}

std::string KernelTable::Table() {
  using std::chrono::nanoseconds;
  const std::lock_guard lock(mutex_);
  if (rows_.empty()) return "";
  int64_t total = 0;
  for (const auto& [time, row] : rows_) total += Mean(*time) * row.launches;

  constexpr char kRow[] = "\n%10s %6s %9s %10s %13s %7s %6s  %s";
  std::multimap<int64_t, std::string, std::greater<>> lines;
  for (const auto& [time, row] : rows_) {
    const int64_t sum = Mean(*time) * row.launches;
    lines.emplace(
        sum,
        absl::StrFormat(kRow, FormatTime(nanoseconds(sum)),
                        absl::StrFormat("%.1f%%", 100 * Ratio(sum, total)),
                        absl::StrCat(row.launches),
                        FormatTime(nanoseconds(Mean(*time))), row.gangs.Text(),
                        row.workers.Text(), row.lanes.Text(),
                        absl::StrCat(Describe(row.site), ": ", row.kernel)));
  }
  std::string table = absl::StrCat(
      "\n\nkernels: ", FormatTime(nanoseconds(total)), " on the GPU");
  absl::StrAppendFormat(&table, kRow, "time", "share", "launches", "each",
                        "gangs", "workers", "vector", "where");
  for (const auto& [time, line] : lines) table += line;
  return table;
}

}  // namespace libacc
