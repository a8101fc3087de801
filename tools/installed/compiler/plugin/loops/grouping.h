// Gives each thread of a band several iterations. It then finds its place only
// once, and has more loads under way.
//
// The number of slots is computed with no branch, so that the runtime can
// follow the arithmetic when it chooses the gangs.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_GROUPING_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_GROUPING_H_

#include "tools/installed/compiler/plugin/loops/interleave.h"

namespace libacc::plugin {

// One loop of a band. A slot sets its counter to a value below `extent`, which
// at first is the loop's trip count.
struct Axis {
  tree counter;
  tree extent;
};

// Both return the code of a slot, change the extents to suit, and put what does
// not depend on the slot into `ahead`.

// For a single loop: a warp takes several runs of 32 iterations. Those that are
// left over come singly, at the end.
tree GroupWarps(const Interleaver& interleaver, tree iteration, Axis& only,
                Scope& ahead);

// For a nest of so many iterations: a thread takes its column in a few rows, so
// a stencil also finds its neighbours in that direction at hand.
tree WalkColumn(const Interleaver& interleaver, tree iteration, tree iterations,
                Axis& columns, Axis& rows, Scope& ahead);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_GROUPING_H_
