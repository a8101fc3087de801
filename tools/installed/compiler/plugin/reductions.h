// The reduction clause (2.5.15, 2.9.11), on whatever it may name.
//
// GCC reduces a scalar variable well, and nothing else. So a member or a
// reference gets a variable that stands in for it. For the rest, see
// aggregate_reduction.h and truth_values.h.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_REDUCTIONS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_REDUCTIONS_H_

#include "tools/installed/compiler/plugin/clauses.h"

namespace libacc::plugin {

// Whether GCC's own clause serves.
bool IsScalarReduction(const Named& named);

// The reduction clauses of one construct or nest.
class Reductions {
 public:
  // `statement` is a loop or a compute construct. Inner loops come first.
  // `clauses` are all those of its directive.
  void Add(tree statement, const Named& named, std::span<const Named> clauses);

 private:
  // Their lanes would otherwise race for one private copy.
  void AddToInnerLoops(tree statement, const Named& named,
                       std::span<const Named> clauses);
  // The statement's body as the program wrote it. Each clause puts its own code
  // right around that, and so leaves alone the code of the others.
  tree* OwnBodyOf(tree statement);

  // Whether the loop has the clause, or one of its own that may overlap it.
  bool Reduces(tree loop, const Named& named, std::span<const Named> clauses);

  std::unordered_map<tree, std::vector<Named>> added_;
  std::unordered_map<tree, tree> own_bodies_;
  // The loops that have only subscripted a variable, before their clause on it.
  std::set<std::pair<tree, tree>> subscripting_;
};

// Gives each loop of a nest the clauses that the specification wants on it, as
// NVIDIA's compilers do: those of the loop around it, and those of an inner
// loop whose result it only passes on.
void CompleteReductions(tree code);

// Leaves only variables in the clauses under `*code`. With a `host`, that is a
// compute construct.
void NameReducedObjects(tree* code, Scope* host);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_REDUCTIONS_H_
