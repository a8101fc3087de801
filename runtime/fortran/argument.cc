#include "runtime/fortran/argument.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "absl/strings/str_format.h"
#include "runtime/base/status_details.h"

namespace libacc {
namespace {

std::span<const GfortranDescriptor::Dimension> DimensionsOf(
    const GfortranDescriptor& descriptor) {
  return {descriptor.dimensions, static_cast<size_t>(descriptor.rank)};
}

ptrdiff_t ExtentOf(const GfortranDescriptor::Dimension& dimension) {
  return dimension.upper_bound - dimension.lower_bound + 1;
}

// What gfortran keeps of a polymorphic scalar.
struct ScalarRecord {
  void* data;
  const GfortranTypeTable* type;
  size_t characters;  // Only class(*) has this.
};

}  // namespace

FortranArgument FortranArgument::FromC(const CFI_cdesc_t* descriptor) {
  // The bounds of an unallocated array are garbage.
  if (descriptor == nullptr || descriptor->base_addr == nullptr) return {};
  // For a polymorphic argument, `elem_len` is the size of gfortran's record of
  // the variable. For a scalar variable, the address is the record's too.
  const bool polymorphic = descriptor->type == CFI_type_other;
  if (polymorphic && descriptor->rank == 0 &&
      descriptor->elem_len <= sizeof(ScalarRecord)) {
    ScalarRecord record = {};
    std::memcpy(&record, descriptor->base_addr, descriptor->elem_len);
    if (record.data == nullptr) return {};
    return {record.data,
            record.type->size * std::max<size_t>(record.characters, 1)};
  }
  FortranArgument argument(descriptor->base_addr,
                           polymorphic ? 1 : descriptor->elem_len);
  argument.lacks_element_size_ = polymorphic;
  for (int i = 0; i < descriptor->rank; ++i) {
    argument.AddDimension(descriptor->dim[i].extent, descriptor->dim[i].sm);
  }
  return argument;
}

FortranArgument FortranArgument::FromContiguous(
    const GfortranDescriptor& descriptor) {
  if (descriptor.data == nullptr) return {};
  FortranArgument argument(descriptor.data, descriptor.element_size);
  for (const auto& dimension : DimensionsOf(descriptor)) {
    argument.AddDimension(ExtentOf(dimension), argument.Bytes());
  }
  return argument;
}

FortranArgument FortranArgument::FromStrided(
    const GfortranDescriptor& descriptor, size_t element_size, ptrdiff_t span) {
  if (descriptor.data == nullptr) return {};
  FortranArgument argument(descriptor.data, element_size);
  for (const auto& dimension : DimensionsOf(descriptor)) {
    argument.AddDimension(ExtentOf(dimension), dimension.stride * span);
  }
  return argument;
}

void FortranArgument::AddDimension(ptrdiff_t extent, ptrdiff_t stride) {
  may_be_assumed_size_ = extent == -1 && Bytes() != 0;
  dimensions_.push_back(
      {static_cast<size_t>(std::max<ptrdiff_t>(extent, 0)), stride});
}

absl::Status FortranArgument::CheckElementSize() const {
  if (!lacks_element_size_) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "the argument is a polymorphic array or part of one, so gfortran does "
      "not pass the size of its elements. Pass `bytes` too, or name it inside "
      "a TYPE IS block");
}

size_t FortranArgument::Bytes() const {
  size_t bytes = element_size_;
  for (const accx_dimension& dimension : dimensions_) bytes *= dimension.count;
  return bytes;
}

FortranArgument::Gap FortranArgument::FirstGap() const {
  Gap gap = {0, static_cast<ptrdiff_t>(element_size_)};
  for (const auto [count, stride] : dimensions_) {
    if (count > 1 && stride != gap.dense_stride) break;
    gap = {gap.dimension + 1, static_cast<ptrdiff_t>(gap.dense_stride * count)};
  }
  return gap;
}

bool FortranArgument::IsContiguous() const {
  return FirstGap().dimension == dimensions_.size();
}

absl::Status FortranArgument::CheckContiguous() const {
  if (Bytes() == 0) return absl::OkStatus();
  if (lacks_element_size_) return CheckElementSize();
  if (IsContiguous()) return absl::OkStatus();
  const auto [dimension, dense_stride] = FirstGap();
  return WithErrorCode(
      acc_error_invalid_data_section,
      absl::InvalidArgumentError(absl::StrFormat(
          "the argument is not contiguous: the elements of its dimension %d "
          "lie %d bytes apart, not %d. Only acc_update_device(a) and "
          "acc_update_self(a) take a section with gaps; here, name the array "
          "that holds it",
          dimension + 1, dimensions_[dimension].stride, dense_stride)));
}

FortranArgument::Hull FortranArgument::Enclose() const {
  if (Bytes() == 0) return {data_, 0};
  char* begin = static_cast<char*>(data_);
  char* end = begin + element_size_;
  for (const auto [count, stride] : dimensions_) {
    (stride < 0 ? begin : end) += static_cast<ptrdiff_t>(count - 1) * stride;
  }
  return {begin, static_cast<size_t>(end - begin)};
}

accx_clause FortranArgument::ToClause(accx_action action) const {
  return {.action = action,
          .data = data_,
          .element_size = element_size_,
          .rank = static_cast<int>(dimensions_.size()),
          .dimensions = dimensions_.data()};
}

}  // namespace libacc
