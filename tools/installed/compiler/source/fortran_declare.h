// The `declare` directive (2.13). A module's stays with GCC, which gives the
// variables their place in device code. A procedure's becomes one marker at the
// end of its statements, which GCC wraps because of a stand-in:
//
//   !$acc declare copy(a(:n))      integer :: accx_declared_1
//   ...                            !$acc declare create(accx_declared_1)
//   end                            ...
//                                  (marker)
//                                  end

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_DECLARE_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_DECLARE_H_

#include "absl/status/status.h"
#include "tools/installed/compiler/source/fortran_context.h"

namespace libacc::source {

// `context.routines` must be known.
absl::Status RewriteDeclares(FortranContext& context);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_DECLARE_H_
