// A named constant of another source's module has no device copy, and gfortran
// does not show its value. So routines use a copy that the program fills as it
// starts, and that the runtime uploads: see accx_facts.h. The same goes for the
// address of a type's table, by which polymorphic data tells its type.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_FOREIGN_CONSTANTS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_FOREIGN_CONSTANTS_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// This comes last, since GCC may collect its garbage in it.
void CopyForeignConstants(std::span<const tree> functions);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_FOREIGN_CONSTANTS_H_
