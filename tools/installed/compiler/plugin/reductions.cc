#include "tools/installed/compiler/plugin/reductions.h"

#include "tools/installed/compiler/plugin/aggregate_reduction.h"
#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/stand_ins.h"
#include "tools/installed/compiler/plugin/truth_values.h"
#include "tools/installed/compiler/plugin/usage.h"

namespace libacc::plugin {
namespace {

tree_code OperatorOf(const std::string& spelling) {
  static const std::map<std::string, tree_code> kOperators = {
      {"*", MULT_EXPR},         {"max", MAX_EXPR},       {"min", MIN_EXPR},
      {"&", BIT_AND_EXPR},      {"|", BIT_IOR_EXPR},     {"^", BIT_XOR_EXPR},
      {"&&", TRUTH_ANDIF_EXPR}, {"||", TRUTH_ORIF_EXPR}, {"==", EQ_EXPR},
      {"!=", NE_EXPR}};
  const auto found = kOperators.find(spelling);
  return found != kOperators.end() ? found->second : PLUS_EXPR;
}

bool Applies(tree_code code, tree type) {
  if (INTEGRAL_TYPE_P(type)) return true;
  if (code == MAX_EXPR || code == MIN_EXPR) return SCALAR_FLOAT_TYPE_P(type);
  return (code == PLUS_EXPR || code == MULT_EXPR || IsLogical(code)) &&
         (SCALAR_FLOAT_TYPE_P(type) || TREE_CODE(type) == COMPLEX_TYPE);
}

std::vector<tree> LoopsIn(tree code) {
  std::vector<tree> loops;
  Walk(&code, [&](tree* node) {
    if (TREE_CODE(*node) != OACC_LOOP) return Next::kEnter;
    loops.push_back(*node);
    return Next::kSkip;
  });
  return loops;
}

bool Writes(tree code, tree object) {
  return AnyNode(code, [&](tree node) {
    return IsWrite(node) && SameObject(TREE_OPERAND(node, 0), object);
  });
}

// Also by a part, or through its address.
bool MayWrite(tree code, tree object) {
  return AnyNode(code, [&](tree node) {
    if (!IsWrite(node) && TREE_CODE(node) != ADDR_EXPR) return false;
    tree target = TREE_OPERAND(node, 0);
    const bool is_part = TREE_CODE(target) == REALPART_EXPR ||
                         TREE_CODE(target) == IMAGPART_EXPR;
    return SameObject(is_part ? TREE_OPERAND(target, 0) : target, object);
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
        AddScalarReduction(statement, OMP_CLAUSE_REDUCTION_CODE(clause),
                           OMP_CLAUSE_DECL(clause));
      }
    }
  }
}

void PassInward(tree statement) {
  // Nothing can have a use for the partial result of a parallel loop.
  const bool is_partial =
      TREE_CODE(statement) == OACC_LOOP &&
      !FindClause(OMP_FOR_CLAUSES(statement), OMP_CLAUSE_SEQ);
  const auto updates = is_partial ? MayWrite : Writes;
  for (tree inner : LoopsIn(OMP_BODY(statement))) {
    for (tree clause : ReductionsOf(statement)) {
      tree object = OMP_CLAUSE_DECL(clause);
      if (updates(OMP_FOR_BODY(inner), object) && !IsPrivateIn(inner, object)) {
        AddScalarReduction(inner, OMP_CLAUSE_REDUCTION_CODE(clause), object);
      }
    }
    PassInward(inner);
  }
}

// A reference or a dummy argument also goes to callees as its bare pointer.
void ReplaceScalar(tree* code, tree object, tree variable) {
  if (TREE_CODE(object) == INDIRECT_REF) {
    tree pointer = StripCasts(TREE_OPERAND(object, 0));
    if ((IsByReference(pointer) || IsScalarPointer(pointer)) &&
        IsScalar(TREE_TYPE(TREE_TYPE(pointer)))) {
      return ReplaceObject(code, object, variable);
    }
  }
  Rewrite(code, [&](tree node) {
    return TREE_CODE(node) == TREE_CODE(object) && SameObject(node, object) &&
                   IsScalar(TREE_TYPE(node))
               ? variable
               : NULL_TREE;
  });
}

// t = object; loop reduction(t); object = t
tree ReduceThroughVariable(tree loop, tree object) {
  Scope scope;
  tree guard =
      TREE_CODE(object) == INDIRECT_REF ? WholeOf(object).guard : NULL_TREE;
  tree variable = scope.Keep(Guarded(guard, object));
  ReplaceScalar(&loop, object, variable);
  scope.Add(loop);
  scope.Add(If(guard, Assign(object, variable)));
  return scope.Finish();
}

// Takes the variable's elements out of the clauses of the loops under `*code`.
void NameElementsOf(tree variable, tree* code) {
  Walk(code, [&](tree* node) {
    if (TREE_CODE(*node) != OACC_LOOP) return Next::kEnter;
    for (tree clause : ReductionsOf(*node)) {
      tree object = OMP_CLAUSE_DECL(clause);
      if (!IsVariable(object) && Mentions(object, variable)) {
        *node = ReduceThroughVariable(*node, object);
        break;  // The walk comes to the loop again.
      }
    }
    return Next::kEnter;
  });
}

bool IsFortranElement(const Section& section) {
  return lang_GNU_Fortran() && section.has_subscripts &&
         section.dimensions.empty() &&
         operand_equal_p(Word(section.element_bytes),
                         Word(BytesOf(section.element)));
}

bool IsScalarByReference(tree argument) {
  tree address = StripCasts(argument);
  if (TREE_CODE(address) != ADDR_EXPR) return false;
  tree type = TREE_TYPE(TREE_OPERAND(address, 0));
  return IsScalar(type) && !POINTER_TYPE_P(type) &&
         (lang_GNU_Fortran() ||
          TREE_CODE(TREE_TYPE(argument)) == REFERENCE_TYPE);
}

// Whether the code only uses single elements, and hands no pointer on.
bool IsOnlySubscripted(tree code, const Section& section,
                       const std::set<std::pair<tree, tree>>& known_loops) {
  bool escapes = false;
  std::unordered_set<tree> scalar_arguments;
  Walk(&code, [&](tree* node) {
    if (known_loops.contains({*node, section.variable})) return Next::kSkip;
    tree type = TREE_TYPE(*node);
    const bool is_element =
        REFERENCE_CLASS_P(*node) && IsScalar(type) && !POINTER_TYPE_P(type);
    // gfortran's loops over sections keep the data pointer.
    const bool is_kept =
        lang_GNU_Fortran() && IsWrite(*node) && VAR_P(TREE_OPERAND(*node, 0)) &&
        DECL_ARTIFICIAL(TREE_OPERAND(*node, 0)) && section.pointer &&
        SameObject(TREE_OPERAND(*node, 1), section.pointer);
    if (is_element || is_kept || scalar_arguments.contains(*node))
      return Next::kSkip;
    for (int i = 0; TREE_CODE(*node) == CALL_EXPR && i < call_expr_nargs(*node);
         ++i) {
      if (IsScalarByReference(CALL_EXPR_ARG(*node, i)))
        scalar_arguments.insert(CALL_EXPR_ARG(*node, i));
    }
    escapes |= (TREE_CODE(*node) == ADDR_EXPR || IsVariable(*node)) &&
               Mentions(*node, section.variable);
    return Next::kEnter;
  });
  return !escapes;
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

bool IsScalarReduction(const Named& named) {
  tree type = TREE_TYPE(named.section.element);
  // `||` on reals is a maximum, whose start the loop must not see.
  return !named.section.is_array && !named.section.is_known_by_address &&
         IsScalar(type) &&
         (!IsLogical(OperatorOf(named.modifier)) || INTEGRAL_TYPE_P(type));
}

void Reductions::Add(tree statement, const Named& named,
                     std::span<const Named> clauses) {
  added_[statement].push_back(named);
  Section section = named.section;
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
  if (IsScalarReduction(named)) {
    return AddScalarReduction(statement, code, section.element);
  }
  tree* const body = OwnBodyOf(statement);
  const bool has_neighbour =
      std::ranges::any_of(clauses, [&](const Named& other) {
        return other.clause == Clause::kReduction &&
               AreNeighbours(named, other);
      });
  const bool is_subscripted = IsOnlySubscripted(*body, section, subscripting_);
  if (is_subscripted) subscripting_.emplace(statement, section.variable);
  if (has_neighbour && !subscripting_.contains({statement, section.variable})) {
    error_at(
        input_location,
        "%qs cannot be reduced beside another section of its array where a "
        "pointer into that is used; name one section, or use two arrays",
        named.text.c_str());
    return;
  }
  // A private copy of the whole array would hide the elements around it.
  section.is_known_by_address |=
      has_neighbour || IsFortranElement(section) ||
      (section.has_subscripts && !IsOnlyUpdated(*body, section) &&
       is_subscripted);
  ReduceAggregate(statement, body, code, section, [&] {
    AddToInnerLoops(statement, named, clauses);
    NameElementsOf(section.variable, body);
  });
}

tree* Reductions::OwnBodyOf(tree statement) {
  tree& block = own_bodies_[statement];
  tree* const body = block ? &BIND_EXPR_BODY(block) : &OMP_BODY(statement);
  Scope scope;
  scope.Add(*body);
  *body = block = scope.Finish();
  return body;
}

bool Reductions::Reduces(tree loop, const Named& named,
                         std::span<const Named> clauses) {
  return std::ranges::any_of(added_[loop], [&](const Named& other) {
    return other.text == named.text ||
           (SameObject(other.section.object, named.section.object) &&
            std::ranges::count(clauses, other.text, &Named::text) == 0);
  });
}

void Reductions::AddToInnerLoops(tree statement, const Named& named,
                                 std::span<const Named> clauses) {
  for (tree inner : LoopsIn(OMP_BODY(statement))) {
    if (Reduces(inner, named, clauses) ||
        IsPrivateIn(inner, named.section.variable) ||
        !MayUpdate(inner, named.section)) {
      continue;
    }
    AddToInnerLoops(inner, named, clauses);
    if (!FindClause(OMP_FOR_CLAUSES(inner), OMP_CLAUSE_SEQ) &&
        !UpdatesOwnElements(inner, named.section)) {
      Add(inner, named, clauses);
    }
  }
}

void CompleteReductions(tree code) {
  Walk(&code, [](tree* node) {
    if (TREE_CODE(*node) != OACC_LOOP && !IsComputeConstruct(*node))
      return Next::kEnter;
    PassOutward(*node);
    PassInward(*node);
    return Next::kSkip;
  });
}

void NameReducedObjects(tree* code, Scope* host) {
  Walk(code, [&](tree* node) {
    if (TREE_CODE(*node) != OACC_LOOP && !IsComputeConstruct(*node)) {
      return Next::kEnter;
    }
    while (tree object = FirstReducedObject(*node)) {
      if (host && (*node == *code || IsInvariantIn(*code, object))) {
        ReplaceScalar(code, object, NewStandIn(object, *host));
        continue;
      }
      *node = ReduceThroughVariable(*node, object);
      break;  // The walk comes to the loop again.
    }
    return Next::kEnter;
  });
}

}  // namespace libacc::plugin
