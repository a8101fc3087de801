#include "runtime/check/bytes.h"

#include <cstring>

#include "runtime/base/poison.h"

namespace libacc {
namespace {

template <typename Word>
Word Load(std::string_view bytes, size_t offset) {
  Word word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

size_t FirstAligned(HostAddress address, size_t alignment) {
  return RoundUp(address.value(), alignment) - address.value();
}

}  // namespace

Unwritten FindUnwritten(HostAddress address, std::string_view host,
                        std::string_view device) {
  constexpr size_t kWord = sizeof kPoison;
  const auto is_unwritten = [&](size_t offset) {
    return offset + kWord <= device.size() &&
           Load<uint32_t>(device, offset) == kPoison &&
           Load<uint32_t>(host, offset) != kPoison;
  };
  Unwritten unwritten;
  for (size_t begin = FirstAligned(address, kWord); begin < device.size();) {
    size_t end = begin;
    while (is_unwritten(end)) end += kWord;
    const bool is_padding =
        end - begin == kWord && (address + begin).value() % 8 != 0;
    if (end > begin && !is_padding) {
      if (unwritten.bytes == 0) unwritten.first = begin;
      unwritten.bytes += end - begin;
    }
    begin = end + kWord;
  }
  return unwritten;
}

size_t CountUnchanged(std::string_view host, std::string_view device) {
  constexpr size_t kBlock = 4096;
  size_t unchanged = 0;
  for (size_t offset = 0; offset < host.size(); offset += kBlock) {
    const std::string_view block = host.substr(offset, kBlock);
    if (block == device.substr(offset, kBlock)) unchanged += block.size();
  }
  return unchanged;
}

std::vector<StoredPointer> FindPointers(HostAddress address,
                                        std::string_view bytes) {
  std::vector<StoredPointer> pointers;
  for (size_t offset = FirstAligned(address, sizeof(void*));
       offset + sizeof(void*) <= bytes.size(); offset += sizeof(void*)) {
    const auto value = Load<uintptr_t>(bytes, offset);
    if (MayBePointer(value)) {
      pointers.push_back({address + offset, HostAddress(value)});
    }
  }
  return pointers;
}

}  // namespace libacc
