// The module accx. Its sections have C's layout, but Fortran's order of slices
// and indices that start at 1.

#include <algorithm>

#include "absl/strings/str_format.h"
#include "include/accx.h"
#include "include/openacc.h"
#include "runtime/base/call_site.h"
#include "runtime/fortran/argument.h"
#include "runtime/process/error.h"

namespace libacc {
namespace {

// The C routines check slices too, but would count them from the other end.
void CheckSlice(const accx_slice& slice, int dimension) {
  if (slice.count == 0) return;
  const __int128 first = static_cast<ptrdiff_t>(slice.first);
  const __int128 last = first + static_cast<__int128>(slice.count - 1) *
                                    (slice.step == 0 ? 1 : slice.step);
  if (std::min(first, last) < 1 || std::max(first, last) > slice.extent) {
    Fail(absl::InvalidArgumentError(absl::StrFormat(
        "dimension %d of the section takes %d indices from %d in steps of %d, "
        "which leaves 1:%d",
        dimension, slice.count, static_cast<ptrdiff_t>(first), slice.step,
        slice.extent)));
  }
}

accx_section ToC(const accx_section& section) {
  accx_section result = section;
  // A rank out of range is left for the C routine to report.
  const int rank = std::clamp(section.rank, 0, ACCX_MAX_RANK);
  for (int i = 0; i < rank; ++i) {
    CheckSlice(section.slices[i], i + 1);
    accx_slice& slice = result.slices[rank - 1 - i] = section.slices[i];
    slice.first = slice.count == 0 ? 0 : slice.first - 1;
  }
  return result;
}

int QueueOf(const int* async) { return async ? *async : acc_async_sync; }

void Copy(decltype(accx_memcpy_device) copy, const accx_section& to,
          const accx_section& from, const int* async) {
  const accx_section c_to = ToC(to);
  const accx_section c_from = ToC(from);
  copy(&c_to, &c_from, QueueOf(async));
}

}  // namespace

extern "C" {

accx_section accx_f_section_of(const CFI_cdesc_t* array) {
  LIBACC_ENTRY_POINT("accx_section_of");
  const auto argument = FortranArgument::FromC(array);
  OrFail(argument.CheckContiguous());
  accx_section section{argument.data(), argument.element_size()};
  for (const accx_dimension& dimension : argument.dimensions()) {
    section.slices[section.rank++] = {dimension.count, 1, dimension.count, 1};
  }
  return section;
}

accx_section accx_f_malloc_pitched(size_t element_size, int n1, int n2,
                                   const int* n3) {
  LIBACC_ENTRY_POINT("accx_malloc_pitched");
  const int planes = n3 ? *n3 : 1;
  if (std::min({n1, n2, planes}) < 0) {
    Fail(absl::InvalidArgumentError("an extent is negative"));
  }
  accx_section section = accx_malloc_pitched(element_size, planes, n2, n1);
  std::reverse(section.slices, section.slices + 3);
  section.rank = n3 ? 3 : 2;
  for (int i = 0; i < 3; ++i) ++section.slices[i].first;
  return section;
}

void accx_f_section_update_device(const accx_section* section,
                                  const int* async) {
  LIBACC_ENTRY_POINT("accx_update_device");
  const accx_section c_section = ToC(*section);
  accx_update_device(&c_section, QueueOf(async));
}

void accx_f_section_update_self(const accx_section* section, const int* async) {
  LIBACC_ENTRY_POINT("accx_update_self");
  const accx_section c_section = ToC(*section);
  accx_update_self(&c_section, QueueOf(async));
}

void accx_f_section_memcpy_to_device(const accx_section* to,
                                     const accx_section* from,
                                     const int* async) {
  LIBACC_ENTRY_POINT("accx_memcpy_to_device");
  Copy(accx_memcpy_to_device, *to, *from, async);
}

void accx_f_section_memcpy_from_device(const accx_section* to,
                                       const accx_section* from,
                                       const int* async) {
  LIBACC_ENTRY_POINT("accx_memcpy_from_device");
  Copy(accx_memcpy_from_device, *to, *from, async);
}

void accx_f_section_memcpy_device(const accx_section* to,
                                  const accx_section* from, const int* async) {
  LIBACC_ENTRY_POINT("accx_memcpy_device");
  Copy(accx_memcpy_device, *to, *from, async);
}

bool accx_f_get_counts(const CFI_cdesc_t* data, size_t* structured,
                       size_t* dynamic) {
  LIBACC_ENTRY_POINT("accx_get_counts");
  return accx_get_counts(FortranArgument::FromC(data).data(), structured,
                         dynamic) != 0;
}

}  // extern "C"
}  // namespace libacc
