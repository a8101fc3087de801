// Calls of the runtime library (chapter 3). gfortran may hand a routine a copy
// of its argument, or refuse the argument's type. So a data routine's call
// becomes the marker of the directive that does the same:
//
//   call acc_copyin(t%u(:, k))        !$acc enter data copyin(t%u(:, k))
//
// Other calls only lose GCC's keywords, which are not the specification's.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_CALLS_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_CALLS_H_

#include "tools/installed/compiler/source/fortran_context.h"

namespace libacc::source {

void RewriteCalls(FortranContext& context);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_CALLS_H_
