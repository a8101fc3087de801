// Fits the clauses of a loop construct (2.9) to the loops around and inside it,
// so that GCC takes them.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_LOOP_NEST_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_LOOP_NEST_H_

#include <string>
#include <vector>

#include "tools/installed/compiler/source/directive.h"
#include "tools/installed/compiler/source/position.h"

namespace libacc::source {

// From the coarsest to the finest.
enum class Level { kNone, kGang, kWorker, kVector };

struct LoopNest {
  // Of the loop constructs around this one.
  Level finest_outer_level = Level::kNone;
  std::vector<std::string> outer_indices;
  // Of this loop, its first inner loop, and so on. The name is empty if the
  // loop declares its index itself.
  std::vector<std::string> indices;
  // How many of those are tightly nested.
  size_t tight_depth = 0;
};

Level FinestLevel(const Directive& loop);

// `seq` may stand before any loop (2.9), while GCC takes only one that it could
// share out. Before any other, the directive is left out if this says that it
// does nothing else. If not, it gets a loop of one iteration around that.
bool IsPlainSeq(const Directive& loop);

// Returns the text of any warnings.
std::string FitToNest(Directive& loop, const LoopNest& nest,
                      const Position& position, Language language);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_LOOP_NEST_H_
