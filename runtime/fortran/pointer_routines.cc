// acc_attach and acc_detach of Fortran array pointers and allocatables.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>

#include "absl/strings/str_cat.h"
#include "include/openacc.h"
#include "runtime/base/call_site.h"
#include "runtime/gcc/gfortran_descriptor.h"
#include "runtime/gcc/map_entries.h"
#include "runtime/trace/output.h"
#include "runtime/trace/symbols.h"

extern "C" {
void GOACC_enter_data(int flags, size_t count, void** addresses,
                      const size_t* sizes, const uint16_t* kinds, int async,
                      int wait_count, ...);
void GOACC_exit_data(int flags, size_t count, void** addresses,
                     const size_t* sizes, const uint16_t* kinds, int async,
                     int wait_count, ...);
}

namespace libacc {
namespace {

using gcc::Kind;

// Once any pointer of `w` has been aimed at a section like `grid%x`, gfortran
// passes a copy of every array in `w`. The copy's bounds start at 0.
bool MayBeTemporary(GfortranDescriptor* pointer) {
  return pointer->data != nullptr &&
         std::ranges::all_of(std::span(pointer->dimensions, pointer->rank),
                             [](const auto& dimension) {
                               return dimension.lower_bound == 0;
                             }) &&
         !acc_is_present(pointer, 1) && !acc_is_present(pointer->data, 1);
}

// A true pointer may be absent too, so this can't be an error.
void WarnIfTemporary(GfortranDescriptor* pointer) {
  static constinit std::atomic_flag warned;
  if (!MayBeTemporary(pointer) || warned.test_and_set()) return;
  Report(absl::StrCat(
      "warning: ", Describe(CallScope::Current()),
      ": neither the pointer nor its target is present, so nothing is done. "
      "gfortran may have passed a temporary copy: use the `attach` or `detach` "
      "clause, or build with acc-gfortran"));
}

// Does what gfortran compiles `enter data attach(w%p)` and its opposites to, so
// that the whole descriptor travels, bounds included.
void AsDirective(Kind kind, GfortranDescriptor* pointer, int async) {
  WarnIfTemporary(pointer);
  void* descriptor = pointer;
  constexpr int kOnDevice = -1;
  size_t bias = 0;
  auto entry = static_cast<uint16_t>(kind);
  (kind == Kind::kAttach ? GOACC_enter_data : GOACC_exit_data)(
      kOnDevice, 1, &descriptor, &bias, &entry, async, 0);
}

}  // namespace

// The module needs an interface for each rank, and so a symbol.
#define ONE_RANK(name, kind, rank)                                   \
  void accx_f_##name##_##rank##d_(GfortranDescriptor* pointer) {     \
    LIBACC_ENTRY_POINT("acc_" #name);                                \
    AsDirective(kind, pointer, acc_async_sync);                      \
  }                                                                  \
  void accx_f_##name##_async_##rank##d_(GfortranDescriptor* pointer, \
                                        int async) {                 \
    LIBACC_ENTRY_POINT("acc_" #name "_async");                       \
    AsDirective(kind, pointer, async);                               \
  }
#define ALL_ROUTINES(rank)              \
  ONE_RANK(attach, Kind::kAttach, rank) \
  ONE_RANK(detach, Kind::kDetach, rank) \
  ONE_RANK(detach_finalize, Kind::kForceDetach, rank)

extern "C" {
ALL_ROUTINES(1)
ALL_ROUTINES(2)
ALL_ROUTINES(3)
ALL_ROUTINES(4)
ALL_ROUTINES(5)
ALL_ROUTINES(6)
ALL_ROUTINES(7)
}

}  // namespace libacc
