#include "tools/installed/compiler/plugin/lane_sharing.h"

#include "tools/installed/compiler/plugin/callees.h"
#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/loops/effects.h"

namespace libacc::plugin {
namespace {

bool Has(tree loop, omp_clause_code code, tree variable = NULL_TREE) {
  return FindClause(OMP_FOR_CLAUSES(loop), code, variable) != NULL_TREE;
}

bool IsParallelLoop(tree node) {
  return TREE_CODE(node) == OACC_LOOP && !Has(node, OMP_CLAUSE_SEQ) &&
         !Has(node, OMP_CLAUSE_AUTO);
}

bool IsParallelCall(tree node) {
  tree callee =
      TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
  return callee && LevelsOf(callee) != 0;
}

bool IsPartOf(tree reference, tree variable) {
  reference = StripCasts(reference);
  while (handled_component_p(reference)) reference = TREE_OPERAND(reference, 0);
  return reference == variable;
}

bool IsAddressIn(tree node, tree variable) {
  return TREE_CODE(node) == ADDR_EXPR &&
         IsPartOf(TREE_OPERAND(node, 0), variable);
}

bool IsWriteTo(tree node, tree variable) {
  return IsWrite(node) && IsPartOf(TREE_OPERAND(node, 0), variable);
}

// Whether ReduceScalar can carry it. The parts of a complex are set one by one.
bool FitsReduction(tree type) {
  return IsScalar(type) && TREE_CODE(type) != COMPLEX_TYPE &&
         int_size_in_bytes(type) <= POINTER_SIZE_UNITS;
}

// The variable of `x` or of `*p`, if the reference is such a scalar; else null.
tree VariableOfScalar(tree reference) {
  tree type = TREE_TYPE(reference);
  if (!FitsReduction(type) || TREE_THIS_VOLATILE(reference)) return NULL_TREE;
  if (TREE_CODE(reference) != INDIRECT_REF) {
    return IsVariable(reference) && !is_global_var(reference) ? reference
                                                              : NULL_TREE;
  }
  // An argument may lie on the caller's stack.
  tree pointer = StripCasts(TREE_OPERAND(reference, 0));
  return TREE_CODE(pointer) == PARM_DECL && LevelsOf(current_function_decl) != 0
             ? pointer
             : NULL_TREE;
}

// Null if the loop does more with each outer scalar than to assign to it.
tree FindScalarOnlySet(tree loop) {
  std::unordered_map<tree, int> other_uses;
  std::vector<tree> targets;
  Walk(&loop, [&](tree* node) {
    if (IsVariable(*node)) ++other_uses[*node];
    if (TREE_CODE(*node) != MODIFY_EXPR) return Next::kEnter;
    if (tree variable = VariableOfScalar(TREE_OPERAND(*node, 0))) {
      --other_uses[variable];
      targets.push_back(TREE_OPERAND(*node, 0));
    }
    return Next::kEnter;
  });
  const std::unordered_set<tree> own = DeclaredIn(loop);
  for (tree target : targets) {
    tree variable = VariableOfScalar(target);
    if (other_uses[variable] == 0 && !own.contains(variable) &&
        !Has(loop, OMP_CLAUSE_PRIVATE, variable))
      return target;
  }
  return NULL_TREE;
}

// Returns the statements that have the loop inside.
tree ReduceScalar(tree loop, tree target) {
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(target));
  tree bits_type = build_nonstandard_integer_type(
      int_size_in_bytes(type) * BITS_PER_UNIT, /*unsignedp=*/true);
  const auto as = [&](tree to, tree value) {
    return INTEGRAL_TYPE_P(type) ? fold_convert(to, value)
                                 : fold_build1(VIEW_CONVERT_EXPR, to, value);
  };
  Scope scope;
  tree bits = scope.Declare(size_type_node);
  tree is_set = scope.Declare(integer_type_node);
  Rewrite(&OMP_FOR_BODY(loop), [&](tree node) -> tree {
    if (TREE_CODE(node) != MODIFY_EXPR ||
        !SameObject(TREE_OPERAND(node, 0), target))
      return NULL_TREE;
    Scope set;
    tree value = set.Keep(fold_convert(type, TREE_OPERAND(node, 1)));
    set.Add(Assign(bits, as(bits_type, value)));
    set.Add(Assign(is_set, integer_one_node));
    return set.Finish(value);
  });
  Walk(&loop, [&](tree* node) {
    if (TREE_CODE(*node) != OACC_LOOP) return Next::kEnter;
    for (tree variable : {bits, is_set}) {
      OMP_CLAUSE_REDUCTION_CODE(AddClause(
          &OMP_FOR_CLAUSES(*node), OMP_CLAUSE_REDUCTION, variable)) = MAX_EXPR;
    }
    return Next::kEnter;
  });
  scope.Add(Assign(bits, integer_zero_node));
  scope.Add(Assign(is_set, integer_zero_node));
  scope.Add(loop);
  scope.Add(If(
      IsNonZero(is_set),
      Assign(unshare_expr(target), as(type, fold_convert(bits_type, bits)))));
  return scope.Finish();
}

// Whether it looks like a flag or a count: the code itself only resets it.
bool IsOnlyReset(tree variable, tree code) {
  const auto assigns = [&](bool constant) {
    return AnyNode(code, [&](tree node) {
      return IsWriteTo(node, variable) &&
             constant == (TREE_CODE(node) == MODIFY_EXPR &&
                          TREE_CONSTANT(TREE_OPERAND(node, 1)));
    });
  };
  return assigns(true) && !assigns(false);
}

// Whether a loop or call does nothing with the scalar but to set it, and in a
// way that ReduceScalar does not serve.
bool OnlySetsInMemory(tree lanes, tree scalar, bool is_flag) {
  int uses = 0;
  int sets = 0;
  bool needs_memory = !FitsReduction(TREE_TYPE(scalar));
  Walk(&lanes, [&](tree* node) {
    uses += *node == scalar;
    sets += TREE_CODE(*node) == MODIFY_EXPR && IsWriteTo(*node, scalar);
    if (TREE_CODE(*node) != CALL_EXPR) return Next::kEnter;
    for (int i = 0; i < call_expr_nargs(*node); ++i) {
      if (IsAddressIn(StripCasts(CALL_EXPR_ARG(*node, i)), scalar) &&
          WritesThrough(*node, i) >=
              (is_flag ? Answer::kUnknown : Answer::kYes)) {
        needs_memory = true;
        ++sets;
      }
    }
    return Next::kEnter;
  });
  return needs_memory && sets > 0 && sets == uses;
}

bool HasAnotherName(tree scalar, tree code) {
  bool is_addressed = false;
  Walk(&code, [&](tree* node) {
    is_addressed |= IsAddressIn(*node, scalar);
    return TREE_CODE(*node) == CALL_EXPR && !MayKeepAddress(*node)
               ? Next::kSkip
               : Next::kEnter;
  });
  return is_addressed;
}

bool LanesMaySet(tree scalar, tree code) {
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(scalar));
  if (!TREE_ADDRESSABLE(scalar) && FitsReduction(type)) return false;
  if (EffectsOf(code).atomic.contains(scalar)) return true;
  const bool is_flag = IsOnlyReset(scalar, code);
  const bool has_alias = HasAnotherName(scalar, code);
  const auto may_set_alias = [&](tree node) {
    return has_alias && IsWrite(node) &&
           TREE_CODE(TREE_OPERAND(node, 0)) == INDIRECT_REF &&
           IsVariable(StripCasts(TREE_OPERAND(TREE_OPERAND(node, 0), 0))) &&
           TYPE_MAIN_VARIANT(TREE_TYPE(TREE_OPERAND(node, 0))) == type;
  };
  bool is_set = false;
  Walk(&code, [&](tree* node) {
    if (!IsParallelLoop(*node)) return Next::kEnter;
    if (Has(*node, OMP_CLAUSE_PRIVATE, scalar) ||
        Has(*node, OMP_CLAUSE_REDUCTION, scalar))
      return Next::kSkip;
    if (Has(*node, OMP_CLAUSE_GANG)) return Next::kEnter;
    is_set |= OnlySetsInMemory(*node, scalar, is_flag) ||
              (!AnyNode(*node, [&](tree part) { return part == scalar; }) &&
               AnyNode(*node, may_set_alias));
    return Next::kSkip;
  });
  return is_set;
}

// A scalar that it also reads is taken for each lane's own.
bool ContainedProcedureWrites(tree variable) {
  return std::ranges::any_of(ContainedProcedures(), [&](tree procedure) {
    tree body = DECL_SAVED_TREE(procedure);
    if (IsScalar(TREE_TYPE(variable))) {
      const Effects effects = EffectsOf(body);
      return effects.atomic.contains(variable) ||
             (effects.written.contains(variable) &&
              !effects.read.contains(variable) &&
              IsOnlyReset(variable, DECL_SAVED_TREE(current_function_decl)));
    }
    return AnyNode(body, [&](tree node) {
      return IsWriteTo(node, variable) || IsAddressIn(node, variable);
    });
  });
}

}  // namespace

bool HasParallelLoop(tree code) {
  return AnyNode(code, [](tree node) {
    return IsParallelLoop(node) || IsParallelCall(node);
  });
}

bool LanesMayWrite(tree variable, tree code) {
  if (!HasParallelLoop(code)) return false;
  if (ContainedProcedureWrites(variable)) return true;
  if (IsScalar(TREE_TYPE(variable))) return LanesMaySet(variable, code);
  const auto may_write = [&](tree node) {
    return IsWriteTo(node, variable) || IsAddressIn(node, variable);
  };
  bool is_written = false;
  Walk(&code, [&](tree* node) {
    if (IsParallelLoop(*node) && Has(*node, OMP_CLAUSE_PRIVATE, variable))
      return Next::kSkip;
    if (IsParallelLoop(*node) || IsParallelCall(*node)) {
      is_written |= AnyNode(*node, may_write);
      return Next::kSkip;
    }
    // A pointer may take it to the lanes.
    is_written |= IsAddressIn(*node, variable);
    const bool is_plain_call = TREE_CODE(*node) == CALL_EXPR &&
                               !MayKeepAddress(*node) &&
                               !HasParallelLoop(*node);
    return is_plain_call ? Next::kSkip : Next::kEnter;
  });
  return is_written;
}

tree MakeVisibleToAll(tree variable) {
  // Newer releases share only what seems to be the program's own.
  DECL_ARTIFICIAL(variable) = false;
  tree constraint = build_tree_list(NULL_TREE, build_string(2, "r"));
  tree use = build5(ASM_EXPR, void_type_node, build_string(1, ""), NULL_TREE,
                    build_tree_list(constraint, AddressOf(variable)), NULL_TREE,
                    NULL_TREE);
  ASM_VOLATILE_P(use) = TREE_SIDE_EFFECTS(use) = true;
  return use;
}

void OptimizeForLanes(tree function, bool may_reduce) {
  ChangeOptions(function, [&](gcc_options& options) {
    // The nvptx back end crashes if a vector register is live where the threads
    // fork. A GPU gains nothing from those, or from a copy of a loop for
    // strides of 1.
    options.x_flag_tree_loop_vectorize = options.x_flag_tree_slp_vectorize = 0;
    options.x_flag_version_loops_for_strides = 0;
    // After `x = 0`, these make `if (c) x = 1` store in every lane.
    options.x_flag_tree_cselim = options.x_flag_if_conversion =
        options.x_flag_if_conversion2 = 0;
    // These move a shuffle of a constant to where only one lane runs.
    if (may_reduce)
      options.x_flag_move_loop_invariants = options.x_flag_gcse = 0;
  });
}

void KeepScalarsThatLanesSet(tree* code) {
  Walk(code, [](tree* node) {
    if (!IsParallelLoop(*node) || Has(*node, OMP_CLAUSE_GANG))
      return Next::kEnter;
    // The walk then comes to the loop again.
    if (tree target = FindScalarOnlySet(*node))
      *node = ReduceScalar(*node, target);
    return Next::kEnter;
  });
}

}  // namespace libacc::plugin
