// The directives that launch no kernel.
//
//   #pragma acc data copy(a[0:n]) if(on)
//   body;
//
//   if (on) accx_region_begin(&site, {a, n * sizeof *a});
//   try { body; } finally { if (on) accx_region_end(); }

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_DATA_DIRECTIVES_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_DATA_DIRECTIVES_H_

#include "tools/installed/compiler/plugin/clauses.h"

namespace libacc::plugin {

// Each returns the code that takes the directive's place.

tree LowerExecutable(Directive& directive, std::span<const Named> clauses);
tree LowerIsPresent(Directive& directive, tree result_type);
// The site has its items, and the body is lowered.
tree LowerRegion(Directive& directive, Site& site, tree body);
tree LowerHostData(Directive& directive, tree body);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_DATA_DIRECTIVES_H_
