// Fortran pointers that a kernel aims.
//
//   !$acc enter data copyin(p)
//   !$acc serial
//   p => b               later kernels see b, and the host does not
//
// A kernel mostly gets the host's descriptor by value, which is fastest. These
// few descriptors are data in their own right instead: each clause on the
// pointer maps the descriptor too.
//
// The descriptor of a member or a `declare` global is on the device already. A
// kernel that uses it attaches it, unless device code aims such a pointer. That
// code may be in any source, so the linker is asked: it defines a weak symbol
// with the pointer's name.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_DEVICE_POINTERS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_DEVICE_POINTERS_H_

#include "tools/installed/compiler/plugin/section.h"

namespace libacc::plugin {

// Comes before any directive of any function is lowered.
void FindPointersAimedOnDevice(tree function);

// Whether the section is the target of such a pointer.
bool IsAimedOnDevice(const Section& section);

// A condition: whether any device code in the program aims a member or a global
// that has the name of this one.
tree IsAimedAnywhere(tree pointer);
// Defines the symbols. Comes once the routines are known.
void PublishAimedPointers(std::span<const tree> functions);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_DEVICE_POINTERS_H_
