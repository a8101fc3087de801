#include "runtime/trace/json.h"

#include <bit>
#include <cstdint>

#include "absl/strings/str_format.h"

namespace libacc {
namespace {

// The length of the UTF-8 character that starts `text`, or 0 if there is none.
size_t CharacterLength(std::string_view text) {
  constexpr uint32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<uint8_t>(text.front());
  const size_t length = std::countl_one(lead);
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  uint32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < kSmallest[length] || code > 0x10ffff || is_surrogate ? 0
                                                                     : length;
}

}  // namespace

std::string JsonString(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const size_t length = CharacterLength(text);
    const auto byte = static_cast<uint8_t>(text.front());
    if (length == 0) {
      json += "\\ufffd";
    } else if (byte < ' ') {
      absl::StrAppendFormat(&json, "\\u%04x", byte);
    } else {
      if (byte == '"' || byte == '\\') json += '\\';
      json += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return json + '"';
}

}  // namespace libacc
