// Tells the runtime when host memory comes and goes (2.13).
//
//   !$acc declare create(q)
//   allocate(q(n))                    allocate(q(n)); accx_execute(changed q)
//   deallocate(q)                     accx_freeing(q); deallocate(q); ...
//
// An array keeps its device copy until its memory is freed, by whatever name.
// So a swap of two pointers, or a move_alloc, only attaches them anew.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LIFETIMES_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LIFETIMES_H_

#include "tools/installed/compiler/plugin/clauses.h"

namespace libacc::plugin {

// Notes that a function's `declare` names the variable. `entry` runs ahead of
// the function's region.
void NoteDeclared(const Named& named, Scope& entry);

// Comes after the directives of all functions, since an internal procedure may
// allocate a variable of its host.
void WatchLifetimes(tree function);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LIFETIMES_H_
