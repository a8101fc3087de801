// What g++ knows about a class. In C and Fortran the tests are false.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_CLASSES_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_CLASSES_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// The bytes of the type that are its own, if a derived class may put members in
// the padding after them; otherwise null.
tree BytesBeforeSharedPadding(tree type);

// Whether the node loads the place of a virtual base from its class's table.
bool FindsVirtualBase(tree node);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_CLASSES_H_
