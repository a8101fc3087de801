// The layouts of gfortran's own descriptions of an array and of a type.

#ifndef RUNTIME_GCC_GFORTRAN_DESCRIPTOR_H_
#define RUNTIME_GCC_GFORTRAN_DESCRIPTOR_H_

#include <cstddef>
#include <cstdint>

namespace libacc {

// Only `rank` of its dimensions exist.
struct GfortranDescriptor {
  static constexpr int kMaxRank = 15;

  struct Dimension {
    ptrdiff_t stride;  // In units of `span`.
    ptrdiff_t lower_bound;
    ptrdiff_t upper_bound;
  };

  static constexpr size_t SizeOf(size_t rank) {
    return offsetof(GfortranDescriptor, dimensions) + rank * sizeof(Dimension);
  }

  void* data;
  ptrdiff_t offset;
  size_t element_size;
  int32_t version;
  int8_t rank;
  int8_t type;
  int16_t attribute;
  ptrdiff_t span;
  Dimension dimensions[kMaxRank];
};
static_assert(GfortranDescriptor::SizeOf(0) == 40 &&
              GfortranDescriptor::SizeOf(1) == 64);

// The start of the table that gfortran keeps on a dynamic type.
struct GfortranTypeTable {
  int32_t hash;
  size_t size;
  uintptr_t parent_table;
  uintptr_t initial_value;
  uintptr_t copy_procedure;
};

}  // namespace libacc

#endif  // RUNTIME_GCC_GFORTRAN_DESCRIPTOR_H_
