#include "tools/installed/compiler/plugin/outline.h"

#include "tools/installed/compiler/plugin/stand_ins.h"

namespace libacc::plugin {
namespace {

tree NewFunction() {
  tree name = clone_function_name_numbered(current_function_decl, "accx");
  tree function = build_decl(input_location, FUNCTION_DECL, name,
                             build_function_type(void_type_node, NULL_TREE));
  SET_DECL_ASSEMBLER_NAME(function, name);
  TREE_STATIC(function) = TREE_USED(function) = true;
  DECL_ARTIFICIAL(function) = DECL_UNINLINABLE(function) = true;
  DECL_IGNORED_P(function) = true;
  DECL_RESULT(function) =
      build_decl(input_location, RESULT_DECL, NULL_TREE, void_type_node);
  DECL_CONTEXT(DECL_RESULT(function)) = function;
  DECL_INITIAL(function) = make_node(BLOCK);
  BLOCK_SUPERCONTEXT(DECL_INITIAL(function)) = function;
  return function;
}

void MoveDeclarations(tree code, tree function) {
  for (tree decl : DeclaredIn(code)) {
    if (DECL_CONTEXT(decl) == current_function_decl)
      DECL_CONTEXT(decl) = function;
  }
  Walk(&code, [&](tree* node) {
    if (TREE_CODE(*node) == LABEL_DECL) DECL_CONTEXT(*node) = function;
    if (TREE_CODE(*node) == BIND_EXPR) BIND_EXPR_BLOCK(*node) = NULL_TREE;
    return Next::kEnter;
  });
}

}  // namespace

bool IsOpenMpRegion(tree node) {
  switch (TREE_CODE(node)) {
    case OMP_PARALLEL:
    case OMP_TASK:
    case OMP_FOR:
    case OMP_TASKLOOP:
    case OMP_SECTIONS:
    case OMP_SINGLE:
    case OMP_MASTER:
    case OMP_MASKED:
    case OMP_CRITICAL:
    case OMP_ORDERED:
    case OMP_TASKGROUP:
      return true;
    default:
      return false;
  }
}

tree Outline(tree code, const std::unordered_set<tree>& kept_values) {
  Scope caller;
  NameKeptValues(code, kept_values, caller);
  tree function = NewFunction();
  const std::unordered_set<tree> locals = DeclaredIn(code);
  std::unordered_map<tree, tree> parameters;
  std::vector<tree> arguments;
  tree* next = &DECL_ARGUMENTS(function);
  Rewrite(&code, [&](tree node) -> tree {
    if (!IsVariable(node) || locals.contains(node)) return NULL_TREE;
    // A thread may have its own copy of a global, but a kernel's is the
    // device's.
    if (is_global_var(node) &&
        (HasAttribute(node, "omp declare target") || TREE_READONLY(node))) {
      return NULL_TREE;
    }
    tree& parameter = parameters[node];
    if (!parameter) {
      parameter =
          build_decl(input_location, PARM_DECL, NULL_TREE, ptr_type_node);
      DECL_ARG_TYPE(parameter) = ptr_type_node;
      DECL_CONTEXT(parameter) = function;
      DECL_ARTIFICIAL(parameter) = true;
      *std::exchange(next, &DECL_CHAIN(parameter)) = parameter;
      arguments.push_back(fold_convert(ptr_type_node, AddressOf(node)));
    }
    return ObjectAt(parameter, TREE_TYPE(node));
  });
  MoveDeclarations(code, function);
  DECL_SAVED_TREE(function) = code;
  BIND_EXPR_BLOCK(code) = DECL_INITIAL(function);
  push_struct_function(function);
  cfun->function_end_locus = input_location;
  pop_cfun();
  cgraph_node::finalize_function(function, /*no_collect=*/true);
  caller.Add(build_call_expr_loc_array(input_location, function,
                                       arguments.size(), arguments.data()));
  return caller.Finish();
}

}  // namespace libacc::plugin
