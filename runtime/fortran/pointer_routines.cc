// acc_attach and acc_detach of Fortran array pointers and allocatables.

#include <cstdint>

#include "include/openacc.h"
#include "runtime/base/call_site.h"
#include "runtime/gcc/gfortran_descriptor.h"
#include "runtime/gcc/map_entries.h"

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

// Does what gfortran compiles `enter data attach(w%p)` and its opposites to, so
// that the whole descriptor travels, bounds included.
void AsDirective(Kind kind, void* descriptor, int async) {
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
