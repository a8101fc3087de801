#include "runtime/gcc/descriptor.h"

#include <cstring>
#include <span>

#include "runtime/data/attach.h"

namespace libacc::gcc {
namespace {

using Descriptor = GfortranDescriptor;

// Reads the version, rank and type. The bytes may be ordinary data instead,
// which a queue or another thread is free to write meanwhile.
__attribute__((no_sanitize("thread"))) void PeekAtHeader(HostAddress address,
                                                         Descriptor& header) {
  const auto* from = static_cast<const volatile char*>(address.pointer());
  for (size_t i = offsetof(Descriptor, version);
       i < offsetof(Descriptor, attribute); ++i) {
    reinterpret_cast<char*>(&header)[i] = from[i];
  }
}

}  // namespace

size_t DescriptorSize(HostRange bytes) {
  constexpr int kLastType = 15;
  if (bytes.size < Descriptor::SizeOf(1)) return 0;
  Descriptor header;
  PeekAtHeader(bytes.begin, header);
  if (header.version != 0 || header.rank < 1 ||
      header.rank > Descriptor::kMaxRank || header.type < 1 ||
      header.type > kLastType) {
    return 0;
  }
  const size_t size = Descriptor::SizeOf(header.rank);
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
  size_t dense_stride = element_size;
  // Not `descriptor.rank`: the bytes may have changed since they were checked.
  for (const auto& dimension :
       std::span(descriptor.dimensions, RankOfSize(size))) {
    // Unsigned, so that the garbage of an undefined pointer can't overflow.
    const size_t step = dimension.stride;
    const size_t extent =
        static_cast<size_t>(dimension.upper_bound) - dimension.lower_bound + 1;
    const size_t count = static_cast<ptrdiff_t>(extent) > 0 ? extent : 0;
    const auto stride = static_cast<ptrdiff_t>(step * unit);
    array.shape.dimensions.push_back({count, stride, stride});
    array.nominal_size = count * step * element_size;
    array.is_contiguous &= step * unit == dense_stride;
    dense_stride *= count;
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

HostRange ArrayOf(HostRange descriptor) {
  if (!IsDescriptor(descriptor)) return {};
  const std::optional<DescribedArray> array = ReadDescriptor(descriptor);
  return array.has_value() && array->is_contiguous && array->first_element
             ? HostRange{array->first_element, array->nominal_size}
             : HostRange();
}

std::optional<DescribedArray> StridedArrayOf(HostRange descriptor,
                                             HostRange named) {
  if (named.empty() || descriptor.empty() ||
      LoadPointer(descriptor.begin) != named.begin) {
    return std::nullopt;
  }
  std::optional<DescribedArray> array = ReadDescriptor(descriptor);
  if (!array.has_value() || array->is_contiguous ||
      array->nominal_size != named.size) {
    return std::nullopt;
  }
  return array;
}

}  // namespace libacc::gcc
