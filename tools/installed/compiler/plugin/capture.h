// Makes a kernel independent of the function around it.
//
//   #pragma acc parallel
//   for (i = 0; i < n; ++i) a[i] = 0;
//
// becomes
//
//   struct { double* a; int n; } in = {a, n};
//   #pragma acc parallel copyin(in)
//   { double* a = in.a; int n = in.n; ... }
//
// So GCC has no variable left to decide about, the runtime knows which words
// are pointers, and the kernel keeps bounds and strides in registers.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_CAPTURE_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_CAPTURE_H_

#include "tools/installed/compiler/plugin/implicit_data.h"
#include "tools/installed/compiler/plugin/scratch.h"

namespace libacc::plugin {

// Adds the launch's cells to `site`, and the code that fills its arguments to
// `host`. Returns the further arguments of the launch's marker.
std::vector<tree> Capture(tree launch, ImplicitData& data, const Cells& cells,
                          Site& site, Scope& host);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_CAPTURE_H_
