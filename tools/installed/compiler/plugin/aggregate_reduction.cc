#include "tools/installed/compiler/plugin/aggregate_reduction.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/loops/effects.h"
#include "tools/installed/compiler/plugin/private_data.h"
#include "tools/installed/compiler/plugin/truth_values.h"
// GCC's other headers come after its main ones.
#include "omp-low.h"

namespace libacc::plugin {
namespace {

constexpr int64_t kMostScalars = 16;

// A sum of C's `bool` is true if any of them is.
tree_code OperatorFor(tree_code code, tree type) {
  return TREE_CODE(type) == BOOLEAN_TYPE && code == PLUS_EXPR ? BIT_IOR_EXPR
                                                              : code;
}

tree Identity(tree_code code, tree type) {
  return omp_reduction_init_op(input_location, code, TYPE_MAIN_VARIANT(type));
}

tree Combine(tree_code code, tree a, tree b) {
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(a));
  if (!IsLogical(code)) {
    return build2(OperatorFor(code, type), type, unshare_expr(a),
                  unshare_expr(b));
  }
  return fold_convert(
      type, build2(code == TRUTH_ANDIF_EXPR ? TRUTH_AND_EXPR : TRUTH_OR_EXPR,
                   boolean_type_node, IsNonZero(a), IsNonZero(b)));
}

// The arithmetic of `value`, with `old` for its one use of `object`. Null if it
// is not such arithmetic.
tree WithOperand(tree value, tree object, tree old) {
  if (!CONVERT_EXPR_P(value) && SameObject(value, object)) return old;
  if (!BINARY_CLASS_P(value) && !CONVERT_EXPR_P(value)) return NULL_TREE;
  for (int i = 0; i < TREE_OPERAND_LENGTH(value); ++i) {
    if (tree operand = WithOperand(TREE_OPERAND(value, i), object, old)) {
      value = copy_node(value);
      TREE_OPERAND(value, i) = operand;
      return value;
    }
  }
  return NULL_TREE;
}

// Whether both end in the same members, of whatever struct.
bool EndsAlike(tree node, tree member) {
  return TREE_CODE(member) != COMPONENT_REF ||
         (TREE_CODE(node) == COMPONENT_REF &&
          DECL_NAME(TREE_OPERAND(node, 1)) ==
              DECL_NAME(TREE_OPERAND(member, 1)) &&
          EndsAlike(TREE_OPERAND(node, 0), TREE_OPERAND(member, 0)));
}

int CountUses(tree code, const Section& section) {
  tree array = section.pointer ? section.pointer : section.object;
  if (TREE_CODE(array) == INDIRECT_REF) array = TREE_OPERAND(array, 0);
  int count = 0;
  Walk(&code, [&](tree* node) {
    const bool is_use =
        section.is_known_by_address && TREE_CODE(array) == COMPONENT_REF
            ? EndsAlike(*node, array)
            : SameObject(*node, array);
    count += is_use;
    return is_use ? Next::kSkip : Next::kEnter;
  });
  return count;
}

bool MayUpdateAt(tree node, const Section& section) {
  if (IsWrite(node)) return CountUses(TREE_OPERAND(node, 0), section) > 0;
  return TREE_CODE(node) == CALL_EXPR && TREE_SIDE_EFFECTS(node) &&
         CountUses(node, section) > 0;
}

// Whether the value is a multiple of the index, plus what the loop leaves
// alone.
bool GrowsWith(tree value, tree index, const Effects& loop) {
  value = StripCasts(value);
  const tree_code code = TREE_CODE(value);
  if (code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR &&
      code != MULT_EXPR) {
    return value == index;
  }
  const auto grows_by = [&](int one, int other) {
    return GrowsWith(TREE_OPERAND(value, one), index, loop) &&
           !AnyNode(TREE_OPERAND(value, other), [&](tree node) {
             return IsVariable(node) &&
                    (node == index || loop.written.contains(node));
           });
  };
  return grows_by(0, 1) || grows_by(1, 0);
}

bool MovesWith(tree element, tree index, const Effects& loop) {
  for (; handled_component_p(element); element = TREE_OPERAND(element, 0)) {
    if (TREE_CODE(element) == ARRAY_REF &&
        GrowsWith(TREE_OPERAND(element, 1), index, loop))
      return true;
  }
  return TREE_CODE(element) == INDIRECT_REF &&
         GrowsWith(TREE_OPERAND(element, 0), index, loop);
}

// The new value that an assignment or increment makes of `old`; null if it does
// more than that.
tree UpdatedValue(tree node, tree old, const Section& section) {
  if (!IsWrite(node) || CountUses(TREE_OPERAND(node, 0), section) != 1)
    return NULL_TREE;
  const tree_code code = TREE_CODE(node);
  tree operand = TREE_OPERAND(node, 1);
  if (code == MODIFY_EXPR || code == INIT_EXPR) {
    return CountUses(operand, section) == 1
               ? WithOperand(operand, TREE_OPERAND(node, 0), old)
               : NULL_TREE;
  }
  const bool adds = code == PREINCREMENT_EXPR || code == POSTINCREMENT_EXPR;
  return build2(adds ? PLUS_EXPR : MINUS_EXPR, TREE_TYPE(node), old,
                fold_convert(TREE_TYPE(node), operand));
}

// As Atomically makes it, for an inner loop's clause or a neighbour's.
bool IsAtomicUpdate(tree node) {
  if (TREE_CODE(node) != BIND_EXPR) return false;
  tree last = expr_last(BIND_EXPR_BODY(node));
  return last && TREE_CODE(last) == OMP_ATOMIC &&
         TREE_OPERAND(last, 0) == BIND_EXPR_VARS(node);
}

bool AllUsesLieIn(tree code, const Section& section,
                  const std::function<bool(tree)>& matches) {
  int other_uses = CountUses(code, section);
  Walk(&code, [&](tree* node) {
    if (!matches(*node)) return Next::kEnter;
    other_uses -= CountUses(*node, section);
    return Next::kSkip;
  });
  return other_uses == 0;
}

void UpdateInPlace(tree* body, const Section& section) {
  Rewrite(body, [&](tree node) -> tree {
    if (!UpdatedValue(node, node, section)) return NULL_TREE;
    tree update = Atomically(TREE_OPERAND(node, 0), [&](tree old) {
      return UpdatedValue(node, old, section);
    });
    // In C it has a value, though a partial result means nothing.
    tree type = TREE_TYPE(node);
    return VOID_TYPE_P(type)
               ? update
               : build2(COMPOUND_EXPR, type, update, build_zero_cst(type));
  });
}

class AggregateReduction {
 public:
  AggregateReduction(tree statement, tree_code code, const Section& section)
      : statement_(statement), code_(code), section_(section) {
    type_ = strip_array_types(TREE_TYPE(section.element));
    count_ =
        fold_build2(EXACT_DIV_EXPR, ptrdiff_type_node,
                    Word(section.element_bytes), Word(TYPE_SIZE_UNIT(type_)));
  }

  void Apply(tree* body, const std::function<void()>& before_copy) {
    const bool is_small =
        section_.dimensions.empty() && !section_.guard &&
        tree_fits_shwi_p(count_) &&
        tree_to_shwi(count_) *
                LeavesOf(ObjectAt(null_pointer_node, type_)).size() <=
            kMostScalars;
    if (CountUses(*body, section_) > 0 &&
        AllUsesLieIn(*body, section_, IsAtomicUpdate)) {
      return;
    }
    if (!is_small && IsOnlyUpdated(*body, section_)) {
      return UpdateInPlace(body, section_);
    }
    before_copy();

    Scope scope;
    tree copy = RedirectToScratch(body, section_, scope);
    const auto each = [&](const Action& action) {
      return If(section_.guard, is_small
                                    ? Unrolled(copy, action)
                                    : Loops(copy, action, 0, section_.offset));
    };
    scope.Add(each([&](tree own, tree) {
      return Assign(own, Identity(code_, TREE_TYPE(own)));
    }));
    scope.Add(*body);
    scope.Add(each([&](tree own, tree shared) {
      return is_small && ClauseServes(shared) ? AddToScalar(own, shared)
                                              : AddAtomically(own, shared);
    }));
    *body = scope.Finish();
  }

 private:
  // Makes the statement for one scalar of the private copy and of the original.
  using Action = std::function<tree(tree own, tree shared)>;

  tree AtElement(tree copy, const Action& action, tree offset) const {
    const auto leaves = [&](tree base) {
      return LeavesOf(ObjectAt(
          fold_build_pointer_plus(fold_convert(ptr_type_node, base), offset),
          type_));
    };
    const std::vector<tree> own = leaves(copy);
    const std::vector<tree> shared = leaves(
        section_.pointer ? section_.pointer : AddressOf(section_.object));
    Scope scope;
    for (size_t i = 0; i < own.size(); ++i)
      scope.Add(action(own[i], shared[i]));
    return scope.Finish();
  }

  tree Unrolled(tree copy, const Action& action) const {
    Scope scope;
    for (int64_t i = 0; i < tree_to_shwi(count_); ++i) {
      scope.Add(AtElement(
          copy, action,
          Plus(section_.offset, Times(Word(i), TYPE_SIZE_UNIT(type_)))));
    }
    return scope.Finish();
  }

  tree Loops(tree copy, const Action& action, size_t depth, tree offset) const {
    const bool is_last = depth == section_.dimensions.size();
    tree stride =
        is_last ? TYPE_SIZE_UNIT(type_) : section_.dimensions[depth].stride;
    return Repeat(is_last ? count_ : section_.dimensions[depth].count,
                  [&](tree index) {
                    tree at = Plus(offset, Times(index, stride));
                    return is_last ? AtElement(copy, action, at)
                                   : Loops(copy, action, depth + 1, at);
                  });
  }

  // On the host, a construct's clause reads a truth value before it is 0 or 1.
  bool ClauseServes(tree scalar) const {
    return !IsLogical(code_) || (!IsComputeConstruct(statement_) &&
                                 TREE_CODE(TREE_TYPE(scalar)) != COMPLEX_TYPE);
  }

  tree AddToScalar(tree own, tree shared) const {
    AddScalarReduction(statement_, code_, shared);
    if (!IsLogical(code_)) return Assign(shared, Combine(code_, shared, own));
    tree type = TREE_TYPE(own);
    return Assign(shared, Combine(ArithmeticFor(code_, type), shared,
                                  fold_convert(type, IsNonZero(own))));
  }

  tree AddAtomically(tree own, tree shared) const {
    // Even the identity makes a truth value 0 or 1.
    tree changes = IsLogical(code_) ? build2(NE_EXPR, boolean_type_node,
                                             Combine(code_, shared, own),
                                             unshare_expr(shared))
                                    : build2(NE_EXPR, boolean_type_node, own,
                                             Identity(code_, TREE_TYPE(own)));
    return If(changes, Atomically(shared, [&](tree old) {
                return Combine(code_, old, own);
              }));
  }

  const tree statement_;
  const tree_code code_;
  const Section& section_;
  tree type_;   // Of an element that is no array.
  tree count_;  // Of those, in each step of the fastest dimension.
};

}  // namespace

void AddScalarReduction(tree statement, tree_code code, tree object) {
  if (FindClause(*ClausesOf(statement), OMP_CLAUSE_REDUCTION, object)) return;
  OMP_CLAUSE_REDUCTION_CODE(
      AddClause(ClausesOf(statement), OMP_CLAUSE_REDUCTION, object)) =
      OperatorFor(code, TREE_TYPE(object));
}

void ReduceAggregate(tree statement, tree* body, tree_code code,
                     const Section& section,
                     const std::function<void()>& before_copy) {
  AggregateReduction(statement, code, section).Apply(body, before_copy);
}

bool IsOnlyUpdated(tree code, const Section& section) {
  return AllUsesLieIn(code, section, [&](tree node) {
    return IsAtomicUpdate(node) || UpdatedValue(node, node, section);
  });
}

bool MayUpdate(tree loop, const Section& section) {
  return AnyNode(OMP_FOR_BODY(loop),
                 [&](tree node) { return MayUpdateAt(node, section); });
}

bool UpdatesOwnElements(tree loop, const Section& section) {
  if (TREE_VEC_LENGTH(OMP_FOR_INIT(loop)) != 1) return false;
  tree index = TREE_OPERAND(TREE_VEC_ELT(OMP_FOR_INIT(loop), 0), 0);
  const Effects effects = EffectsOf(OMP_FOR_BODY(loop));
  tree first = NULL_TREE;
  return !AnyNode(OMP_FOR_BODY(loop), [&](tree node) {
    if (!MayUpdateAt(node, section)) return false;
    if (!IsWrite(node)) return true;
    tree element = TREE_OPERAND(node, 0);
    if (!first) first = element;
    return !MovesWith(element, index, effects) || !SameObject(element, first);
  });
}

}  // namespace libacc::plugin
