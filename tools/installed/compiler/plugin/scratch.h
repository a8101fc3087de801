// Finds a home for each private array of a launch.
//
// GCC keeps a private array on a thread's stack, or for a gang in shared
// memory. That fails if its size is not constant, if it is too large for shared
// memory, or if the lanes of an inner loop write a worker's array. Such an
// array goes into scratch memory, which the runtime provides for the launch.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_SCRATCH_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_SCRATCH_H_

#include "tools/installed/compiler/plugin/site.h"

namespace libacc::plugin {

// A pointer of the host's that the runtime sets for the kernel.
struct Cell {
  accx_item_kind kind;
  std::vector<tree> values;
  std::string name;
};
using Cells = std::unordered_map<tree, Cell>;

// Returns a pointer to so many bytes that last until the scope ends.
tree RequestScratch(tree bytes, Scope& scope);

// Serves the requests of a launch whose loops have their final clauses.
void PlaceScratch(tree launch, Cells& cells, Scope& host);
// In a routine, they and the arrays that its lanes write come from the device's
// heap.
void PlaceScratchInRoutine(tree* body);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_SCRATCH_H_
