// Reductions of arrays and structs, which GCC lacks.
//
// A small one is private to each iteration, and its elements are then added to
// scalar reductions. A large one is updated atomically: in place if all its
// uses are of the form `a[i] = a[i] op x`, and otherwise from a private copy.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_AGGREGATE_REDUCTION_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_AGGREGATE_REDUCTION_H_

#include "tools/installed/compiler/plugin/section.h"

namespace libacc::plugin {

// `statement` is a loop or a compute construct.
void AddScalarReduction(tree statement, tree_code code, tree object);
// Calls `before_copy` if `*body`, which lies in the statement, is to work on a
// private copy.
void ReduceAggregate(tree statement, tree* body, tree_code code,
                     const Section& section,
                     const std::function<void()>& before_copy);

// Whether each use has the form `a[i] = a[i] op x`, or is atomic already.
bool IsOnlyUpdated(tree code, const Section& section);
bool MayUpdate(tree loop, const Section& section);
// Whether each iteration plainly has elements of its own, as in `a[i + 1]`.
bool UpdatesOwnElements(tree loop, const Section& section);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_AGGREGATE_REDUCTION_H_
