#include "tools/installed/compiler/plugin/reductions.h"

#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/private_data.h"
#include "tools/installed/compiler/plugin/stand_ins.h"
#include "tools/installed/compiler/plugin/usage.h"
// GCC's other headers come after its main ones.
#include "omp-low.h"

namespace libacc::plugin {
namespace {

constexpr int64_t kMostScalars = 16;

tree_code OperatorOf(const std::string& spelling) {
  static const std::map<std::string, tree_code> kOperators = {
      {"*", MULT_EXPR},         {"max", MAX_EXPR},       {"min", MIN_EXPR},
      {"&", BIT_AND_EXPR},      {"|", BIT_IOR_EXPR},     {"^", BIT_XOR_EXPR},
      {"&&", TRUTH_ANDIF_EXPR}, {"||", TRUTH_ORIF_EXPR}, {"==", EQ_EXPR},
      {"!=", NE_EXPR}};
  const auto found = kOperators.find(spelling);
  return found != kOperators.end() ? found->second : PLUS_EXPR;
}

bool IsLogical(tree_code code) {
  return code == TRUTH_ANDIF_EXPR || code == TRUTH_ORIF_EXPR;
}

bool Applies(tree_code code, tree type) {
  if (INTEGRAL_TYPE_P(type)) return true;
  if (code == MAX_EXPR || code == MIN_EXPR) return SCALAR_FLOAT_TYPE_P(type);
  return (code == PLUS_EXPR || code == MULT_EXPR || IsLogical(code)) &&
         (SCALAR_FLOAT_TYPE_P(type) || TREE_CODE(type) == COMPLEX_TYPE);
}

// GCC would combine truth values bit by bit, but in C any number is one. A sum
// of C's `bool` is true if any of them is.
tree_code OperatorFor(tree_code code, tree type) {
  if (TREE_CODE(type) == BOOLEAN_TYPE)
    return code == PLUS_EXPR ? BIT_IOR_EXPR : code;
  if (code == TRUTH_ANDIF_EXPR) return MULT_EXPR;
  return code == TRUTH_ORIF_EXPR && !INTEGRAL_TYPE_P(type) ? MAX_EXPR : code;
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

tree* ClausesOf(tree statement) {
  return TREE_CODE(statement) == OACC_LOOP ? &OMP_FOR_CLAUSES(statement)
                                           : &OMP_CLAUSES(statement);
}

void AddScalar(tree statement, tree_code code, tree object) {
  if (FindClause(*ClausesOf(statement), OMP_CLAUSE_REDUCTION, object)) return;
  OMP_CLAUSE_REDUCTION_CODE(
      AddClause(ClausesOf(statement), OMP_CLAUSE_REDUCTION, object)) =
      OperatorFor(code, TREE_TYPE(object));
}

// `value` makes the new value of the old one.
tree Atomically(tree object, const std::function<tree(tree)>& value) {
  Scope scope;
  tree address = scope.Keep(AddressOf(object));
  tree update =
      build2_loc(input_location, OMP_ATOMIC, void_type_node, address,
                 value(build1(INDIRECT_REF, TREE_TYPE(object), address)));
  OMP_ATOMIC_MEMORY_ORDER(update) = OMP_MEMORY_ORDER_RELAXED;
  scope.Add(update);
  return scope.Finish();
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

// Returns false, and changes nothing, unless every use is a plain update.
bool UpdateInPlace(tree* body, const Section& section) {
  tree array = section.pointer ? section.pointer : section.object;
  if (TREE_CODE(array) == INDIRECT_REF) array = TREE_OPERAND(array, 0);
  const auto uses = [&](tree code) {
    int count = 0;
    Walk(&code, [&](tree* node) {
      const bool is_use = SameObject(*node, array);
      count += is_use;
      return is_use ? Next::kSkip : Next::kEnter;
    });
    return count;
  };
  int updates = 0;
  const auto is_update = [&](tree node) {
    return TREE_CODE(node) == MODIFY_EXPR && uses(TREE_OPERAND(node, 0)) == 1 &&
           uses(TREE_OPERAND(node, 1)) == 1 &&
           WithOperand(TREE_OPERAND(node, 1), TREE_OPERAND(node, 0), node);
  };
  Walk(body, [&](tree* node) {
    updates += is_update(*node);
    return Next::kEnter;
  });
  if (uses(*body) != 2 * updates) return false;
  Rewrite(body, [&](tree node) -> tree {
    if (!is_update(node)) return NULL_TREE;
    tree object = TREE_OPERAND(node, 0);
    return Atomically(object, [&](tree old) {
      return WithOperand(TREE_OPERAND(node, 1), object, old);
    });
  });
  return true;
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

  void Apply() {
    tree* const body = &OMP_BODY(statement_);
    const bool is_small =
        section_.dimensions.empty() && !section_.guard &&
        tree_fits_shwi_p(count_) &&
        tree_to_shwi(count_) *
                LeavesOf(ObjectAt(null_pointer_node, type_)).size() <=
            kMostScalars;
    if (!is_small && UpdateInPlace(body, section_)) return;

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
      return is_small ? AddToScalar(own, shared) : AddAtomically(own, shared);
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

  tree AddToScalar(tree own, tree shared) const {
    AddScalar(statement_, code_, shared);
    if (IsLogical(code_)) own = fold_convert(TREE_TYPE(own), IsNonZero(own));
    return Assign(shared,
                  Combine(OperatorFor(code_, TREE_TYPE(own)), shared, own));
  }

  tree AddAtomically(tree own, tree shared) const {
    return If(
        build2(NE_EXPR, boolean_type_node, own,
               Identity(code_, TREE_TYPE(own))),
        Atomically(shared, [&](tree old) { return Combine(code_, old, own); }));
  }

  const tree statement_;
  const tree_code code_;
  const Section& section_;
  tree type_;   // Of an element that is no array.
  tree count_;  // Of those, in each step of the fastest dimension.
};

std::vector<tree> LoopsIn(tree code) {
  std::vector<tree> loops;
  Walk(&code, [&](tree* node) {
    if (TREE_CODE(*node) != OACC_LOOP) return Next::kEnter;
    loops.push_back(*node);
    return Next::kSkip;
  });
  return loops;
}

std::vector<tree> ReductionsOf(tree statement) {
  std::vector<tree> found;
  for (tree clause = *ClausesOf(statement); clause;
       clause = OMP_CLAUSE_CHAIN(clause)) {
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION)
      found.push_back(clause);
  }
  return found;
}

bool Writes(tree code, tree object) {
  return AnyNode(code, [&](tree node) {
    const tree_code kind = TREE_CODE(node);
    return (kind == MODIFY_EXPR || kind == PREINCREMENT_EXPR ||
            kind == POSTINCREMENT_EXPR || kind == PREDECREMENT_EXPR ||
            kind == POSTDECREMENT_EXPR) &&
           SameObject(TREE_OPERAND(node, 0), object);
  });
}

bool IsPrivateIn(tree loop, tree object) {
  return FindClause(OMP_FOR_CLAUSES(loop), OMP_CLAUSE_PRIVATE, object);
}

// Whether the loop's body uses the object only in loops that reduce it.
bool OnlyPassesOn(tree loop, tree object) {
  bool is_used = IsPrivateIn(loop, object);
  const std::unordered_set<tree> locals = DeclaredIn(OMP_FOR_BODY(loop));
  Walk(&OMP_FOR_BODY(loop), [&](tree* node) {
    is_used |= SameObject(*node, object);
    return TREE_CODE(*node) == OACC_LOOP &&
                   FindClause(OMP_FOR_CLAUSES(*node), OMP_CLAUSE_REDUCTION,
                              object)
               ? Next::kSkip
               : Next::kEnter;
  });
  return !is_used && IsVariable(object) && !locals.contains(object);
}

void PassOutward(tree statement) {
  for (tree inner : LoopsIn(OMP_BODY(statement))) {
    PassOutward(inner);
    if (TREE_CODE(statement) != OACC_LOOP) continue;
    for (tree clause : ReductionsOf(inner)) {
      if (OnlyPassesOn(statement, OMP_CLAUSE_DECL(clause))) {
        AddScalar(statement, OMP_CLAUSE_REDUCTION_CODE(clause),
                  OMP_CLAUSE_DECL(clause));
      }
    }
  }
}

void PassInward(tree statement) {
  for (tree inner : LoopsIn(OMP_BODY(statement))) {
    for (tree clause : ReductionsOf(statement)) {
      tree object = OMP_CLAUSE_DECL(clause);
      if (Writes(OMP_FOR_BODY(inner), object) && !IsPrivateIn(inner, object)) {
        AddScalar(inner, OMP_CLAUSE_REDUCTION_CODE(clause), object);
      }
    }
    PassInward(inner);
  }
}

// t = object; loop reduction(t); object = t
tree ReduceThroughVariable(tree loop, tree object) {
  Scope scope;
  tree variable = scope.Keep(object);
  Rewrite(&loop, [&](tree node) {
    return TREE_CODE(node) == TREE_CODE(object) && SameObject(node, object)
               ? variable
               : NULL_TREE;
  });
  scope.Add(loop);
  scope.Add(Assign(object, variable));
  return scope.Finish();
}

tree FirstReducedObject(tree statement) {
  for (tree clause : ReductionsOf(statement)) {
    if (!IsVariable(OMP_CLAUSE_DECL(clause))) return OMP_CLAUSE_DECL(clause);
  }
  return NULL_TREE;
}

bool IsInvariantIn(tree construct, tree object) {
  const std::unordered_set<tree> locals = DeclaredIn(construct);
  return !AnyNode(object, [&](tree node) {
    return IsVariable(node) &&
           (locals.contains(node) || HasAttribute(node, kPrivate) ||
            (IsScalar(TREE_TYPE(node)) && Writes(construct, node)));
  });
}

}  // namespace

bool IsScalarReduction(const Section& section) {
  return !section.is_array && IsScalar(TREE_TYPE(section.element));
}

void AddReduction(tree statement, const Named& named) {
  const Section& section = named.section;
  const tree_code code = OperatorOf(named.modifier);
  tree type = strip_array_types(TREE_TYPE(section.element));
  for (tree leaf : LeavesOf(ObjectAt(null_pointer_node, type))) {
    if (Applies(code, TREE_TYPE(leaf)) && !section.is_unsized) continue;
    error_at(input_location, "%qs cannot be reduced with %qs: %s",
             named.text.c_str(), named.modifier.c_str(),
             section.is_unsized ? "its size is not known; name a section"
                                : "the operator does not take its type");
    return;
  }
  // A maximum starts at minus infinity, which the loop's `||` must not see.
  if (IsScalarReduction(section) &&
      (code != TRUTH_ORIF_EXPR || INTEGRAL_TYPE_P(type))) {
    AddScalar(statement, code, section.element);
  } else {
    AggregateReduction(statement, code, section).Apply();
  }
}

void CompleteReductions(tree construct) {
  PassOutward(construct);
  PassInward(construct);
}

void NameReducedObjects(tree* code, Scope* host) {
  Walk(code, [&](tree* node) {
    if (TREE_CODE(*node) != OACC_LOOP && !IsComputeConstruct(*node)) {
      return Next::kEnter;
    }
    while (tree object = FirstReducedObject(*node)) {
      if (host && (*node == *code || IsInvariantIn(*code, object))) {
        tree stand_in = NewStandIn(object, *host);
        Rewrite(code, [&](tree use) {
          return TREE_CODE(use) == TREE_CODE(object) && SameObject(use, object)
                     ? stand_in
                     : NULL_TREE;
        });
        continue;
      }
      *node = ReduceThroughVariable(*node, object);
      break;  // The walk comes to the loop again.
    }
    return Next::kEnter;
  });
}

}  // namespace libacc::plugin
