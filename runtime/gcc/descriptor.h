// Recognises and reads gfortran's descriptors among a program's bytes.

#ifndef RUNTIME_GCC_DESCRIPTOR_H_
#define RUNTIME_GCC_DESCRIPTOR_H_

#include <cstddef>
#include <optional>

#include "runtime/base/address.h"
#include "runtime/gcc/gfortran_descriptor.h"
#include "runtime/shape/shape.h"

namespace libacc::gcc {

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
  bool is_contiguous = true;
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

// The array, if it has gaps or runs backwards and GCC's range is for all of it.
std::optional<DescribedArray> StridedArrayOf(HostRange descriptor,
                                             HostRange named);

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_DESCRIPTOR_H_
