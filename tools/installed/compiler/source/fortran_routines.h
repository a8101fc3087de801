// The `routine` directive (2.15.1). GCC takes one with a name only if that is
// declared already, so such a directive moves into the procedure that it names.
// `bind` renames the calls in device code.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_ROUTINES_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_ROUTINES_H_

#include "tools/installed/compiler/source/fortran_context.h"

namespace libacc::source {

// Also fills in `context.routines`.
void RewriteRoutines(FortranContext& context);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_ROUTINES_H_
