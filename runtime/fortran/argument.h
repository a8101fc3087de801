#ifndef RUNTIME_FORTRAN_ARGUMENT_H_
#define RUNTIME_FORTRAN_ARGUMENT_H_

#include <ISO_Fortran_binding.h>

#include <cstddef>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "include/accx.h"
#include "runtime/gcc/gfortran_descriptor.h"

namespace libacc {

// A scalar, array or section that a Fortran program passed, as it lies in
// memory. An absent or unallocated one has no data and no elements.
class FortranArgument {
 public:
  static FortranArgument FromC(const CFI_cdesc_t* descriptor);
  // For a dummy argument that is declared contiguous.
  static FortranArgument FromContiguous(const GfortranDescriptor& descriptor);
  // `element_size` is given since a polymorphic array's descriptor has only
  // that of the declared type, and `span`, the unit of the strides, since it
  // may have none.
  static FortranArgument FromStrided(const GfortranDescriptor& descriptor,
                                     size_t element_size, ptrdiff_t span);

  void* data() const { return data_; }  // The first element.
  size_t element_size() const { return element_size_; }
  const auto& dimensions() const { return dimensions_; }

  // Descriptors give a(*) the extent -1, as they do the empty a(2:0). Either
  // counts as empty.
  bool may_be_assumed_size() const { return may_be_assumed_size_; }

  // gfortran passes a polymorphic array, or part of one, without the size of
  // its elements. Until that is set, each counts as one byte.
  bool lacks_element_size() const { return lacks_element_size_; }
  absl::Status CheckElementSize() const;

  // Of the elements, gaps left out.
  size_t Bytes() const;
  bool IsContiguous() const;
  // kInvalidArgument, naming a dimension, unless the elements follow each other
  // in memory. It is also an error if their size is lacking.
  absl::Status CheckContiguous() const;

  // From the lowest byte of any element to the highest, gaps included.
  struct Hull {
    void* begin;
    size_t bytes;
  };
  Hull Enclose() const;

  // The result points into this object.
  accx_clause ToClause(accx_action action) const;

 private:
  FortranArgument() = default;
  FortranArgument(void* data, size_t element_size)
      : data_(data), element_size_(element_size) {}

  void AddDimension(ptrdiff_t extent, ptrdiff_t stride);

  // `dimension` is the rank if there is none.
  struct Gap {
    size_t dimension;
    ptrdiff_t dense_stride;  // What it would have without the gap.
  };
  Gap FirstGap() const;

  void* data_ = nullptr;
  size_t element_size_ = 0;
  absl::InlinedVector<accx_dimension, 4> dimensions_;
  bool may_be_assumed_size_ = false;
  bool lacks_element_size_ = false;
};

}  // namespace libacc

#endif  // RUNTIME_FORTRAN_ARGUMENT_H_
