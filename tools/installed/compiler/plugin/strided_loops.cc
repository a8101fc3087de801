#include "tools/installed/compiler/plugin/strided_loops.h"

#include "tools/installed/compiler/plugin/trees.h"
#include "tools/installed/compiler/plugin/usage.h"
// GCC's other headers come after its main ones.
#include "tree-ssa-loop-niter.h"

namespace libacc::plugin {
namespace {

// The loop's body starts with `i = counter * s + a`.
tree FirstIndex(tree loop, tree counter) {
  tree first = NULL_TREE;
  AnyNode(OMP_FOR_BODY(loop), [&](tree node) {
    if (!first && TREE_CODE(node) == MODIFY_EXPR && Mentions(node, counter))
      first = TREE_OPERAND(node, 1);
    return first != NULL_TREE;
  });
  return simplify_replace_tree(first, counter,
                               build_zero_cst(TREE_TYPE(counter)));
}

// Unsigned arithmetic gets the last index back from the sum that wrapped.
tree ExactCount(tree quotient, tree first) {
  tree type = TREE_TYPE(quotient);
  tree natural = unsigned_type_for(type);
  const auto apply = [&](tree_code code, tree a, tree b) {
    return fold_build2(code, natural, fold_convert(natural, unshare_expr(a)),
                       fold_convert(natural, unshare_expr(b)));
  };
  tree step = TREE_OPERAND(quotient, 1);
  tree distance = apply(MINUS_EXPR, TREE_OPERAND(quotient, 0), step);
  tree last = fold_convert(type, apply(PLUS_EXPR, first, distance));
  const auto count = [&](tree from, tree to, tree stride) {
    tree steps = apply(TRUNC_DIV_EXPR, apply(MINUS_EXPR, to, from), stride);
    return fold_build3(COND_EXPR, natural,
                       fold_build2(LE_EXPR, boolean_type_node,
                                   unshare_expr(from), unshare_expr(to)),
                       apply(PLUS_EXPR, steps, integer_one_node),
                       build_zero_cst(natural));
  };
  return fold_convert(
      type,
      fold_build3(
          COND_EXPR, natural,
          fold_build2(GT_EXPR, boolean_type_node, step, build_zero_cst(type)),
          count(first, last, step),
          count(last, first, apply(MINUS_EXPR, integer_zero_node, step))));
}

}  // namespace

void CountStridedLoops(tree* code) {
  std::unordered_map<tree, tree*> quotients;  // By the temporary that gets it.
  Walk(code, [&](tree* node) {
    if (TREE_CODE(*node) == MODIFY_EXPR &&
        TREE_CODE(TREE_OPERAND(*node, 1)) == TRUNC_DIV_EXPR) {
      quotients[TREE_OPERAND(*node, 0)] = &TREE_OPERAND(*node, 1);
    }
    if (TREE_CODE(*node) != OACC_LOOP) return Next::kEnter;
    for (int i = 0; i < TREE_VEC_LENGTH(OMP_FOR_COND(*node)); ++i) {
      tree test = TREE_VEC_ELT(OMP_FOR_COND(*node), i);
      tree counter = TREE_OPERAND(test, 0);
      tree count = TREE_OPERAND(test, 1);
      if (!NameOf(counter).starts_with("count.")) continue;
      if (TREE_OVERFLOW_P(count)) {
        error_at(EXPR_LOCATION(*node),
                 "the range of this loop overflows its index; give that a "
                 "larger kind");
      } else if (const auto found = quotients.find(count);
                 found != quotients.end()) {
        *found->second = ExactCount(*found->second, FirstIndex(*node, counter));
      }
    }
    return Next::kEnter;
  });
}

}  // namespace libacc::plugin
