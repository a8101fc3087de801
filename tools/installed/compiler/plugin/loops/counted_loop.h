// Finds the loops whose iterations can be counted ahead.
//
// By now a front end has turned a plain loop into labels and jumps. Those stay
// as they are; they are only gathered in a block, and the body in another, so
// that a later pass can put something else in the loop's place.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_COUNTED_LOOP_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_COUNTED_LOOP_H_

#include "tools/installed/compiler/plugin/loops/statements.h"

namespace libacc::plugin {

struct Loop {
  // What the program says about the iterations.
  enum class Claim : uint8_t { kNothing, kAuto, kIndependent, kSeq };

  // The index's value after so many iterations.
  tree IndexAfter(tree iterations) const;
  std::array<tree, 4> Bounds() const { return {first, step, runs, count}; }

  tree whole = NULL_TREE;  // Both are BIND_EXPRs.
  tree body = NULL_TREE;
  location_t location = UNKNOWN_LOCATION;

  // These hold at the loop's start. The body might change what they read.
  tree index = NULL_TREE;
  tree first = NULL_TREE;
  tree step = NULL_TREE;   // A word.
  tree runs = NULL_TREE;   // Whether there is any iteration.
  tree count = NULL_TREE;  // A word; it means nothing unless the loop runs.

  Claim claim = Claim::kNothing;
  Levels asked = 0;
  bool is_collapsed = false;  // Into the loop around it, by a clause.
  DeclMap<tree_code> reductions = {};

  // For the report: its schedule, or why it stays in order.
  bool is_parallel = false;
  std::string remark = {};
};

// By Loop::whole.
using Loops = std::map<tree, Loop>;

// Finds the plain loops in tidy code. No variable may be replaced after this.
void FindPlainLoops(tree* code, Loops& loops);

// Turns each OACC_LOOP in tidy code into plain loops that remember its clauses.
// Its index and its private variables become variables of their own.
void LowerDirectiveLoops(tree* code, Loop::Claim by_default, Loops& loops);

// for (index = 0; index < count; ++index) body, as an OACC_LOOP.
tree DirectiveLoop(tree index, tree count, tree body, tree clauses);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_COUNTED_LOOP_H_
