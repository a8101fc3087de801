#include "runtime/gcc/descriptor.h"

#include <dlfcn.h>

#include <cstdint>
#include <cstring>

namespace libacc::gcc {
namespace {

struct Header {
  uintptr_t data;
  ptrdiff_t offset;
  size_t element_bytes;
  int32_t version;
  int8_t rank;
  int8_t type;
  int16_t attribute;
  size_t span;  // The unit of the strides.
};

// Unsigned, so that the garbage of an undefined pointer can't overflow.
struct Bounds {
  size_t stride;
  size_t lower;
  size_t upper;
};

static_assert(sizeof(Header) == 40 && sizeof(Bounds) == 24);

template <typename T>
T Read(HostAddress address) {
  T value;
  std::memcpy(&value, address.pointer(), sizeof value);
  return value;
}

// Reads the version, rank and type. The bytes may be ordinary data instead,
// which a queue or another thread is free to write meanwhile.
__attribute__((no_sanitize("thread"))) Header PeekAtHeader(
    HostAddress address) {
  const auto* from = static_cast<const volatile char*>(address.pointer());
  Header header = {};
  for (size_t i = offsetof(Header, version); i < offsetof(Header, attribute);
       ++i) {
    reinterpret_cast<char*>(&header)[i] = from[i];
  }
  return header;
}

}  // namespace

size_t DescriptorSize(HostRange bytes) {
  constexpr int kLastType = 15;
  if (bytes.size < sizeof(Header)) return 0;
  const Header header = PeekAtHeader(bytes.begin);
  if (header.version != 0 || header.rank < 1 || header.rank > kMaxRank ||
      header.type < 1 || header.type > kLastType) {
    return 0;
  }
  const size_t size = sizeof(Header) + header.rank * sizeof(Bounds);
  return size <= bytes.size ? size : 0;
}

std::optional<DescribedArray> ReadDescriptor(HostRange descriptor) {
  const size_t size = DescriptorSize(descriptor);
  if (size == 0) return std::nullopt;
  const auto header = Read<Header>(descriptor.begin);
  const size_t unit = header.span != 0 ? header.span : header.element_bytes;

  DescribedArray array = {HostAddress(header.data), {header.element_bytes}};
  size_t dense_stride = header.element_bytes;
  for (size_t offset = sizeof(Header); offset < size;
       offset += sizeof(Bounds)) {
    const auto bounds = Read<Bounds>(descriptor.begin + offset);
    const size_t extent = bounds.upper - bounds.lower + 1;
    const size_t count = static_cast<ptrdiff_t>(extent) > 0 ? extent : 0;
    const auto stride = static_cast<ptrdiff_t>(bounds.stride * unit);
    array.shape.dimensions.push_back({count, stride, stride});
    array.nominal_size = count * bounds.stride * header.element_bytes;
    array.is_contiguous &= bounds.stride * unit == dense_stride;
    dense_stride *= count;
  }
  return array;
}

bool IsClassContainer(HostAddress bytes) {
  Dl_info object;
  return dladdr(Read<void*>(bytes + sizeof(void*)), &object) != 0;
}

}  // namespace libacc::gcc
