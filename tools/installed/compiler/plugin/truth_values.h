// In C any number but 0 is true, and `&&` and `||` give 0 or 1. GCC reduces
// them bit by bit, and only on integers. So each value is made 0 or 1 before it
// is combined, also the one that the variable starts with.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_TRUTH_VALUES_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_TRUTH_VALUES_H_

#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {

bool IsLogical(tree_code operation);

// The arithmetic that does a logical operation on zeros and ones of the type.
tree_code ArithmeticFor(tree_code operation, tree type);

// `*code` is a launch or a routine whose loops have their final clauses.
// Returns those of the `shared` variables that NormalizeAtomically must set to
// 0 or 1 before the gangs combine their results. The reduction clause hides
// them, so the caller needs a second name for each.
std::vector<tree> NormalizeTruthValues(
    tree* code, const std::unordered_set<tree>& shared = {});
tree NormalizeAtomically(tree variable);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_TRUTH_VALUES_H_
