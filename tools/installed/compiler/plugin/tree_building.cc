// The functions of trees.h that make new trees.

#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {

tree Word(tree value) {
  return fold_convert(ptrdiff_type_node, unshare_expr(value));
}

tree Word(int64_t value) { return build_int_cst(ptrdiff_type_node, value); }

tree Plus(tree a, tree b) {
  return fold_build2(PLUS_EXPR, ptrdiff_type_node, Word(a), Word(b));
}

tree Minus(tree a, tree b) {
  return fold_build2(MINUS_EXPR, ptrdiff_type_node, Word(a), Word(b));
}

tree Times(tree a, tree b) {
  return fold_build2(MULT_EXPR, ptrdiff_type_node, Word(a), Word(b));
}

tree Min(tree a, tree b) {
  return fold_build2(MIN_EXPR, ptrdiff_type_node, Word(a), Word(b));
}

tree Max(tree a, tree b) {
  return fold_build2(MAX_EXPR, ptrdiff_type_node, Word(a), Word(b));
}

tree IsNonZero(tree value) {
  return fold_build2(NE_EXPR, boolean_type_node, unshare_expr(value),
                     build_zero_cst(TREE_TYPE(value)));
}

tree Both(tree guard, tree condition) {
  return guard ? fold_build2(TRUTH_ANDIF_EXPR, boolean_type_node,
                             unshare_expr(guard), condition)
               : condition;
}

tree Guarded(tree guard, tree value) {
  if (!guard) return value;
  return fold_build3(COND_EXPR, TREE_TYPE(value), unshare_expr(guard), value,
                     build_zero_cst(TREE_TYPE(value)));
}

tree AddressOf(tree object) {
  mark_addressable(object);
  return build_fold_addr_expr(unshare_expr(object));
}

tree UnfoldedAddressOf(tree object) {
  if (TREE_CODE(object) != INDIRECT_REF) return AddressOf(object);
  return build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(object)),
                unshare_expr(object));
}

tree ObjectAt(tree address, tree type) {
  tree object =
      build1(INDIRECT_REF, type,
             fold_convert(build_pointer_type(type), unshare_expr(address)));
  TREE_THIS_VOLATILE(object) = TYPE_VOLATILE(type);
  TREE_SIDE_EFFECTS(object) |= TYPE_VOLATILE(type);
  return object;
}

tree Member(tree object, tree field) {
  tree member = build3(COMPONENT_REF, TREE_TYPE(field), unshare_expr(object),
                       field, NULL_TREE);
  // The bounds of an unallocated array are passed on, and not used.
  suppress_warning(member);
  return member;
}

tree Assign(tree object, tree value) {
  tree type = TREE_TYPE(object);
  value = unshare_expr(value);
  tree assignment = build2_loc(
      input_location, MODIFY_EXPR, void_type_node, unshare_expr(object),
      IsScalar(type) ? fold_convert(type, value) : value);
  // The program need not have set all that a kernel could read.
  suppress_warning(assignment);
  return assignment;
}

tree If(tree condition, tree then, tree otherwise) {
  if (!condition) return then;
  return build3_loc(input_location, COND_EXPR, void_type_node,
                    unshare_expr(condition), then,
                    otherwise ? otherwise : EmptyStatement());
}

tree EmptyStatement() { return build_empty_stmt(input_location); }

tree Atomically(tree object, const std::function<tree(tree)>& value) {
  Scope scope;
  tree address = scope.Keep(UnfoldedAddressOf(object));
  tree update =
      build2_loc(input_location, OMP_ATOMIC, void_type_node, address,
                 value(build1(INDIRECT_REF, TREE_TYPE(object), address)));
  OMP_ATOMIC_MEMORY_ORDER(update) = OMP_MEMORY_ORDER_RELAXED;
  scope.Add(update);
  return scope.Finish();
}

tree Finally(tree body, tree cleanup) {
  tree statement = build2_loc(input_location, TRY_FINALLY_EXPR, void_type_node,
                              body, cleanup);
  TREE_SIDE_EFFECTS(statement) = true;
  return statement;
}

tree TakeRest(tree_stmt_iterator position) {
  tree rest = alloc_stmt_list();
  for (tsi_next(&position); !tsi_end_p(position); tsi_delink(&position))
    append_to_statement_list_force(tsi_stmt(position), &rest);
  return rest;
}

void AddAttribute(tree decl, const char* name, tree value) {
  DECL_ATTRIBUTES(decl) =
      tree_cons(get_identifier(name), value, DECL_ATTRIBUTES(decl));
}

void ChangeOptions(tree function,
                   const std::function<void(gcc_options&)>& change) {
  gcc_options options = global_options;
  gcc_options set = global_options_set;
  cl_optimization_restore(&options, &set, opts_for_fn(function));
  change(options);
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) =
      build_optimization_node(&options, &set);
}

tree NewVariable(tree type, std::string_view name) {
  tree variable = build_decl(
      input_location, VAR_DECL,
      name.empty() ? NULL_TREE
                   : get_identifier_with_length(name.data(), name.size()),
      build_qualified_type(type, TYPE_QUALS(type) & TYPE_QUAL_RESTRICT));
  DECL_CONTEXT(variable) = current_function_decl;
  DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = true;
  TREE_USED(variable) = true;
  suppress_warning(variable);
  return variable;
}

tree Scope::Declare(tree type, std::string_view name) {
  return Adopt(NewVariable(type, name));
}

tree Scope::Adopt(tree variable) {
  DECL_CHAIN(variable) = variables_;
  return variables_ = variable;
}

void Scope::Add(tree statement) {
  if (statement) append_to_statement_list_force(statement, &statements_);
}

tree Scope::Keep(tree value) {
  if (CONSTANT_CLASS_P(value)) return value;
  tree variable = Declare(TREE_TYPE(value));
  Add(Assign(variable, value));
  return variable;
}

tree Scope::Finish(tree value) {
  Add(value);
  tree bind = build3_loc(
      input_location, BIND_EXPR, value ? TREE_TYPE(value) : void_type_node,
      variables_, statements_ ? statements_ : EmptyStatement(), NULL_TREE);
  TREE_SIDE_EFFECTS(bind) = true;
  variables_ = statements_ = NULL_TREE;
  return bind;
}

tree Repeat(tree count, const std::function<tree(tree index)>& body) {
  Scope scope;
  tree end = scope.Keep(Word(count));
  tree index = scope.Declare(ptrdiff_type_node);
  scope.Add(Assign(index, Word(int64_t{0})));
  Scope pass;
  pass.Add(build1(EXIT_EXPR, void_type_node,
                  build2(GE_EXPR, boolean_type_node, index, end)));
  pass.Add(body(index));
  pass.Add(Assign(index, Plus(index, Word(1))));
  scope.Add(build1(LOOP_EXPR, void_type_node, pass.Finish()));
  return scope.Finish();
}

}  // namespace libacc::plugin
