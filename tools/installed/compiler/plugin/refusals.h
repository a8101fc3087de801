// Errors for code that would build, and then go wrong on the GPU.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_REFUSALS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_REFUSALS_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// `code` is a compute construct, or the body of a routine. The GPU would read a
// `long double` of the host's as a `double`, and has no table of a class in
// which to look up its virtual bases and functions. Nor can a kernel share
// variables with a contained procedure.
void RefuseWhatTheGpuLacks(tree code);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_REFUSALS_H_
