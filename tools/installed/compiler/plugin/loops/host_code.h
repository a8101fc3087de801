// Builds what the host runs for a `kernels` construct.
//
// The parallel nests are launches already. The host runs the branches and loops
// around them, and arithmetic on scalars that can have no device copy. Each run
// of other statements becomes a serial launch.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_HOST_CODE_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_HOST_CODE_H_

#include "tools/installed/compiler/plugin/loops/region.h"

namespace libacc::plugin {

// An OACC_PARALLEL.
tree NewLaunch(tree body);

// For a loop with launches inside it. Launches would have to step and test an
// index that may have a device copy, so this gives the loop another if it can.
void GiveHostAnIndex(Region& region, const Loop& loop);

tree BuildHostCode(const Region& region);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_HOST_CODE_H_
