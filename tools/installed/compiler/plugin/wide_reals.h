// The GPU has no real type wider than double. GCC takes `long double` for
// `double` there without a word, so the host's bytes would be misread.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_WIDE_REALS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_WIDE_REALS_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// Reports an error if device code uses such data that may be the host's.
void RefuseWideReals(tree code);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_WIDE_REALS_H_
