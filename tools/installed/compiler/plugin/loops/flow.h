// Where the values of scalar variables come from, and where they go.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_FLOW_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_FLOW_H_

#include "tools/installed/compiler/plugin/loops/effects.h"

namespace libacc::plugin {

// What may become of the values that variables have when some code starts.
struct OldValues {
  Decls read;
  Decls kept;  // Until its end.
};
OldValues FollowOldValues(std::span<const tree> code, const Decls& variables);

// Those of `variables` whose values at the end of `statement` may be read by
// the code of `scope`, which contains it.
Decls LiveWithin(tree scope, tree statement, const Decls& variables);
// The same for the whole program. `construct` lies in the current function.
Decls LiveAfter(tree construct, tree statement, const Decls& variables);

// Whether other functions, or pointers, may reach the variable.
bool IsSeenElsewhere(tree variable);
// Whether the variable is a parameter that the current function never changes.
bool IsUnchangedParameter(tree variable);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_FLOW_H_
