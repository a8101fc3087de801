// A function that a kernel calls is a routine, if this source defines it
// (2.15.1).
//
//   int twice(int x) { ... }              #pragma acc routine seq
//   #pragma acc parallel                  int twice(int x) { ... }
//   y = twice(x);

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_ROUTINES_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_ROUTINES_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

bool IsRoutine(tree function);

// Of a global: whether it is as if in `declare create`, and making it so.
bool IsOnDevice(tree variable);
void DeclareOnDevice(tree variable);
// A GCC that was built with no offloading leaves out the table of those
// variables, in which the runtime finds them.
void ListDeclaredGlobals();

// Both serve the attribute that stands for a member's directive. The second
// applies it to `function`, and to those that it calls.
void RegisterRoutineAttribute(void* event, void* data);
void FindMemberRoutines(tree function);

// `functions` are all that have a body.
void FindImplicitRoutines(std::span<const tree> functions);

// Gives them a place in device code, as a module's variables have.
void FindDeclaredCommonBlocks();

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_ROUTINES_H_
