#include "tools/installed/compiler/plugin/classes.h"

#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {

namespace {

bool HasVirtualBase(tree bases) {
  tree base;
  for (int i = 0; bases && BINFO_BASE_ITERATE(bases, i, base); ++i) {
    if (BINFO_VIRTUAL_P(base) || HasVirtualBase(base)) return true;
  }
  return false;
}

}  // namespace

tree BytesBeforeSharedPadding(tree type) {
  type = TYPE_MAIN_VARIANT(type);
  if (!lang_GNU_CXX() || TREE_CODE(type) != RECORD_TYPE ||
      !COMPLETE_TYPE_P(type) || !TYPE_BINFO(type) ||
      HasVirtualBase(TYPE_BINFO(type))) {
    return NULL_TREE;
  }
  tree own = lang_hooks.types.unit_size_without_reusable_padding(type);
  return tree_int_cst_lt(own, TYPE_SIZE_UNIT(type)) ? own : NULL_TREE;
}

bool FindsVirtualBase(tree node) {
  if (TREE_CODE(node) != POINTER_PLUS_EXPR) return false;
  tree table = StripCasts(TREE_OPERAND(node, 0));
  tree offset = StripCasts(TREE_OPERAND(node, 1));
  return TREE_CODE(table) == COMPONENT_REF &&
         DECL_VIRTUAL_P(TREE_OPERAND(table, 1)) &&
         TREE_CODE(offset) == INTEGER_CST && tree_int_cst_sign_bit(offset);
}

}  // namespace libacc::plugin
