// Byte counts as people write them. Every multiple is a power of 1024.

#ifndef RUNTIME_BASE_BYTE_SIZE_H_
#define RUNTIME_BASE_BYTE_SIZE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace libacc {

// Reads "4096", "512M", "1.5 GB" or "2GiB", in any letter case.
std::optional<size_t> ParseByteSize(std::string_view text);

// "640 B", "1.5 KiB", "16 GiB": rounded to four digits.
std::string FormatByteSize(size_t bytes);

}  // namespace libacc

#endif  // RUNTIME_BASE_BYTE_SIZE_H_
