// The lists of clauses that GCC's loops and constructs have.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_CLAUSE_LISTS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_CLAUSE_LISTS_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

tree* ClausesOf(tree statement);

// The clause of that kind on the variable, or null.
tree FindClause(tree clauses, omp_clause_code code, tree variable = NULL_TREE);
std::vector<tree> ReductionsOf(tree statement);

// Puts a new clause at the front.
tree AddClause(tree* clauses, omp_clause_code code, tree operand = NULL_TREE);
void RemoveClauses(tree* clauses, const std::function<bool(tree)>& matches);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_CLAUSE_LISTS_H_
