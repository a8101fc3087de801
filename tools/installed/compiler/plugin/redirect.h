#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_REDIRECT_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_REDIRECT_H_

#include "tools/installed/compiler/plugin/section.h"

namespace libacc::plugin {

// Makes `*code` find the section's variable at `base` instead of at
// `section.Base()`. Adds what must run before that code to `scope`.
void Redirect(tree* code, const Section& section, tree base, Scope& scope);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_REDIRECT_H_
