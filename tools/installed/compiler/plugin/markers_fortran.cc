// Reads the markers of Fortran.

#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/markers.h"

namespace libacc::plugin {
namespace {

bool IsCallOf(tree node, std::string_view name) {
  if (TREE_CODE(node) != CALL_EXPR || !CALL_EXPR_FN(node)) return false;
  tree callee = StripCasts(CALL_EXPR_FN(node));
  return (TREE_CODE(callee) == COMPONENT_REF ? NameOf(TREE_OPERAND(callee, 1))
                                             : CalleeOf(node))
      .starts_with(name);
}

tree* FindCall(tree* statement, std::string_view name) {
  tree* call = nullptr;
  Walk(statement, [&](tree* node) {
    if (IsCallOf(*node, name)) call = node;
    return call ? Next::kSkip : Next::kEnter;
  });
  return call;
}

// The value of an argument that is passed by reference.
tree ValueOf(tree argument) {
  tree value = build_fold_indirect_ref(argument);
  if (TREE_CODE(value) == CONST_DECL) value = DECL_INITIAL(value);
  if (INTEGRAL_TYPE_P(TREE_TYPE(value))) return value;
  error_at(input_location,
           "an expression in this directive is not a scalar integer; for a "
           "vector subscript, name the elements in a loop");
  return Word(1);
}

// The variable that gfortran passes, or passes a packed copy of. Null for a
// named constant that has no storage.
tree RootOf(tree statement, tree call) {
  const std::unordered_set<tree> temporaries = DeclaredIn(statement);
  const auto first = [&](tree code, const std::function<bool(tree)>& wanted) {
    tree found = NULL_TREE;
    AnyNode(code, [&](tree node) {
      if (IsVariable(node) && !temporaries.contains(node) && wanted(node)) {
        found = node;
      }
      return found != NULL_TREE;
    });
    return found;
  };
  const auto has_dummy = [](tree node) {
    return DummyArgumentOf(node) != node;
  };
  const auto is_array = [](tree node) {
    tree type = TREE_TYPE(node);
    return !IsScalar(POINTER_TYPE_P(type) ? TREE_TYPE(type) : type);
  };
  if (tree array = first(statement, has_dummy)) return array;
  if (tree passed = first(CALL_EXPR_ARG(call, 0), [](tree) { return true; })) {
    return passed;
  }
  return first(statement, is_array);
}

// If `statement` only gives temporaries the values of plain expressions and
// then calls, returns those by temporary.
std::optional<std::unordered_map<tree, tree>> PlainValues(tree statement) {
  std::unordered_map<tree, tree> values;
  if (TREE_CODE(statement) == BIND_EXPR) statement = BIND_EXPR_BODY(statement);
  if (TREE_CODE(statement) == CALL_EXPR) return values;
  if (TREE_CODE(statement) != STATEMENT_LIST) return std::nullopt;
  for (auto i = tsi_start(statement); !tsi_one_before_end_p(i); tsi_next(&i)) {
    tree step = tsi_stmt(i);
    if (TREE_CODE(step) != MODIFY_EXPR || !VAR_P(TREE_OPERAND(step, 0)) ||
        AnyNode(TREE_OPERAND(step, 1), [&](tree node) {
          return TREE_SIDE_EFFECTS(node) || TREE_CODE(node) == CALL_EXPR ||
                 values.contains(node);
        })) {
      return std::nullopt;
    }
    values[TREE_OPERAND(step, 0)] = TREE_OPERAND(step, 1);
  }
  return values;
}

// Returns the arguments of `*call`, which lies in `*statement`. Leaves there
// the code that they still need, or null.
std::vector<tree> TakeValues(tree* statement, tree* call, Scope& scope) {
  const auto plain = PlainValues(*statement);
  std::vector<tree> values;
  Scope assignments;
  for (int i = 0; i < call_expr_nargs(*call); ++i) {
    tree value = ValueOf(CALL_EXPR_ARG(*call, i));
    if (plain) {
      value = plain->contains(value) ? plain->at(value) : value;
    } else if (!CONSTANT_CLASS_P(value)) {
      tree variable = scope.Declare(TREE_TYPE(value));
      assignments.Add(Assign(variable, std::exchange(value, variable)));
    }
    values.push_back(value);
  }
  *call = assignments.Finish();
  if (plain) *statement = NULL_TREE;
  return values;
}

void GiveOperands(Directive& directive, std::span<const tree> values) {
  for (Item& item : directive.items) {
    if (item.clause == Clause::kCondition) continue;
    const size_t count = std::min(OperandCount(item), values.size());
    item.operands.assign(values.begin(), values.begin() + count);
    values = values.subspan(count);
  }
}

// A procedure with ENTRY statements starts by jumping to one of them. That must
// happen inside the region of its `declare`.
void MoveEntryJump(tree list) {
  for (auto i = tsi_start(list); !tsi_end_p(i); tsi_next(&i)) {
    tree jump = tsi_stmt(i);
    if (TREE_CODE(jump) != SWITCH_EXPR || tsi_one_before_end_p(i) ||
        !DECL_P(SWITCH_COND(jump)) || NameOf(SWITCH_COND(jump)) != "__entry") {
      continue;
    }
    auto next = i;
    tsi_next(&next);
    tree region = tsi_stmt(next);
    if (TREE_CODE(region) != OACC_DATA) return;
    tsi_delink(&i);
    tree body = NULL_TREE;
    append_to_statement_list_force(jump, &body);
    append_to_statement_list_force(OACC_DATA_BODY(region), &body);
    OACC_DATA_BODY(region) = body;
    return;
  }
}

class Reader {
 public:
  Directives Read(tree* body) {
    Walk(body, [&](tree* node) { return Visit(node); });
    if (!queries_.empty()) BindQueries(body);
    return std::move(directives_);
  }

 private:
  Next Visit(tree* node) {
    if (TREE_CODE(*node) == STATEMENT_LIST) {
      MoveEntryJump(*node);
      VisitList(*node);
      return Next::kSkip;
    }
    const bool is_data = TREE_CODE(*node) == OACC_DATA;
    if (pending_ && (is_data || IsComputeConstruct(*node) ||
                     TREE_CODE(*node) == OACC_LOOP)) {
      directives_.emplace(*node, *std::exchange(pending_, std::nullopt));
    } else if (is_data) {
      declare_region_ = *node;
    }
    return Next::kEnter;
  }

  void VisitList(tree list) {
    for (auto i = tsi_start(list); !tsi_end_p(i);) {
      if (!IsCallOf(tsi_stmt(i), "accx_marker")) {
        Walk(tsi_stmt_ptr(i), [&](tree* node) { return Visit(node); });
        tsi_next(&i);
        continue;
      }
      int number = 0;
      Directive directive = StartDirective(tsi_stmt(i), &number);
      tsi_delink(&i);
      TakeCalls(i, directive);
      if (tree statement = File(std::move(directive), number)) {
        tsi_link_before(&i, statement, TSI_SAME_STMT);
      }
    }
  }

  // Removes the statements up to the marker's last call.
  static void TakeCalls(tree_stmt_iterator& i, Directive& directive) {
    auto next_root = directive.items.begin();
    while (!tsi_end_p(i)) {
      tree statement = tsi_stmt(i);
      tsi_delink(&i);
      if (IsCallOf(statement, "accx_end")) return;
      if (tree* call = FindCall(&statement, "accx_condition")) {
        tree value = TakeValues(&statement, call, directive.scope)[0];
        directive.scope.Add(statement);
        directive.condition = directive.scope.Keep(IsNonZero(value));
      } else if ((call = FindCall(&statement, "accx_operands"))) {
        GiveOperands(directive, TakeValues(&statement, call, directive.scope));
        if (!statement) continue;
        directive.scope.Add(If(ConditionOfOperands(directive), statement));
      } else if ((call = FindCall(&statement, "accx_root"))) {
        while (!marker::NamesVariable(next_root->clause)) ++next_root;
        (next_root++)->root = RootOf(statement, *call);
      } else if ((call = FindCall(&statement, "accx_length"))) {
        next_root[-1].length = TakeValues(&statement, call, directive.scope)[0];
        directive.scope.Add(statement);
      }
    }
  }

  // Returns the statement that stands for the directive here, if any does.
  tree File(Directive directive, int number) {
    if (HasConstruct(directive)) {
      pending_ = std::move(directive);
    } else if (directive.kind == marker::Directive::kIsPresent) {
      queries_.emplace(number, std::move(directive));
    } else if (directive.kind == marker::Directive::kDeclare) {
      directives_.emplace(declare_region_, std::move(directive));
    } else {
      return directives_
          .emplace(NewStatement(OACC_UPDATE), std::move(directive))
          .first->first;
    }
    return NULL_TREE;
  }

  // A call may also stand in the operands of another directive.
  void BindQueries(tree* body) {
    std::vector<tree> calls;
    const auto collect = [&](tree* node) {
      if (IsCallOf(*node, "accx_f_marked_present")) calls.push_back(*node);
      return Next::kEnter;
    };
    Walk(body, collect);
    for (auto& [node, directive] : directives_) {
      Walk(directive.scope.statements(), collect);
    }
    for (tree call : calls) {
      std::vector<tree> values;
      for (int i = 0; i < call_expr_nargs(call); ++i) {
        tree argument = CALL_EXPR_ARG(call, i);
        if (!integer_zerop(argument)) values.push_back(ValueOf(argument));
      }
      Directive directive = queries_.at(tree_to_shwi(values[0]));
      GiveOperands(directive, std::span(values).subspan(1));
      directives_.emplace(call, std::move(directive));
    }
  }

  Directives directives_;
  std::optional<Directive> pending_;  // Waits for its construct.
  std::map<int64_t, Directive> queries_;
  tree declare_region_ = NULL_TREE;
};

}  // namespace

Directives ReadFortranMarkers(tree* body) { return Reader().Read(body); }

}  // namespace libacc::plugin
