// Rewrites what gfortran makes of array syntax into forms that can be parallel.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_ARRAY_SYNTAX_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_ARRAY_SYNTAX_H_

#include "tools/installed/compiler/plugin/loops/statements.h"

namespace libacc::plugin {

// In the tidy body of a `kernels` construct:
//
//   - a copy or clearing of a whole array becomes a loop;
//   - the descriptor of a temporary becomes scalars;
//   - the flags of maxval, minval, any and all become reductions.
void SimplifyArraySyntax(tree* code);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_ARRAY_SYNTAX_H_
