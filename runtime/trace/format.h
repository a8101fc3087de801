// How the profile's tables spell their numbers.

#ifndef RUNTIME_TRACE_FORMAT_H_
#define RUNTIME_TRACE_FORMAT_H_

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>

#include "absl/strings/str_format.h"

namespace libacc {

inline std::string FormatTime(std::chrono::nanoseconds time) {
  const auto count = static_cast<double>(time.count());
  if (count >= 1e9) return absl::StrFormat("%.2f s", count / 1e9);
  if (count >= 1e6) return absl::StrFormat("%.2f ms", count / 1e6);
  return absl::StrFormat("%.1f us", count / 1e3);
}

inline double Ratio(int64_t part, int64_t whole) {
  return static_cast<double>(part) /
         static_cast<double>(std::max<int64_t>(whole, 1));
}

}  // namespace libacc

#endif  // RUNTIME_TRACE_FORMAT_H_
