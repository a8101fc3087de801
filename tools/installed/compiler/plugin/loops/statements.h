// Brings the three front ends' statements into one plain form.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_STATEMENTS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_STATEMENTS_H_

#include "tools/installed/compiler/plugin/loops/effects.h"

namespace libacc::plugin {

using Statements = std::vector<tree>;

// Afterwards no list holds another, no statement has a wrapper, each label is
// used, and a scalar gets its first value from an assignment.
void Tidy(tree* code);

Statements StatementsOf(tree code);
tree ListOf(std::span<const tree> statements);
// A BIND_EXPR with no variables. Unlike a list, it keeps its identity.
tree BlockOf(std::span<const tree> statements);
// The lists directly inside a block, a branch or a loop.
std::vector<tree*> BodiesOf(tree statement);

// The plain scalar to which the statement assigns, or null.
tree TargetOf(tree statement);
// The label to which it jumps, or null.
tree DestinationOf(tree statement);

tree Goto(tree label);
tree Label(tree label);
// while (condition) body
tree While(tree condition, tree body);
// In the type of `a`.
tree Apply(tree_code code, tree a, tree b);
tree Compare(tree_code comparison, tree a, tree b);

// Replaces the variable in `*code` by a new one of the scope, and returns that.
tree Localize(tree variable, tree* code, Scope& scope);
// Whether the variable has a name from the program.
bool IsNamedByProgram(tree variable);
// As the program spells it; gfortran appends numbers to some names.
std::string Quoted(tree decl);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_STATEMENTS_H_
