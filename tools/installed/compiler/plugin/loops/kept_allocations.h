// An assignment of the same shape does not reallocate an array. gfortran does
// so all the same if its library computes the value, as in `a = cshift(a, 1)`,
// and `a` would lose its device copy.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_KEPT_ALLOCATIONS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_KEPT_ALLOCATIONS_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// Makes each such assignment copy the value into the memory that the array has.
// It leaves compute constructs alone.
void KeepAllocations(tree* code);

// The same for a construct whose private clauses are applied. There any
// assignment that would allocate one of the host's arrays becomes an error,
// since the host would not get that memory.
void KeepDeviceAllocations(tree construct);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_KEPT_ALLOCATIONS_H_
