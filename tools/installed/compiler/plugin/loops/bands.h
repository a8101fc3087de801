// Finds the loops that may run in parallel, and joins them into bands.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_BANDS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_BANDS_H_

#include "tools/installed/compiler/plugin/loops/accesses.h"
#include "tools/installed/compiler/plugin/loops/scalars.h"

namespace libacc::plugin {

// Tightly nested loops, all of whose iterations are free of each other.
struct Band {
  std::vector<Loop*> loops;  // The outermost first.
  Accesses accesses;
  DeclMap<Role> roles;
  bool is_index_live = false;  // That of the outermost.

  // If one of these fails at run time, the loops from `first_checked` on run in
  // order.
  std::vector<Condition> conditions = {};
  size_t first_checked = 0;

  size_t fastest = 0;           // The loop whose iterations lie side by side.
  bool may_interleave = false;  // A thread may take any iterations.
  Levels levels = 0;
  std::vector<Band> inner = {};
};

// What a nest may do to the gangs.
enum class Gangs : uint8_t {
  kOwn,  // It is all that they run, so it may deal out iterations as it likes.
  kShared,   // Other loops may rely on getting the same iterations.
  kNotUsed,  // Each of them runs the whole nest.
};

struct Freedom {
  Gangs gangs = Gangs::kOwn;
  bool has_set_gangs = false;  // By num_gangs.
  bool has_set_workers = false;
};

// The band that starts at the loop, with its levels and those of the bands
// within. If there is none, the loop's remark says why.
std::optional<Band> PlanNest(const Region& region, Loop& loop, Freedom freedom);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_BANDS_H_
