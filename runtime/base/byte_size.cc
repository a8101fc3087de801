#include "runtime/base/byte_size.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"

namespace libacc {
namespace {

constexpr std::array<std::string_view, 5> kUnits = {"B", "KiB", "MiB", "GiB",
                                                    "TiB"};

std::optional<size_t> BytesPerUnit(std::string_view text) {
  if (text.empty()) return 1;
  for (size_t power = 0; power < kUnits.size(); ++power) {
    const std::string letter(kUnits[power].substr(0, 1));
    if (absl::EqualsIgnoreCase(text, kUnits[power]) ||
        absl::EqualsIgnoreCase(text, letter) ||
        (power > 0 && absl::EqualsIgnoreCase(text, letter + "B"))) {
      return size_t{1} << (10 * power);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<size_t> ParseByteSize(std::string_view text) {
  // A double holds every whole number up to here.
  constexpr double kLargest = 0x1p53;
  const size_t digits =
      std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<size_t> unit =
      BytesPerUnit(absl::StripAsciiWhitespace(text.substr(digits)));
  const std::string_view number_text = text.substr(0, digits);
  double number = 0;
  if (!unit || !absl::SimpleAtod(number_text, &number)) return std::nullopt;
  // "1.000" bytes may mean a thousand.
  if (*unit == 1 && absl::StrContains(number_text, '.')) return std::nullopt;
  const double bytes = std::round(number * static_cast<double>(*unit));
  if (bytes > kLargest) return std::nullopt;
  return static_cast<size_t>(bytes);
}

std::string FormatByteSize(size_t bytes) {
  auto number = static_cast<double>(bytes);
  size_t power = 0;
  for (; number >= 1024 && power + 1 < kUnits.size(); ++power) number /= 1024;
  return absl::StrFormat("%.4g %s", number, kUnits[power]);
}

}  // namespace libacc
