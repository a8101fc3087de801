#include "tools/installed/compiler/plugin/kept_allocations.h"

#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {
namespace {

// The descriptor whose data pointer `node` is; null if it is none.
tree DescriptorAround(tree node) {
  node = StripCasts(node);
  if (TREE_CODE(node) != COMPONENT_REF) return NULL_TREE;
  tree object = TREE_OPERAND(node, 0);
  return IsDescriptor(TREE_TYPE(object)) &&
                 NameOf(TREE_OPERAND(node, 1)) == "data"
             ? object
             : NULL_TREE;
}

tree ExtentOf(const ArrayLayout::Dimension& dimension) {
  return Plus(Minus(dimension.upper, dimension.lower), Word(1));
}

// The two trade their memory, so that gfortran's code frees the result's.
tree SwapIfAlike(tree array, tree result) {
  const ArrayLayout old = LayoutOfDescriptor(array, NULL_TREE);
  const ArrayLayout fresh = LayoutOfDescriptor(result, NULL_TREE);
  tree is_alike = IsNonZero(DataPointerOf(array));
  tree bytes = old.element_bytes;
  for (size_t i = 0; i < old.dimensions.size(); ++i) {
    tree extent = ExtentOf(old.dimensions[i]);
    is_alike = Both(is_alike, build2(EQ_EXPR, boolean_type_node, extent,
                                     ExtentOf(fresh.dimensions[i])));
    bytes = Times(bytes, Max(extent, Word(int64_t{0})));
  }
  Scope swap;
  tree memory = swap.Keep(DataPointerOf(array));
  swap.Add(build_call_expr(builtin_decl_explicit(BUILT_IN_MEMCPY), 3, memory,
                           DataPointerOf(result),
                           fold_convert(size_type_node, bytes)));
  swap.Add(Assign(DataPointerOf(array), DataPointerOf(result)));
  swap.Add(Assign(DataPointerOf(result), memory));
  return If(is_alike, swap.Finish());
}

}  // namespace

// free(a.data); a.data = result.data;
void KeepAllocations(tree* code) {
  Walk(code, [](tree* node) {
    if (IsComputeConstruct(*node)) return Next::kSkip;
    if (TREE_CODE(*node) != STATEMENT_LIST) return Next::kEnter;
    for (auto i = tsi_start(*node); !tsi_end_p(i); tsi_next(&i)) {
      auto next = i;
      tsi_next(&next);
      if (CalleeOf(tsi_stmt(i)) != "__builtin_free" || tsi_end_p(next) ||
          TREE_CODE(tsi_stmt(next)) != MODIFY_EXPR) {
        continue;
      }
      tree array = DescriptorAround(TREE_OPERAND(tsi_stmt(next), 0));
      tree result = DescriptorAround(TREE_OPERAND(tsi_stmt(next), 1));
      if (array && result && VAR_P(result) && !DECL_NAME(result) &&
          SameObject(StripCasts(CALL_EXPR_ARG(tsi_stmt(i), 0)),
                     DataPointerOf(array))) {
        tsi_link_before(&i, SwapIfAlike(array, result), TSI_SAME_STMT);
      }
    }
    return Next::kEnter;
  });
}

}  // namespace libacc::plugin
