// Recognises and reads gfortran's descriptors among a program's bytes.

#ifndef RUNTIME_GCC_DESCRIPTOR_H_
#define RUNTIME_GCC_DESCRIPTOR_H_

#include <cstddef>
#include <optional>

#include "runtime/base/address.h"
#include "runtime/gcc/gfortran_descriptor.h"
#include "runtime/shape/shape.h"

namespace libacc::gcc {

// Reads bytes that may be ordinary data instead of what the caller looks for:
// a queue or another thread is free to write them, or they may be freed.
template <typename T>
__attribute__((no_sanitize("address", "thread"))) T ReadUnchecked(
    HostAddress address) {
  using Unaligned __attribute__((aligned(1), may_alias)) = T;
  return *static_cast<const volatile Unaligned*>(address.pointer());
}

constexpr size_t RankOfSize(size_t bytes) {
  return (bytes - GfortranDescriptor::SizeOf(0)) /
         sizeof(GfortranDescriptor::Dimension);
}

constexpr bool IsDescriptorSize(size_t bytes) {
  const size_t rank = RankOfSize(bytes);
  return rank >= 1 && rank <= GfortranDescriptor::kMaxRank &&
         bytes == GfortranDescriptor::SizeOf(rank);
}

// The size of the descriptor that the bytes start with; 0 if they hold none.
size_t DescriptorSize(HostRange bytes);

struct DescribedArray {
  HostAddress first_element;
  Shape shape;
  // What GCC passes as the size of the whole array, gaps or not.
  size_t nominal_size = 0;
  bool is_of_component = false;  // As `cells%rho` is.
};

std::optional<DescribedArray> ReadDescriptor(HostRange bytes);

// Whether the bytes are one descriptor, and no more.
inline bool IsDescriptor(HostRange bytes) {
  return IsDescriptorSize(bytes.size) && DescriptorSize(bytes) == bytes.size;
}

// A stricter test, for a variable that nothing else marks as a descriptor: the
// bytes describe an array, or did until it was deallocated.
bool HasDescribedArray(HostRange bytes);

// Empty unless the bytes are the descriptor of an allocated, contiguous array.
HostRange ArrayOf(HostRange descriptor);

// Much cheaper than ReadDescriptor. True also for bytes that are no descriptor.
bool IsContiguous(HostRange descriptor);

// The array, if it has gaps or runs backwards and GCC's range is for all of it.
std::optional<DescribedArray> StridedArrayOf(HostRange descriptor,
                                             HostRange named);

// What GCC's range stands for, in an array that is not contiguous: no byte
// outside the array's lowest and highest. Nothing if it is for other data.
std::optional<HostRange> StridedRangeOf(HostRange descriptor, HostRange named);

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_DESCRIPTOR_H_
