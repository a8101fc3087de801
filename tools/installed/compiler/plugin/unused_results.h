// A device address that the program never sees leaves libacc free to batch the
// copies of that data.
//
//   acc_copyin(p, n);      accx_copyin_without_result(p, n);

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_UNUSED_RESULTS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_UNUSED_RESULTS_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// Returns whether the statement was such a call.
bool RedirectIfResultIsUnused(gimple* statement);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_UNUSED_RESULTS_H_
