// Turns the memory references of a loop into polynomials, for dependence.h.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_ACCESSES_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_ACCESSES_H_

#include "tools/installed/compiler/plugin/loops/dependence.h"
#include "tools/installed/compiler/plugin/loops/region.h"

namespace libacc::plugin {

// Those of one loop and all within it.
struct Accesses {
  struct Entry {
    Access access;
    Origin origin;
    Use use;
    std::vector<const Loop*> loops;  // Around it, the outermost first.
  };

  // What must hold for the iterations of `loop` to be free of each other, or
  // why they may not be.
  std::variant<std::vector<Condition>, std::string> Test(
      const Loop& loop) const;
  // How many of the accesses in `within` move fastest with `along`.
  int CountContiguous(const Loop& along, const Loop& within) const;
  // How many of the accesses may differ from one iteration to the next.
  int CountMoving() const;
  std::optional<int64_t> ConstantCount(const Loop& loop) const;
  // Code that tells, ahead of the outermost loop, whether all hold.
  tree Check(const std::vector<Condition>& conditions, Scope& scope) const;

  Symbols symbols;
  // What each computable symbol stands for; an array stands for its address.
  std::vector<tree> values;
  std::map<const Loop*, SymbolId> counters;
  std::vector<Entry> entries;
};

Accesses FindAccesses(const Region& region, const Loop& outermost);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_ACCESSES_H_
