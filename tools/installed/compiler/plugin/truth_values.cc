#include "tools/installed/compiler/plugin/truth_values.h"

#include "tools/installed/compiler/plugin/clause_lists.h"

namespace libacc::plugin {
namespace {

tree TruthOf(tree value) {
  return fold_convert(TREE_TYPE(value), IsNonZero(value));
}

tree Sequence(tree first, tree second) {
  Scope scope;
  scope.Add(first);
  scope.Add(second);
  return scope.Finish();
}

bool MayHaveGangs(tree statement) {
  const auto has = [&](omp_clause_code code) {
    return FindClause(*ClausesOf(statement), code) != NULL_TREE;
  };
  return has(OMP_CLAUSE_GANG) ||
         !(has(OMP_CLAUSE_WORKER) || has(OMP_CLAUSE_VECTOR) ||
           has(OMP_CLAUSE_SEQ));
}

class Normalizer {
 public:
  explicit Normalizer(const std::unordered_set<tree>& shared)
      : shared_(shared) {}

  std::vector<tree> Run(tree* code) {
    Visit(code, {});
    return over_gangs_;
  }

 private:
  // `partial` has the variables that a statement around the code reduces.
  void Visit(tree* code, const std::unordered_set<tree>& partial) {
    Walk(code, [&](tree* node) {
      if (TREE_CODE(*node) != OACC_LOOP && !IsComputeConstruct(*node))
        return Next::kEnter;
      VisitStatement(node, partial);
      return Next::kSkip;
    });
  }

  void VisitStatement(tree* node, std::unordered_set<tree> partial) {
    tree statement = *node;
    for (tree clause : ReductionsOf(statement)) {
      tree variable = OMP_CLAUSE_DECL(clause);
      tree type = TREE_TYPE(variable);
      const tree_code operation = OMP_CLAUSE_REDUCTION_CODE(clause);
      if (!IsLogical(operation) || TREE_CODE(type) == BOOLEAN_TYPE) continue;
      OMP_CLAUSE_REDUCTION_CODE(clause) = ArithmeticFor(operation, type);
      if (INTEGRAL_TYPE_P(type)) {
        OMP_BODY(statement) =
            Sequence(OMP_BODY(statement), Assign(variable, TruthOf(variable)));
      }
      if (!partial.insert(variable).second) continue;
      if (shared_.contains(variable) && MayHaveGangs(statement)) {
        over_gangs_.push_back(variable);
      } else if (TREE_CODE(statement) == OACC_LOOP) {
        *node = Sequence(Assign(variable, TruthOf(variable)), *node);
      }
    }
    Visit(&OMP_BODY(statement), partial);
  }

  const std::unordered_set<tree>& shared_;
  std::vector<tree> over_gangs_;
};

}  // namespace

bool IsLogical(tree_code operation) {
  return operation == TRUTH_ANDIF_EXPR || operation == TRUTH_ORIF_EXPR;
}

tree_code ArithmeticFor(tree_code operation, tree type) {
  if (INTEGRAL_TYPE_P(type)) return operation;
  return operation == TRUTH_ANDIF_EXPR ? MULT_EXPR : MAX_EXPR;
}

std::vector<tree> NormalizeTruthValues(tree* code,
                                       const std::unordered_set<tree>& shared) {
  return Normalizer(shared).Run(code);
}

tree NormalizeAtomically(tree variable) {
  Scope scope;
  tree value = scope.Keep(variable);
  scope.Add(If(build2(NE_EXPR, boolean_type_node, value, TruthOf(value)),
               Atomically(variable, TruthOf)));
  return scope.Finish();
}

}  // namespace libacc::plugin
