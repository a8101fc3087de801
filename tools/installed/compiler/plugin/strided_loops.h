// Under a `loop` directive, gfortran counts the iterations of `do i = a, b, s`
// as (b - a + s) / s, in the kind of `i`. That overflows if the range is wide.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_STRIDED_LOOPS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_STRIDED_LOOPS_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// Makes each such count exact. One that gfortran has folded is an error.
void CountStridedLoops(tree* code);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_STRIDED_LOOPS_H_
