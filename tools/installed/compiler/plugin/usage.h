// How a compute construct uses the variables that are declared outside it.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_USAGE_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_USAGE_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// Where it is in doubt, a use counts.
struct Usage {
  bool reaches_target() const { return is_followed || escapes; }

  tree variable;
  bool is_exposed = false;  // Used where no clause makes it private.
  bool is_written = false;  // The variable itself; or its address is taken.
  bool is_reduced = false;  // Over the gangs.

  // Of a pointer, or the pointer in a holder.
  bool is_followed = false;
  bool is_compared = false;
  bool escapes = false;       // Its value goes somewhere else.
  bool is_passed_on = false;  // Likewise, and not as an integer.
  bool is_target_written = false;

  bool is_used_whole = false;  // Of a holder: not only field by field.
  // The pointers and holders among its members, or its target's.
  std::vector<tree> members = {};
};

// In the order of first use. Writes within one of the `excused` objects don't
// count as writes to the variable around it.
std::vector<Usage> FindUsage(tree construct,
                             std::span<const tree> excused = {});

// Whether the code has the variable, or gfortran's local for that argument.
bool Mentions(tree code, tree variable);

// The holder variable of which `node` is a field; null if it is none. The size
// and hash of a dynamic type count as fields.
tree HolderOfField(tree node);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_USAGE_H_
