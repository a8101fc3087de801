// Reads the markers of C and C++.

#include "tools/installed/compiler/plugin/markers.h"

namespace libacc::plugin {
namespace {

tree FindMarkerCall(tree root) {
  tree call = NULL_TREE;
  AnyNode(root, [&](tree node) {
    if (CalleeOf(node) == "__accx_marker") call = node;
    return call != NULL_TREE;
  });
  return call;
}

// The marker, if the statement is one or is a GOACC_wait that carries one.
tree MarkerOfStatement(tree statement) {
  while (EXPR_P(statement) && TREE_CODE(statement) != CALL_EXPR &&
         TREE_OPERAND_LENGTH(statement) == 1 && TREE_OPERAND(statement, 0)) {
    statement = TREE_OPERAND(statement, 0);
  }
  if (CalleeOf(statement) == "__accx_marker") return statement;
  return CalleeOf(statement).ends_with("GOACC_wait") ? FindMarkerCall(statement)
                                                     : NULL_TREE;
}

class Reader {
 public:
  Directives Read(tree* body) {
    Walk(body, [&](tree* node) { return Visit(node); });
    return std::move(directives_);
  }

 private:
  Next Visit(tree* node) {
    if (TREE_CODE(*node) == STATEMENT_LIST) {
      NestDeclare(*node);
    } else if (TREE_CODE(*node) == OACC_DATA && !directives_.contains(*node)) {
      if (tree call = FindMarkerCall(OACC_DATA_CLAUSES(*node))) {
        *node = OACC_DATA_BODY(*node);
        directives_.emplace(FirstConstruct(*node), Decode(call));
        return Visit(node);
      }
    } else if (tree call = MarkerOfStatement(*node)) {
      Directive directive = Decode(call);
      const bool is_declare = directive.kind == marker::Directive::kDeclare;
      *node = NewStatement(is_declare ? OACC_DATA : OACC_UPDATE);
      if (is_declare) OACC_DATA_BODY(*node) = EmptyStatement();
      directives_.emplace(*node, std::move(directive));
    }
    return Next::kEnter;
  }

  static tree FirstConstruct(tree root) {
    tree construct = NULL_TREE;
    AnyNode(root, [&](tree node) {
      if (IsComputeConstruct(node) || TREE_CODE(node) == OACC_LOOP ||
          TREE_CODE(node) == OACC_DATA) {
        construct = node;
      }
      return construct != NULL_TREE;
    });
    return construct;
  }

  // A `declare` becomes a region around the rest of its block.
  void NestDeclare(tree list) {
    for (auto i = tsi_start(list); !tsi_end_p(i); tsi_next(&i)) {
      tree call = MarkerOfStatement(tsi_stmt(i));
      if (!call || StartDirective(call).kind != marker::Directive::kDeclare) {
        continue;
      }
      tree region = *tsi_stmt_ptr(i) = NewStatement(OACC_DATA);
      directives_.emplace(region, Decode(call));
      OACC_DATA_BODY(region) = TakeRest(i);
      return;
    }
  }

  static Directive Decode(tree call) {
    Directive directive = StartDirective(call);
    Scope effects;
    const auto settle = [&](tree value) {
      if (!TREE_SIDE_EFFECTS(value)) return value;
      tree variable = directive.scope.Declare(TREE_TYPE(value));
      effects.Add(Assign(variable, Whole(value)));
      return variable;
    };
    int next = 1;
    for (Item& item : directive.items) {
      if (item.clause == Clause::kCondition) {
        directive.condition =
            directive.scope.Keep(IsNonZero(Whole(CALL_EXPR_ARG(call, next++))));
        continue;
      }
      if (marker::NamesVariable(item.clause)) {
        item.root = Settled(ObjectOf(CALL_EXPR_ARG(call, next++)), settle);
      }
      for (size_t i = OperandCount(item); i > 0; --i) {
        item.operands.push_back(settle(CALL_EXPR_ARG(call, next++)));
      }
    }
    if (tree code = effects.Finish(); !IS_EMPTY_STMT(BIND_EXPR_BODY(code))) {
      directive.scope.Add(If(ConditionOfOperands(directive), code));
    }
    return directive;
  }

  // C++ temporaries end with their full expression.
  static tree Whole(tree value) {
    return TREE_SIDE_EFFECTS(value)
               ? build1(CLEANUP_POINT_EXPR, TREE_TYPE(value), value)
               : value;
  }

  static tree ObjectOf(tree address) {
    tree plain = StripCasts(address);
    return TREE_CODE(plain) == ADDR_EXPR &&
                   TREE_TYPE(TREE_TYPE(address)) == TREE_TYPE(TREE_TYPE(plain))
               ? TREE_OPERAND(plain, 0)
               : ObjectAt(address, TREE_TYPE(TREE_TYPE(address)));
  }

  // The same object, with each subscript or call evaluated once.
  static tree Settled(tree object, const std::function<tree(tree)>& settle) {
    if (!TREE_SIDE_EFFECTS(object) || DECL_P(object)) return object;
    if (!REFERENCE_CLASS_P(object) && !CONVERT_EXPR_P(object) &&
        TREE_CODE(object) != POINTER_PLUS_EXPR) {
      return settle(object);
    }
    object = copy_node(object);
    for (int i = 0; i < TREE_OPERAND_LENGTH(object); ++i) {
      tree& operand = TREE_OPERAND(object, i);
      if (operand) operand = Settled(operand, settle);
    }
    return object;
  }

  Directives directives_;
};

}  // namespace

Directives ReadCMarkers(tree* body) { return Reader().Read(body); }

}  // namespace libacc::plugin
