#include "tools/installed/compiler/plugin/run_time_checks.h"

#include "tools/installed/compiler/plugin/trees.h"
#include "tools/installed/compiler/plugin/usage.h"

namespace libacc::plugin {
namespace {

bool IsFailure(tree node) {
  return CalleeOf(node).starts_with("_gfortran_runtime_error");
}

bool IsCheck(tree node) {
  tree last = TREE_CODE(node) == COND_EXPR ? expr_last(COND_EXPR_THEN(node))
                                           : NULL_TREE;
  return last && IsFailure(last);
}

// A check and the statements after it share the subscript as one SAVE_EXPR.
void UnshareSubscripts(tree* code) {
  std::unordered_map<tree, tree> values;
  const std::function<tree(tree)> value_of = [&](tree node) -> tree {
    const auto found = values.find(node);
    if (found == values.end()) return NULL_TREE;
    tree value = unshare_expr(found->second);
    Rewrite(&value, value_of);
    return value;
  };
  Walk(code, [&](tree* check) {
    if (!IsCheck(*check)) return Next::kEnter;
    Scope scope;
    Walk(&COND_EXPR_COND(*check), [&](tree* node) {
      if (TREE_CODE(*node) != SAVE_EXPR) return Next::kEnter;
      if (values.contains(*node)) return Next::kSkip;
      tree value = TREE_OPERAND(*node, 0);
      values[*node] = TREE_SIDE_EFFECTS(value) ? scope.Keep(value) : value;
      return TREE_SIDE_EFFECTS(value) ? Next::kSkip : Next::kEnter;
    });
    if (*scope.statements()) {
      scope.Add(*check);
      *check = scope.Finish();
    }
    return Next::kSkip;
  });
  Rewrite(code, value_of);
}

// The temporaries that are used after the end of their block.
std::vector<tree> FindStrays(tree code) {
  std::vector<tree> strays;
  std::unordered_set<tree> ended;
  const std::function<Next(tree*)> visit = [&](tree* node) {
    if (ended.erase(*node) > 0) strays.push_back(*node);
    if (TREE_CODE(*node) != BIND_EXPR) return Next::kEnter;
    for (tree each = BIND_EXPR_VARS(*node); each; each = DECL_CHAIN(each))
      ended.erase(each);
    Walk(&BIND_EXPR_BODY(*node), visit);
    for (tree each = BIND_EXPR_VARS(*node); each; each = DECL_CHAIN(each)) {
      if (VAR_P(each) && DECL_ARTIFICIAL(each) && !is_global_var(each) &&
          std::ranges::count(strays, each) == 0) {
        ended.insert(each);
      }
    }
    return Next::kSkip;
  };
  Walk(&code, visit);
  return strays;
}

bool SeveralStatementsUse(tree list, tree variable) {
  if (TREE_CODE(list) != STATEMENT_LIST) return false;
  int users = 0;
  for (auto i = tsi_start(list); !tsi_end_p(i); tsi_next(&i))
    users += Mentions(tsi_stmt(i), variable);
  return users > 1;
}

// Gives the uses a new variable, in the smallest block that holds them all.
void Redeclare(tree stray, tree* code) {
  Walk(code, [&](tree* node) {
    if (SeveralStatementsUse(*node, stray)) {
      Scope scope;
      scope.Add(*node);
      *node = scope.Finish();
    }
    if (TREE_CODE(*node) != BIND_EXPR ||
        !SeveralStatementsUse(BIND_EXPR_BODY(*node), stray)) {
      return Next::kEnter;
    }
    tree variable = NewVariable(TREE_TYPE(stray));
    DECL_CHAIN(variable) = std::exchange(BIND_EXPR_VARS(*node), variable);
    Rewrite(node,
            [&](tree each) { return each == stray ? variable : NULL_TREE; });
    return Next::kSkip;
  });
}

}  // namespace

void UntieChecks(tree construct) {
  tree* const body = &OMP_BODY(construct);
  if (!AnyNode(*body, IsFailure)) return;
  UnshareSubscripts(body);
  for (tree stray : FindStrays(*body)) Redeclare(stray, body);
}

}  // namespace libacc::plugin
