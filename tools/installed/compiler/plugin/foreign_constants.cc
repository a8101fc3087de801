#include "tools/installed/compiler/plugin/foreign_constants.h"

#include "include/accx_facts.h"
#include "tools/installed/compiler/plugin/routines.h"
#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {
namespace {

constexpr int kBeforeOtherConstructors = MAX_RESERVED_INIT_PRIORITY + 1;

bool IsForeignConstant(tree node) {
  return VAR_P(node) && DECL_EXTERNAL(node) && TREE_READONLY(node) &&
         !DECL_ARTIFICIAL(node) && !IsOnDevice(node);
}

tree NewCopy(tree constant) {
  tree copy = build_decl(
      DECL_SOURCE_LOCATION(constant), VAR_DECL,
      get_identifier(
          (ACCX_CONSTANT_PREFIX + std::to_string(DECL_UID(constant))).c_str()),
      TREE_TYPE(constant));
  TREE_STATIC(copy) = TREE_USED(copy) = TREE_ADDRESSABLE(copy) = true;
  DECL_ARTIFICIAL(copy) = true;
  varpool_node::finalize_decl(copy);
  DeclareOnDevice(copy);
  return copy;
}

}  // namespace

void CopyForeignConstants(std::span<const tree> functions) {
  std::unordered_map<tree, tree> copies;
  tree fill = NULL_TREE;
  for (tree function : functions) {
    if (!IsRoutine(function)) continue;
    Rewrite(&DECL_SAVED_TREE(function), [&](tree node) -> tree {
      if (!IsForeignConstant(node)) return NULL_TREE;
      tree& copy = copies[node];
      if (copy) return copy;
      copy = NewCopy(node);
      append_to_statement_list(
          build_call_expr(builtin_decl_explicit(BUILT_IN_MEMCPY), 3,
                          AddressOf(copy), AddressOf(node),
                          DECL_SIZE_UNIT(copy)),
          &fill);
      return copy;
    });
  }
  if (fill) cgraph_build_static_cdtor('I', fill, kBeforeOtherConstructors);
}

}  // namespace libacc::plugin
