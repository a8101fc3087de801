// Compute constructs, and the loops of routines: the order of their passes.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_COMPUTE_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_COMPUTE_H_

#include "tools/installed/compiler/plugin/clauses.h"

namespace libacc::plugin {

struct Options {
  bool report = false;  // -Minfo
};

// What the directives of one function have in common.
struct Function {
  const Options& options;
  Directives directives;
  std::unordered_set<tree> kept_values;  // See stand_ins.h.
};

// Each returns the code that takes the place of the construct.
tree LowerCompute(tree construct, Directive& directive,
                  const Surroundings& surroundings, Function& function);
tree LowerOrphanedLoop(tree loop, Function& function);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_COMPUTE_H_
