// Writes the parallel code of a band: one OACC_LOOP over all its iterations.
//
//   do j = 1, m                   acc loop gang vector
//     do i = 2, n                 for (point = 0; point < m * (n - 1); ++point)
//       t = a(i, j)                 j' = 1 + point / (n - 1)
//       b(i, j) = t * t             i' = 2 + point % (n - 1)
//                                   t' = a(i', j')
//                                   b(i', j') = t' * t'
//
// Each pass of that loop is a *slot*. grouping.h may give it several
// iterations.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_SPREAD_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_SPREAD_H_

#include "tools/installed/compiler/plugin/loops/bands.h"

namespace libacc::plugin {

// Puts it in the place of the band's outermost loop, and does the same for the
// bands within. `wrap` may put something around the outermost one's code.
void Spread(const Region& region, const Band& band,
            const std::function<tree(tree)>& wrap = nullptr);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_SPREAD_H_
