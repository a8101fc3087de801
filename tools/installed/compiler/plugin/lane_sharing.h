// What a gang or worker declares, its lanes share (2.6.1). GCC instead gives
// each lane a copy of the registers and the stack, and forgets what they write
// there.
//
// An array or struct that they may write has to move: see scratch.h. A scalar
// that they only set is brought back by reductions, or else moves too:
//
//   loop vector                   bits = is_set = 0
//     if (c) found = x            loop vector reduction(max:bits,is_set)
//                                   if (c) bits = x, is_set = 1
//                                 if (is_set) found = bits

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LANE_SHARING_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LANE_SHARING_H_

#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {

// Whether `code` holds a loop that may be shared out, or calls a routine that
// may have one.
bool HasParallelLoop(tree code);

// Whether several lanes may write a variable that is declared around `code`.
// A scalar counts only if the reductions above do not serve it.
bool LanesMayWrite(tree variable, tree code);

// A statement after which GCC no longer keeps the variable in a register across
// the end of a loop, as it would for one that only its own function can see.
tree MakeVisibleToAll(tree variable);

// Turns off what GCC gets wrong in a kernel, or in a routine that has lanes.
void OptimizeForLanes(tree function, bool may_reduce);

// For the loops of a launch or a routine, once they have their final clauses.
void KeepScalarsThatLanesSet(tree* code);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LANE_SHARING_H_
