#include "tools/installed/compiler/plugin/loops/array_syntax.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/loops/counted_loop.h"

namespace libacc::plugin {
namespace {

// One thread moves fewer bytes sooner than a launch starts.
constexpr int64_t kFewBytes = 256;

// No name in a program has a full stop.
bool IsNamed(tree node, std::string_view prefix) {
  return node && VAR_P(node) && NameOf(node).starts_with(prefix);
}

// Of the array at the address; null if that is no array of scalars.
tree ElementAt(tree address) {
  tree type = TREE_TYPE(TREE_TYPE(StripCasts(address)));
  if (!type || TREE_CODE(type) != ARRAY_TYPE) return NULL_TREE;
  type = TYPE_MAIN_VARIANT(strip_array_types(type));
  return IsScalar(type) ? type : NULL_TREE;
}

// With no `from` it clears. Null if the bytes are not those of whole elements.
tree CopyLoop(tree to, tree from, tree bytes) {
  tree element = ElementAt(to);
  if (!element || (from && ElementAt(from) != element) ||
      (tree_fits_shwi_p(bytes) && tree_to_shwi(bytes) < kFewBytes)) {
    return NULL_TREE;
  }
  tree size = TYPE_SIZE_UNIT(element);
  Scope scope;
  tree index = scope.Declare(ptrdiff_type_node);
  const auto at = [&](tree array) {
    return ObjectAt(fold_build_pointer_plus(array, Times(index, size)),
                    element);
  };
  tree clauses = NULL_TREE;
  AddClause(&clauses, OMP_CLAUSE_INDEPENDENT);
  scope.Add(DirectiveLoop(
      index,
      fold_build2(TRUNC_DIV_EXPR, ptrdiff_type_node, Word(bytes), Word(size)),
      ListOf(Statements{
          Assign(at(to), from ? at(from) : build_zero_cst(element))}),
      clauses));
  return scope.Finish();
}

tree AsCopyLoop(tree statement) {
  const std::string_view callee = CalleeOf(statement);
  const auto argument = [&](int i) { return CALL_EXPR_ARG(statement, i); };
  if (callee == "__builtin_memcpy") {
    return CopyLoop(argument(0), argument(1), argument(2));
  }
  if (callee == "__builtin_memset" && integer_zerop(argument(1))) {
    return CopyLoop(argument(0), NULL_TREE, argument(2));
  }
  if (TREE_CODE(statement) != MODIFY_EXPR) return NULL_TREE;
  tree to = TREE_OPERAND(statement, 0);
  tree from = TREE_OPERAND(statement, 1);
  tree bytes = TYPE_SIZE_UNIT(TREE_TYPE(to));
  if (TREE_CODE(TREE_TYPE(to)) != ARRAY_TYPE || !bytes) return NULL_TREE;
  const auto address = [](tree array) {
    return TREE_CODE(array) == MEM_REF && integer_zerop(TREE_OPERAND(array, 1))
               ? TREE_OPERAND(array, 0)
               : AddressOf(array);
  };
  if (TREE_CODE(from) == CONSTRUCTOR && CONSTRUCTOR_NELTS(from) == 0 &&
      !TREE_CLOBBER_P(from)) {
    return CopyLoop(address(to), NULL_TREE, bytes);
  }
  return IsVariable(from) || REFERENCE_CLASS_P(from)
             ? CopyLoop(address(to), address(from), bytes)
             : NULL_TREE;
}

void ScalarizeDescriptor(tree descriptor, tree block) {
  const auto is_field = [&](tree node) {
    return handled_component_p(node) && get_base_address(node) == descriptor;
  };
  Statements list = StatementsOf(BIND_EXPR_BODY(block));
  std::erase_if(list, [&](tree node) {  // The record of its type.
    return TREE_CODE(node) == MODIFY_EXPR && is_field(TREE_OPERAND(node, 0)) &&
           TREE_CODE(TREE_OPERAND(node, 1)) == CONSTRUCTOR;
  });
  tree body = ListOf(list);
  bool is_used_whole = false;
  Walk(&body, [&](tree* node) {
    is_used_whole |= *node == descriptor || (TREE_CODE(*node) == ADDR_EXPR &&
                                             is_field(TREE_OPERAND(*node, 0)));
    return is_field(*node) && IsScalar(TREE_TYPE(*node)) ? Next::kSkip
                                                         : Next::kEnter;
  });
  if (is_used_whole) return;

  tree* variables = &BIND_EXPR_VARS(block);
  while (*variables != descriptor) variables = &DECL_CHAIN(*variables);
  *variables = DECL_CHAIN(descriptor);
  std::vector<std::pair<tree, tree>> scalars;
  Rewrite(&body, [&](tree node) -> tree {
    if (!is_field(node)) return NULL_TREE;
    for (const auto& [field, scalar] : scalars) {
      if (SameObject(field, node)) return scalar;
    }
    tree scalar =
        scalars.emplace_back(node, NewVariable(TREE_TYPE(node))).second;
    DECL_CHAIN(scalar) = std::exchange(*variables, scalar);
    return scalar;
  });
  BIND_EXPR_BODY(block) = body;
  if (BIND_EXPR_BLOCK(block))
    BLOCK_VARS(BIND_EXPR_BLOCK(block)) = BIND_EXPR_VARS(block);
}

// flag = true   becomes   flag = flag .or. true
tree AsAccumulation(tree assignment) {
  tree flag = TargetOf(assignment);
  tree value = TREE_OPERAND(assignment, 1);
  return Assign(flag,
                build2(integer_zerop(value) ? TRUTH_AND_EXPR : TRUTH_OR_EXPR,
                       TREE_TYPE(flag), flag, value));
}

// if (fast) { compare } else { nonempty = 1; if (x >= limit) { limit = x; fast
// = 1 } } The flags tell an empty array, and one of NaNs, from the others.
tree AsExtreme(tree statement) {
  if (TREE_CODE(statement) != COND_EXPR ||
      !IsNamed(StripCasts(COND_EXPR_COND(statement)), "fast.")) {
    return NULL_TREE;
  }
  tree flags = COND_EXPR_ELSE(statement);
  const Effects effects = EffectsOf(flags);
  if (!effects.written.contains(StripCasts(COND_EXPR_COND(statement))) ||
      !effects.IsPure() ||
      !std::ranges::all_of(effects.written, [](auto entry) {
        return IsNamed(entry.first, "limit.") ||
               IsNamed(entry.first, "fast.") ||
               IsNamed(entry.first, "nonempty.");
      })) {
    return NULL_TREE;
  }
  Rewrite(&flags, [](tree node) -> tree {
    if (tree target = TargetOf(node)) {
      return IsNamed(target, "limit.") ? EmptyStatement()
                                       : AsAccumulation(node);
    }
    if (!COMPARISON_CLASS_P(node)) return NULL_TREE;
    for (int side : {0, 1}) {
      if (!IsNamed(TREE_OPERAND(node, side), "limit.")) continue;
      tree element = TREE_OPERAND(node, 1 - side);
      return build2(ORDERED_EXPR, TREE_TYPE(node), element,
                    unshare_expr(element));
    }
    return NULL_TREE;
  });
  return BlockOf(Statements{flags, COND_EXPR_THEN(statement)});
}

// { test = 1; goto done; }   of `any`, and the like of `all`
void DropEarlyExit(Statements& list) {
  if (list.size() == 2 && IsNamed(TargetOf(list[0]), "test.") &&
      DestinationOf(list[1])) {
    list = {AsAccumulation(list[0])};
  }
}

void SimplifyBlock(tree block) {
  std::vector<tree> descriptors;
  for (tree decl = BIND_EXPR_VARS(block); decl; decl = DECL_CHAIN(decl)) {
    if (IsNamed(decl, "atmp.")) descriptors.push_back(decl);
  }
  for (tree descriptor : descriptors) ScalarizeDescriptor(descriptor, block);
}

// What a `loop` directive covers is left alone, as its arrays may be private.
void Simplify(tree* code) {
  Statements list = StatementsOf(*code);
  DropEarlyExit(list);
  for (tree& statement : list) {
    input_location = EXPR_LOC_OR_LOC(statement, input_location);
    if (TREE_CODE(statement) == OACC_LOOP &&
        !FindClause(OMP_FOR_CLAUSES(statement), OMP_CLAUSE_SEQ)) {
      continue;
    }
    if (tree loop = AsCopyLoop(statement)) {
      statement = loop;
    } else if (tree extreme = AsExtreme(statement)) {
      statement = extreme;
    } else {
      if (TREE_CODE(statement) == BIND_EXPR) SimplifyBlock(statement);
      for (tree* body : BodiesOf(statement)) Simplify(body);
    }
  }
  *code = ListOf(list);
}

}  // namespace

void SimplifyArraySyntax(tree* code) {
  Simplify(code);
  Tidy(code);
}

}  // namespace libacc::plugin
