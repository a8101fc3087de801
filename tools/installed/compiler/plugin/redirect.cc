#include "tools/installed/compiler/plugin/redirect.h"

#include "tools/installed/compiler/plugin/gfortran.h"

namespace libacc::plugin {

void Redirect(tree* code, const Section& section, tree base, Scope& scope) {
  tree type = TREE_TYPE(section.object);
  if (!section.pointer) {
    ReplaceObject(code, section.object, ObjectAt(base, type));
    return;
  }
  tree copy = scope.Declare(type);
  if (IsHolder(type)) {
    // Without the old pointer, so that a kernel does not seem to use its data.
    const std::vector<tree> to = LeavesOf(copy);
    const std::vector<tree> from = LeavesOf(section.object);
    Scope bounds;
    for (size_t i = 1; i < to.size(); ++i) bounds.Add(Assign(to[i], from[i]));
    scope.Add(If(section.guard, bounds.Finish()));
  }
  scope.Add(Assign(DataPointerOf(copy), base));
  ReplaceObject(code, section.object, copy);
}

}  // namespace libacc::plugin
