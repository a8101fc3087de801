// What the checker can tell from the contents of memory. Pure.

#ifndef RUNTIME_CHECK_BYTES_H_
#define RUNTIME_CHECK_BYTES_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/base/address.h"

namespace libacc {

struct Unwritten {
  size_t bytes = 0;
  size_t first = 0;  // An offset.
};

// The bytes of `device` that still hold the fill of new memory, and differ from
// `host`. Both stand for the host range that starts at `address`.
//
// A single word of 4 bytes is taken for a struct's padding, which a kernel need
// not write, unless it is aligned to 8 and so cannot precede a wider member.
Unwritten FindUnwritten(HostAddress address, std::string_view host,
                        std::string_view device);

// How many bytes lie in blocks that are the same on both sides. Blocks are
// large enough that leaving one out of a transfer could pay.
size_t CountUnchanged(std::string_view host, std::string_view device);

struct StoredPointer {
  HostAddress location;
  HostAddress value;

  bool operator==(const StoredPointer&) const = default;
};

// Whether a word could be an address in the heap, on a stack or in a
// position-independent program.
constexpr bool MayBePointer(uint64_t word) {
  return word >= uint64_t{1} << 40 && word < uint64_t{1} << 47;
}

// The aligned words that may be pointers.
std::vector<StoredPointer> FindPointers(HostAddress address,
                                        std::string_view bytes);

}  // namespace libacc

#endif  // RUNTIME_CHECK_BYTES_H_
