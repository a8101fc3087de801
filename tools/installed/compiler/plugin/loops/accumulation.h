// Recognises a reduction that no clause names.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_ACCUMULATION_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_ACCUMULATION_H_

#include "tools/installed/compiler/plugin/loops/statements.h"

namespace libacc::plugin {

// The operator, if tidy code uses the variable only to combine other values
// into it, always in the same way:
//
//   s = s + x    s = max(s, x)    if (x > s) s = x    s = s .and. x
std::optional<tree_code> FindAccumulation(tree variable,
                                          std::span<const tree> code);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_ACCUMULATION_H_
