// The routines of accx.h on sections that are given in elements.

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "absl/strings/str_format.h"
#include "include/accx.h"
#include "include/openacc.h"
#include "runtime/api/device_copy.h"
#include "runtime/base/call_site.h"
#include "runtime/data/update.h"
#include "runtime/process/directives.h"
#include "runtime/process/error.h"

namespace libacc {
namespace {

static_assert(ACCX_MAX_RANK == kMaxRank);

template <typename... Arguments>
[[noreturn]] void Refuse(const absl::FormatSpec<Arguments...>& format,
                         const Arguments&... arguments) {
  Fail(absl::InvalidArgumentError(absl::StrFormat(format, arguments...)));
}

ptrdiff_t StepOf(const accx_slice& slice) {
  return slice.step != 0 && slice.count > 1 ? slice.step : 1;
}

bool StaysInside(const accx_slice& slice) {
  ptrdiff_t reach = 0;
  size_t last = 0;
  return slice.first < slice.extent &&
         !__builtin_mul_overflow(slice.count - 1, StepOf(slice), &reach) &&
         !__builtin_add_overflow(slice.first, reach, &last) &&
         last < slice.extent;
}

// A section in bytes, with its own strides on both sides of the shape.
struct Located {
  HostAddress first_element;
  Shape shape;
};

Located Locate(const accx_section* section) {
  if (section == nullptr) {
    Fail(acc_error_invalid_null_pointer,
         absl::InvalidArgumentError("the section is null"));
  }
  if (section->rank < 0 || section->rank > kMaxRank) {
    Refuse("the section has rank %d; 0 to %d are possible", section->rank,
           kMaxRank);
  }
  Located located = {HostAddress(section->array), {section->element_size}};
  located.shape.dimensions.resize(section->rank);
  size_t unit = section->element_size;
  for (int i = section->rank - 1; i >= 0; --i) {
    const accx_slice& slice = section->slices[i];
    if (slice.count > 0 && !StaysInside(slice)) {
      Refuse(
          "the section leaves its array in dimension %d: %d indices from %d in "
          "steps of %d, but the extent is %d",
          i + 1, slice.count, slice.first, StepOf(slice), slice.extent);
    }
    const auto stride = static_cast<ptrdiff_t>(unit * StepOf(slice));
    located.shape.dimensions[i] = {slice.count, stride, stride};
    located.first_element = located.first_element + slice.first * unit;
    if (__builtin_mul_overflow(unit, slice.extent, &unit) ||
        unit > PTRDIFF_MAX) {
      Refuse("the array's size overflows in dimension %d", i + 1);
    }
  }
  if (section->array == nullptr) located.first_element = {};
  return located;
}

void UpdateSection(Direction direction, const accx_section* section,
                   int async) {
  ThreadState& thread = ThreadState::Get();
  const QueueId queue = thread.Queue(async);
  const auto [first_element, shape] = Locate(section);
  if (!first_element) return;
  const UpdateClause clause =
      OrFail(SectionClause(first_element, shape, direction));
  Perform(thread, {Operation::kUpdate, {.queue = queue}, {&clause, 1}});
}

// Dimensions of one index don't have to match, so that a matrix can be copied
// to a plane of a pitched array.
Shape Pair(const Shape& to, const Shape& from) {
  if (to.element_bytes != from.element_bytes) {
    Refuse(
        "the elements have %d bytes at the destination, but %d at the source",
        to.element_bytes, from.element_bytes);
  }
  const auto matters = [](const Shape::Dimension& dimension) {
    return dimension.count != 1;
  };
  Shape shape = {to.element_bytes};
  const auto* target = to.dimensions.begin();
  const auto* source = from.dimensions.begin();
  while (true) {
    target = std::find_if(target, to.dimensions.end(), matters);
    source = std::find_if(source, from.dimensions.end(), matters);
    const size_t wanted = target != to.dimensions.end() ? target->count : 1;
    const size_t given = source != from.dimensions.end() ? source->count : 1;
    if (wanted != given) {
      Refuse(
          "dimension %d of the destination has %d elements, but the source's "
          "has %d",
          std::min(target + 1, to.dimensions.end()) - to.dimensions.begin(),
          wanted, given);
    }
    if (wanted == 1) return shape;
    shape.dimensions.push_back(
        {wanted, target++->to_stride, source++->to_stride});
  }
}

void CopySection(Direction direction, const accx_section* to,
                 const accx_section* from, int async) {
  ThreadState& thread = ThreadState::Get();
  const Located target = Locate(to);
  const Located source = Locate(from);
  const Shape shape = Pair(target.shape, source.shape);
  const QueueId queue = thread.Queue(async);
  DeviceRuntime& device = thread.device();
  CopyByAddress(device, direction, target.first_element.pointer(),
                source.first_element.pointer(), shape, queue);
}

}  // namespace

extern "C" {

void accx_update_device(const accx_section* section, int async) {
  LIBACC_ENTRY_POINT("accx_update_device");
  UpdateSection(Direction::kToDevice, section, async);
}

void accx_update_self(const accx_section* section, int async) {
  LIBACC_ENTRY_POINT("accx_update_self");
  UpdateSection(Direction::kToHost, section, async);
}

void accx_memcpy_to_device(const accx_section* to, const accx_section* from,
                           int async) {
  LIBACC_ENTRY_POINT("accx_memcpy_to_device");
  CopySection(Direction::kToDevice, to, from, async);
}

void accx_memcpy_from_device(const accx_section* to, const accx_section* from,
                             int async) {
  LIBACC_ENTRY_POINT("accx_memcpy_from_device");
  CopySection(Direction::kToHost, to, from, async);
}

void accx_memcpy_device(const accx_section* to, const accx_section* from,
                        int async) {
  LIBACC_ENTRY_POINT("accx_memcpy_device");
  CopySection(Direction::kWithinDevice, to, from, async);
}

accx_section accx_malloc_pitched(size_t element_size, size_t planes,
                                 size_t rows, size_t columns) {
  LIBACC_ENTRY_POINT("accx_malloc_pitched");
  // As cuMemAllocPitch pads, but always by whole elements.
  constexpr size_t kRowAlignment = 512;
  const size_t unit = kRowAlignment / std::gcd(element_size, kRowAlignment);
  const size_t pitch = RoundUp(columns, unit);
  size_t bytes = element_size;
  for (const size_t factor : {pitch, rows, planes}) {
    if (pitch < columns || __builtin_mul_overflow(bytes, factor, &bytes)) {
      Refuse("the size of %d x %d x %d elements of %d bytes overflows", planes,
             rows, columns, element_size);
    }
  }
  return {acc_malloc(bytes),
          element_size,
          3,
          {{planes, 0, planes, 1}, {rows, 0, rows, 1}, {pitch, 0, columns, 1}}};
}

}  // extern "C"
}  // namespace libacc
