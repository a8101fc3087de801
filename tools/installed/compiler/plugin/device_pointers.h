// Fortran pointers that a kernel aims.
//
//   !$acc enter data copyin(p)
//   !$acc serial
//   p => b               later kernels see b, and the host does not
//
// A kernel mostly gets the host's descriptor by value, which is fastest. These
// few descriptors are data in their own right instead: each clause on the
// pointer maps the descriptor too.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_DEVICE_POINTERS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_DEVICE_POINTERS_H_

#include "tools/installed/compiler/plugin/section.h"

namespace libacc::plugin {

// Comes before any directive of any function is lowered.
void FindPointersAimedOnDevice(tree function);

// Whether the section is the target of such a pointer.
bool IsAimedOnDevice(const Section& section);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_DEVICE_POINTERS_H_
