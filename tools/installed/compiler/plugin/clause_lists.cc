#include "tools/installed/compiler/plugin/clause_lists.h"

#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {

tree* ClausesOf(tree statement) {
  return TREE_CODE(statement) == OACC_LOOP ? &OMP_FOR_CLAUSES(statement)
                                           : &OMP_CLAUSES(statement);
}

tree FindClause(tree clauses, omp_clause_code code, tree variable) {
  for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause)) {
    if (OMP_CLAUSE_CODE(clause) == code &&
        (!variable || SameObject(OMP_CLAUSE_DECL(clause), variable))) {
      return clause;
    }
  }
  return NULL_TREE;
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

tree AddClause(tree* clauses, omp_clause_code code, tree operand) {
  tree clause = build_omp_clause(input_location, code);
  if (operand) OMP_CLAUSE_OPERAND(clause, 0) = operand;
  OMP_CLAUSE_CHAIN(clause) = *clauses;
  return *clauses = clause;
}

void RemoveClauses(tree* clauses, const std::function<bool(tree)>& matches) {
  while (*clauses) {
    if (matches(*clauses)) {
      *clauses = OMP_CLAUSE_CHAIN(*clauses);
    } else {
      clauses = &OMP_CLAUSE_CHAIN(*clauses);
    }
  }
}

}  // namespace libacc::plugin
