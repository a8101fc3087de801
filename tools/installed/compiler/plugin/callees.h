// What a function does with the addresses that it is given.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_CALLEES_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_CALLEES_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

enum class Answer : uint8_t { kNo, kUnknown, kYes };

Answer WritesThrough(tree call, int argument);
// Whether the call may leave one of them in memory, or return it.
bool MayKeepAddress(tree call);

// Those of the current function, which see its variables.
std::vector<tree> ContainedProcedures();

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_CALLEES_H_
