#include "tools/installed/compiler/plugin/redirect.h"

#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/loops/effects.h"

namespace libacc::plugin {
namespace {

// Whether the reference goes through the array, or through one of gfortran's
// temporaries, which may point into it.
bool MayLeadInto(tree reference, const Section& section) {
  if (!lang_GNU_Fortran()) {
    return !contains_bitfld_component_ref_p(reference) &&
           !SameObject(reference, section.object) &&
           AnyNode(reference,
                   [&](tree node) { return SameObject(node, section.object); });
  }
  while (handled_component_p(reference) || TREE_CODE(reference) == ADDR_EXPR ||
         TREE_CODE(reference) == INDIRECT_REF) {
    reference = TREE_CODE(reference) == INDIRECT_REF
                    ? OriginOf(TREE_OPERAND(reference, 0))
                    : TREE_OPERAND(reference, 0);
  }
  return IsVariable(reference) &&
         (DummyArgumentOf(reference) == section.variable ||
          (DECL_ARTIFICIAL(reference) && POINTER_TYPE_P(TREE_TYPE(reference)) &&
           !HasAttribute(reference, kPrivate)));
}

// The variables that hold the addresses of atomic updates.
std::unordered_set<tree> AtomicAddressesIn(tree code) {
  std::unordered_set<tree> addresses;
  Walk(&code, [&](tree* node) {
    if (TREE_CODE(*node) == OMP_ATOMIC)
      addresses.insert(TREE_OPERAND(*node, 0));
    return Next::kEnter;
  });
  return addresses;
}

// `distance` counts from the section's lowest byte, and lies within its span.
tree IsInNoGap(tree distance, const Section& section) {
  tree condition = boolean_true_node;
  tree rest = distance;
  for (const Section::Dimension& dimension : section.dimensions) {
    tree stride =
        Max(fold_build1(ABS_EXPR, ptrdiff_type_node, Word(dimension.stride)),
            Word(1));
    condition = Both(condition, build2(LT_EXPR, boolean_type_node, rest,
                                       Times(stride, dimension.count)));
    rest = build2(TRUNC_MOD_EXPR, ptrdiff_type_node, unshare_expr(rest),
                  unshare_expr(stride));
  }
  return section.dimensions.empty()
             ? condition
             : Both(condition,
                    build2(LT_EXPR, boolean_type_node, unshare_expr(rest),
                           Word(section.element_bytes)));
}

// Each access tests whether it falls within the section.
void RedirectByAddress(tree* code, const Section& section, tree base,
                       Scope& scope) {
  tree offset = scope.Declare(ptrdiff_type_node);
  scope.Add(Assign(offset, Guarded(section.guard, section.LowestOffset())));
  tree old_base = section.pointer ? section.pointer : AddressOf(section.object);
  // An outer loop's clause moves this along with the accesses.
  tree first =
      ObjectAt(fold_build_pointer_plus(old_base, offset), char_type_node);
  tree lowest = scope.Declare(ptr_type_node);
  scope.Add(If(section.guard, Assign(lowest, UnfoldedAddressOf(first)),
               Assign(lowest, null_pointer_node)));
  tree span = scope.Keep(
      fold_convert(size_type_node, Guarded(section.guard, section.Span())));
  const auto moved = [&](tree pointer) {
    Scope test;
    tree address = test.Keep(fold_convert(ptr_type_node, pointer));
    tree distance = test.Keep(Minus(address, lowest));
    tree is_inside = build2(LT_EXPR, boolean_type_node,
                            fold_convert(size_type_node, distance), span);
    is_inside = Both(is_inside, IsInNoGap(distance, section));
    return test.Finish(
        build3(COND_EXPR, ptr_type_node, is_inside,
               fold_build_pointer_plus(base, Plus(offset, distance)), address));
  };
  const std::unordered_set<tree> atomic = AtomicAddressesIn(*code);
  Rewrite(code, [&](tree node) -> tree {
    if (TREE_CODE(node) == INDIRECT_REF &&
        atomic.contains(TREE_OPERAND(node, 0)))
      return node;
    tree reference =
        TREE_CODE(node) == ADDR_EXPR ? TREE_OPERAND(node, 0) : node;
    if (!REFERENCE_CLASS_P(reference) || !MayLeadInto(reference, section))
      return NULL_TREE;
    if (node != reference) return fold_convert(TREE_TYPE(node), moved(node));
    return IsDescriptorField(node)
               ? node
               : ObjectAt(moved(UnfoldedAddressOf(node)), TREE_TYPE(node));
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
