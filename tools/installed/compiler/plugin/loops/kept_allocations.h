// An assignment of the same shape does not reallocate an array. gfortran does
// so all the same if its library computes the value, as in `a = cshift(a, 1)`,
// and `a` would lose its device copy.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_KEPT_ALLOCATIONS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_KEPT_ALLOCATIONS_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// Makes each such assignment copy the value into the memory that the array has.
void KeepAllocations(tree* code);

// The error for an assignment in a kernel whose shapes differ. Memory that the
// kernel allocated would be lost to the host.
tree CannotAllocate();

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_KEPT_ALLOCATIONS_H_
