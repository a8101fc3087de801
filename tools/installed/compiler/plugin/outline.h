// Moves a launch out of an OpenMP region, where GCC allows none.
//
//   #pragma omp parallel
//   { int t = ...; launch(t); }
//
// becomes
//
//   static void f.accx(int* t) { launch(*t); }
//   #pragma omp parallel
//   { int t = ...; f.accx(&t); }

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_OUTLINE_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_OUTLINE_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

bool IsOpenMpRegion(tree node);

// Returns the call of a new function that runs `code`. See stand_ins.h for
// `kept_values`.
tree Outline(tree code, const std::unordered_set<tree>& kept_values);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_OUTLINE_H_
