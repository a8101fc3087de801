#include "runtime/gcc/descriptor.h"

#include <cstdint>
#include <cstring>
#include <span>

namespace libacc::gcc {
namespace {

using Descriptor = GfortranDescriptor;

// Unsigned, so that the garbage of an undefined pointer can't overflow.
size_t CountOf(const Descriptor::Dimension& dimension) {
  const size_t extent =
      static_cast<size_t>(dimension.upper_bound) - dimension.lower_bound + 1;
  return static_cast<ptrdiff_t>(extent) > 0 ? extent : 0;
}

}  // namespace

size_t DescriptorSize(HostRange bytes) {
  constexpr int kLastType = 15;
  if (bytes.size < Descriptor::SizeOf(1)) return 0;
  const auto rank =
      ReadUnchecked<int8_t>(bytes.begin + offsetof(Descriptor, rank));
  const auto type =
      ReadUnchecked<int8_t>(bytes.begin + offsetof(Descriptor, type));
  if (ReadUnchecked<int32_t>(bytes.begin + offsetof(Descriptor, version)) !=
          0 ||
      rank < 1 || rank > Descriptor::kMaxRank || type < 1 || type > kLastType) {
    return 0;
  }
  const size_t size = Descriptor::SizeOf(rank);
  return size <= bytes.size ? size : 0;
}

std::optional<DescribedArray> ReadDescriptor(HostRange bytes) {
  const size_t size = DescriptorSize(bytes);
  if (size == 0) return std::nullopt;
  Descriptor descriptor;
  std::memcpy(&descriptor, bytes.begin.pointer(), size);
  const size_t element_size = descriptor.element_size;
  const size_t unit = descriptor.span != 0 ? descriptor.span : element_size;

  DescribedArray array = {HostAddress(descriptor.data), {element_size}};
  array.is_of_component = unit != element_size;
  // Not `descriptor.rank`: the bytes may have changed since they were checked.
  for (const auto& dimension :
       std::span(descriptor.dimensions, RankOfSize(size))) {
    const size_t step = dimension.stride;
    const size_t count = CountOf(dimension);
    const auto stride = static_cast<ptrdiff_t>(step * unit);
    array.shape.dimensions.push_back({count, stride, stride});
    array.nominal_size = count * step * element_size;
  }
  return array;
}

bool HasDescribedArray(HostRange bytes) {
  if (!IsDescriptor(bytes)) return false;
  Descriptor descriptor;
  std::memcpy(&descriptor, bytes.begin.pointer(), bytes.size);
  size_t first_index = descriptor.offset;  // Cancels the lower bounds.
  for (const auto& dimension :
       std::span(descriptor.dimensions, RankOfSize(bytes.size))) {
    first_index +=
        static_cast<size_t>(dimension.lower_bound) * dimension.stride;
  }
  return first_index == 0 && descriptor.element_size != 0 &&
         descriptor.dimensions[0].stride != 0;
}

bool IsContiguous(HostRange bytes) {
  if (!IsDescriptorSize(bytes.size)) return true;
  const auto& descriptor =
      *static_cast<const Descriptor*>(bytes.begin.pointer());
  const size_t element_size = descriptor.element_size;
  const size_t unit = descriptor.span != 0 ? descriptor.span : element_size;
  size_t dense_stride = element_size;
  for (size_t i = 0; i < RankOfSize(bytes.size); ++i) {
    if (descriptor.dimensions[i].stride * unit != dense_stride) {
      return !IsDescriptor(bytes);
    }
    dense_stride *= CountOf(descriptor.dimensions[i]);
  }
  return true;
}

HostRange ArrayOf(HostRange descriptor) {
  if (!IsDescriptor(descriptor) || !IsContiguous(descriptor)) return {};
  const std::optional<DescribedArray> array = ReadDescriptor(descriptor);
  return array.has_value() && array->first_element
             ? HostRange{array->first_element, array->nominal_size}
             : HostRange();
}

std::optional<DescribedArray> StridedArrayOf(HostRange descriptor,
                                             HostRange named) {
  if (named.empty() || IsContiguous(descriptor)) return std::nullopt;
  std::optional<DescribedArray> array = ReadDescriptor(descriptor);
  if (!array.has_value() || array->first_element != named.begin ||
      array->nominal_size != named.size) {
    return std::nullopt;
  }
  return array;
}

std::optional<HostRange> StridedRangeOf(HostRange descriptor, HostRange named) {
  if (named.empty()) return std::nullopt;
  const std::optional<DescribedArray> array = ReadDescriptor(descriptor);
  if (!array.has_value()) return std::nullopt;
  const absl::StatusOr<Footprint> footprint = Measure(array->shape);
  if (!footprint.ok()) return std::nullopt;
  const HostRange all = {array->first_element + footprint->to.lowest,
                         footprint->to.size};
  if (named == HostRange{array->first_element, array->nominal_size}) return all;
  // A section is rounded up likewise, and so may overshoot the whole.
  if (named.size <= PTRDIFF_MAX && all.Contains(named.begin)) {
    return named.Intersection(all);
  }
  return std::nullopt;
}

}  // namespace libacc::gcc
