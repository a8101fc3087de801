// Turns the directives of a source into calls of the runtime.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOWER_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOWER_H_

#include "tools/installed/compiler/plugin/compute.h"

namespace libacc::plugin {

// Every function has been parsed, and none has been simplified.
void LowerSource(const Options& options);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOWER_H_
