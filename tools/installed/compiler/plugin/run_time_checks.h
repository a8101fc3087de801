// gfortran's checks, as of -fcheck=bounds, tie the statements of a construct
// together in ways that no block shows. Then they can't go to different
// launches.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_RUN_TIME_CHECKS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_RUN_TIME_CHECKS_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// Afterwards each use of a checked subscript computes it anew, as it does with
// no checks, and each temporary is declared around all its uses.
void UntieChecks(tree construct);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_RUN_TIME_CHECKS_H_
