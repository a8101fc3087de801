#include "tools/installed/compiler/marker/marker.h"

#include <charconv>
#include <type_traits>

namespace libacc::marker {
namespace {

// A marker is a list of fields that each end in a comma. In text, a byte that
// is not plain becomes a percent sign and two hexadecimal digits.
constexpr char kEnd = ',';
constexpr char kEscape = '%';

bool IsPlain(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
         (c >= '0' && c <= '9') ||
         std::string_view("()[]:._+-").find(c) != std::string_view::npos;
}

// Lists the fields once, for both the Writer and the Reader.
template <typename Archive, typename AnyMarker>
void Fields(Archive& archive, AnyMarker& marker) {
  archive.Number(marker.directive, Directive::kIsPresent);
  archive.Text(marker.file);
  archive.Number(marker.line, INT32_MAX);
  archive.Number(marker.number, INT32_MAX);
  archive.Text(marker.routine);
  for (auto& item : archive.List(marker.items)) {
    archive.Number(item.clause, Clause::kDefaultPresent);
    archive.Text(item.modifier);
    archive.Text(item.text);
    for (auto& step : archive.List(item.path)) {
      archive.Text(step.member);
      for (auto& subscript : archive.List(step.subscripts)) {
        archive.Number(subscript.is_range, true);
        archive.Number(subscript.has_first, true);
        archive.Number(subscript.has_last, true);
        archive.Number(subscript.has_step, true);
      }
    }
  }
}

struct Writer {
  template <typename T>
  void Number(T value, T /*largest*/) {
    text += std::to_string(static_cast<int64_t>(value)) + kEnd;
  }

  void Text(const std::string& value) {
    constexpr char kDigits[] = "0123456789abcdef";
    for (const char c : value) {
      const auto byte = static_cast<unsigned char>(c);
      if (IsPlain(c)) {
        text += c;
      } else {
        text += {kEscape, kDigits[byte / 16], kDigits[byte % 16]};
      }
    }
    text += kEnd;
  }

  template <typename T>
  const std::vector<T>& List(const std::vector<T>& list) {
    Number(list.size(), list.size());
    return list;
  }

  std::string text;
};

struct Reader {
  std::string_view NextField() {
    const size_t end = rest.find(kEnd);
    if (end == std::string_view::npos) {
      failed = true;
      return {};
    }
    const std::string_view field = rest.substr(0, end);
    rest.remove_prefix(end + 1);
    return field;
  }

  uint64_t Parse(std::string_view digits, int base, uint64_t largest) {
    uint64_t value = 0;
    const char* const end = digits.data() + digits.size();
    const auto result = std::from_chars(digits.data(), end, value, base);
    failed |= result.ec != std::errc() || result.ptr != end || value > largest;
    return failed ? 0 : value;
  }

  template <typename T>
  void Number(T& value, std::type_identity_t<T> largest) {
    value =
        static_cast<T>(Parse(NextField(), 10, static_cast<uint64_t>(largest)));
  }

  void Text(std::string& value) {
    const std::string_view field = NextField();
    for (size_t i = 0; i < field.size(); ++i) {
      if (field[i] == kEscape) {
        value += static_cast<char>(Parse(field.substr(i + 1, 2), 16, 255));
        i += 2;
      } else {
        value += field[i];
      }
    }
  }

  template <typename T>
  std::vector<T>& List(std::vector<T>& list) {
    size_t size = 0;
    Number(size, rest.size());
    list.resize(size);
    return list;
  }

  std::string_view rest;
  bool failed = false;
};

}  // namespace

std::string Encode(const Marker& marker) {
  Writer writer;
  Fields(writer, marker);
  return writer.text;
}

std::optional<Marker> Decode(std::string_view text) {
  Reader reader = {text};
  Marker marker;
  Fields(reader, marker);
  if (reader.failed || !reader.rest.empty()) return std::nullopt;
  return marker;
}

}  // namespace libacc::marker
