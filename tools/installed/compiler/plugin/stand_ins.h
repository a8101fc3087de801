// Gives a name to each scalar or holder that a kernel reaches by reference.
//
//   subroutine scale(n, a)            n' stands for *n, a' for *a
//     do i = 1, *n                      do i = 1, n'
//       (*a->data)[i] = 0                 (*a'.data)[i] = 0
//
// Later passes then treat a dummy argument or a C++ reference like any other
// variable. On the host, a stand-in is just another spelling of its object.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_STAND_INS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_STAND_INS_H_

#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {

// The host must not read an optional argument without a test.
enum class Optionals : uint8_t { kLeave, kReplace };

void NameReferences(tree construct, Optionals optionals, Scope& host);
tree NewStandIn(tree object, Scope& host);

// With each stand-in spelled out again.
tree Original(tree expression);

// The object of a lambda, whose members are its captures.
bool IsClosure(tree type);

// The values that a function computes once and keeps, outside its compute
// constructs. The sizes of variable-length arrays are among them.
std::unordered_set<tree> FindKeptValues(tree function);
// Gives the construct a variable for each that it uses.
void NameKeptValues(tree construct, const std::unordered_set<tree>& kept,
                    Scope& host);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_STAND_INS_H_
