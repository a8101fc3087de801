#include "tools/installed/compiler/plugin/loops/statements.h"

namespace libacc::plugin {
namespace {

bool NeedsCleanup(tree code) {
  return AnyNode(code, [](tree node) {
    return TREE_CODE(node) == TARGET_EXPR && TARGET_EXPR_CLEANUP(node);
  });
}

class Tidier {
 public:
  explicit Tidier(tree code) : jumps_(EffectsOf(code).jumps) {}

  void Tidy(tree* code) {
    Statements statements;
    Append(*code, statements);
    *code = ListOf(statements);
  }

 private:
  void Append(tree node, Statements& out) {
    if (!node) return;
    switch (TREE_CODE(node)) {
      case STATEMENT_LIST:
        for (tree statement : StatementsOf(node)) Append(statement, out);
        return;
      case COMPOUND_EXPR:
        Append(TREE_OPERAND(node, 0), out);
        return Append(TREE_OPERAND(node, 1), out);
      case CLEANUP_POINT_EXPR:
        if (NeedsCleanup(node)) break;
        [[fallthrough]];
      case EXPR_STMT:
      case CONVERT_EXPR:
      case NOP_EXPR:
        return Append(TREE_OPERAND(node, 0), out);
      case INTEGER_CST:
      case VOID_CST:
      case DEBUG_BEGIN_STMT:
      case PREDICT_EXPR:
        return;
      case LABEL_EXPR:
        if (jumps_.contains(LABEL_EXPR_LABEL(node)) ||
            FORCED_LABEL(LABEL_EXPR_LABEL(node))) {
          break;
        }
        return;
      case DECL_EXPR:
        return AppendDeclaration(node, out);
      case COND_EXPR:
        node = copy_node(node);  // It may be shared.
        break;
      case OACC_LOOP:
        Append(std::exchange(OMP_FOR_PRE_BODY(node), NULL_TREE), out);
        break;
      default:
        break;
    }
    for (tree* body : BodiesOf(node)) Tidy(body);
    out.push_back(node);
  }

  static void AppendDeclaration(tree node, Statements& out) {
    tree decl = DECL_EXPR_DECL(node);
    const bool is_sized = !TREE_TYPE(decl) ||
                          !variably_modified_type_p(TREE_TYPE(decl), NULL_TREE);
    if (TREE_CODE(decl) == TYPE_DECL && is_sized) return;
    if (!is_sized || !IsPlainScalar(decl) || is_global_var(decl) ||
        DECL_HAS_VALUE_EXPR_P(decl)) {
      out.push_back(node);
    } else if (tree value = std::exchange(DECL_INITIAL(decl), NULL_TREE)) {
      TREE_READONLY(decl) = TREE_CONSTANT(decl) = false;
      out.push_back(build2_loc(DECL_SOURCE_LOCATION(decl), MODIFY_EXPR,
                               void_type_node, decl, value));
    }
  }

  const DeclMap<int> jumps_;
};

}  // namespace

void Tidy(tree* code) { Tidier(*code).Tidy(code); }

Statements StatementsOf(tree code) {
  if (!code || IS_EMPTY_STMT(code)) return {};
  if (TREE_CODE(code) != STATEMENT_LIST) return {code};
  Statements statements;
  for (auto i = tsi_start(code); !tsi_end_p(i); tsi_next(&i)) {
    statements.push_back(tsi_stmt(i));
  }
  return statements;
}

tree ListOf(std::span<const tree> statements) {
  tree list = alloc_stmt_list();
  for (tree part : statements) {
    for (tree statement : StatementsOf(part)) {
      append_to_statement_list_force(statement, &list);
    }
  }
  return list;
}

tree BlockOf(std::span<const tree> statements) {
  tree block = Scope().Finish();
  BIND_EXPR_BODY(block) = ListOf(statements);
  return block;
}

std::vector<tree*> BodiesOf(tree statement) {
  if (TREE_CODE(statement) == SWITCH_EXPR) return {&SWITCH_BODY(statement)};
  if (TREE_TYPE(statement) && !VOID_TYPE_P(TREE_TYPE(statement))) return {};
  switch (TREE_CODE(statement)) {
    case BIND_EXPR:
      return {&BIND_EXPR_BODY(statement)};
    case COND_EXPR:
      return {&COND_EXPR_THEN(statement), &COND_EXPR_ELSE(statement)};
    case LOOP_EXPR:
    case TRY_FINALLY_EXPR:
      return {&TREE_OPERAND(statement, 0)};
    case OACC_LOOP:
      return {&OMP_FOR_BODY(statement)};
    default:
      return {};
  }
}

tree TargetOf(tree statement) {
  const bool assigns =
      TREE_CODE(statement) == MODIFY_EXPR || TREE_CODE(statement) == INIT_EXPR;
  return assigns && IsPlainScalar(TREE_OPERAND(statement, 0))
             ? TREE_OPERAND(statement, 0)
             : NULL_TREE;
}

tree DestinationOf(tree statement) {
  const Statements all = StatementsOf(statement);
  return all.size() == 1 && TREE_CODE(all[0]) == GOTO_EXPR
             ? GOTO_DESTINATION(all[0])
             : NULL_TREE;
}

tree Goto(tree label) { return build1(GOTO_EXPR, void_type_node, label); }

tree Label(tree label) { return build1(LABEL_EXPR, void_type_node, label); }

tree While(tree condition, tree body) {
  tree end = create_artificial_label(input_location);
  tree pass =
      ListOf(Statements{If(condition, EmptyStatement(), Goto(end)), body});
  return ListOf(
      Statements{build1(LOOP_EXPR, void_type_node, pass), Label(end)});
}

tree Apply(tree_code code, tree a, tree b) {
  tree type = TREE_TYPE(a);
  return fold_build2(code, type, a, fold_convert(type, b));
}

tree Compare(tree_code comparison, tree a, tree b) {
  return fold_build2(comparison, boolean_type_node, unshare_expr(a),
                     fold_convert(TREE_TYPE(a), unshare_expr(b)));
}

tree Localize(tree variable, tree* code, Scope& scope) {
  // `restrict` was a promise about the old variable.
  tree local =
      scope.Declare(build_qualified_type(TREE_TYPE(variable), TYPE_UNQUALIFIED),
                    NameOf(variable));
  if (!is_global_var(variable)) {
    DECL_ATTRIBUTES(local) = DECL_ATTRIBUTES(variable);
  }
  if (!IsScalar(TREE_TYPE(variable))) {
    TREE_ADDRESSABLE(local) = TREE_ADDRESSABLE(variable);
  }
  Rewrite(code,
          [&](tree node) { return node == variable ? local : NULL_TREE; });
  return local;
}

bool IsNamedByProgram(tree variable) {
  return DECL_NAME(variable) &&
         NameOf(variable).find('.') == std::string_view::npos;
}

std::string Quoted(tree decl) {
  const std::string_view name = NameOf(decl);
  if (name.empty()) return "a temporary";
  return "'" + std::string(name.substr(0, name.find('.'))) + "'";
}

}  // namespace libacc::plugin
