#include "tools/installed/compiler/plugin/redirect.h"

#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/loops/effects.h"

namespace libacc::plugin {
namespace {

// Whether the reference starts at the variable, or at one of gfortran's
// temporaries, which may point into it.
bool MayLeadInto(tree reference, tree variable) {
  while (handled_component_p(reference) || TREE_CODE(reference) == ADDR_EXPR ||
         TREE_CODE(reference) == INDIRECT_REF) {
    reference = TREE_CODE(reference) == INDIRECT_REF
                    ? OriginOf(TREE_OPERAND(reference, 0))
                    : TREE_OPERAND(reference, 0);
  }
  return IsVariable(reference) &&
         (DummyArgumentOf(reference) == variable ||
          (DECL_ARTIFICIAL(reference) && POINTER_TYPE_P(TREE_TYPE(reference))));
}

// Each access tests whether it falls within the section.
void RedirectByAddress(tree* code, const Section& section, tree base,
                       Scope& scope) {
  tree old_base = scope.Keep(Guarded(section.guard, section.Base()));
  tree lowest = scope.Keep(Plus(old_base, section.LowestOffset()));
  tree span = scope.Keep(
      fold_convert(size_type_node, Guarded(section.guard, section.Span())));
  const auto moved = [&](tree reference) {
    Scope test;
    tree address = test.Keep(Word(AddressOf(reference)));
    tree is_inside =
        build2(LT_EXPR, boolean_type_node,
               fold_convert(size_type_node, Minus(address, lowest)), span);
    return test.Finish(
        Plus(address, Guarded(is_inside, Minus(base, old_base))));
  };
  Rewrite(code, [&](tree node) -> tree {
    tree reference =
        TREE_CODE(node) == ADDR_EXPR ? TREE_OPERAND(node, 0) : node;
    if (!REFERENCE_CLASS_P(reference) ||
        !MayLeadInto(reference, section.variable))
      return NULL_TREE;
    if (node != reference)
      return fold_convert(TREE_TYPE(node), moved(reference));
    return IsDescriptorField(node) ? node
                                   : ObjectAt(moved(node), TREE_TYPE(node));
  });
}

}  // namespace

void Redirect(tree* code, const Section& section, tree base, Scope& scope) {
  if (section.is_known_by_address)
    return RedirectByAddress(code, section, base, scope);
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
