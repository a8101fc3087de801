// Tells the runtime when a local variable dies that may have been entered, so
// that what comes to lie there next is not taken to be present.
//
//   { double a[n];                    { double a[n];
//     #pragma acc enter data ...        try { ... }
//   }                                   finally { accx_expiring(a, size); } }

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOCAL_LIFETIMES_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOCAL_LIFETIMES_H_

#include "tools/installed/compiler/plugin/section.h"

namespace libacc::plugin {

// Notes that the program enters data, which may be a local variable.
void NoteEntered(const Section& section);

// Comes after the directives of the function and of those that it contains.
void WatchLocals(tree function);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOCAL_LIFETIMES_H_
