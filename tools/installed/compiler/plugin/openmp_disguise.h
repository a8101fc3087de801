// Turns the OpenMP constructs that stand for OpenACC ones back into those. See
// marker.h.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_OPENMP_DISGUISE_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_OPENMP_DISGUISE_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

void RemoveOpenMpDisguises(tree* body);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_OPENMP_DISGUISE_H_
