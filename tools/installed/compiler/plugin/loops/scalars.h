// Decides what becomes of each scalar that a parallel loop writes.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_SCALARS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_SCALARS_H_

#include "tools/installed/compiler/plugin/loops/region.h"

namespace libacc::plugin {

struct Role {
  enum class Kind : uint8_t {
    kPrivate,
    kLastValue,  // Private, and the last iteration's value is kept.
    kCopiedIn,   // Private, and each iteration starts from the old value.
    kCopiedOut,  // The same, and an iteration that changes it stores it.
    kReduction,
    kUntouched,  // It stays as the construct has it.
  };

  Kind kind;
  tree_code reduction = ERROR_MARK;
};

// Tightly nested loops that are to run as one.
struct Iterations {
  bool AreAllClaimed() const;

  std::vector<Loop*> loops;
  // One iteration: what stands between the loops, then the innermost body.
  Statements code;
  bool is_outermost = true;  // No parallel loop is around them.
};

// The roles, or why the iterations must stay in order.
std::variant<DeclMap<Role>, std::string> FindRoles(
    const Region& region, const Iterations& iterations);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_SCALARS_H_
