// The reduction clause (2.5.15, 2.9.11), on whatever it may name.
//
// GCC reduces a scalar variable well, and nothing else. So:
//
//   - a member or a reference gets a variable that stands in for it;
//   - a small array or struct is private to each iteration, and its elements
//     are then added to scalar reductions;
//   - a large array is updated atomically: in place if all its uses are of the
//     form `a[i] = a[i] op x`, and otherwise from a private copy.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_REDUCTIONS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_REDUCTIONS_H_

#include "tools/installed/compiler/plugin/clauses.h"

namespace libacc::plugin {

bool IsScalarReduction(const Section& section);

// `statement` is a loop or a compute construct. Inner loops come first.
void AddReduction(tree statement, const Named& named);

// Gives each loop of a nest the clauses that the specification wants on it, as
// NVIDIA's compilers do: those of the loop around it, and those of an inner
// loop whose result it only passes on.
void CompleteReductions(tree construct);

// Leaves only variables in the clauses under `*code`. With a `host`, that is a
// compute construct.
void NameReducedObjects(tree* code, Scope* host);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_REDUCTIONS_H_
