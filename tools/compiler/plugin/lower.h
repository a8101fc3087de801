// Turns the directives of a source into calls of the runtime.

#ifndef TOOLS_COMPILER_PLUGIN_LOWER_H_
#define TOOLS_COMPILER_PLUGIN_LOWER_H_

#include "tools/compiler/plugin/compute.h"

namespace libacc::plugin {

// Every function has been parsed, and none has been simplified.
void LowerSource(const Options& options);

}  // namespace libacc::plugin

#endif  // TOOLS_COMPILER_PLUGIN_LOWER_H_
