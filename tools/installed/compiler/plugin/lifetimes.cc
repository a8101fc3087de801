#include "tools/installed/compiler/plugin/lifetimes.h"

#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/local_lifetimes.h"

namespace libacc::plugin {
namespace {

constexpr char kDeclared[] = "accx declared";

// An allocatable or pointer argument: only the runtime knows if it is declared.
bool MayStandForDeclared(tree variable) {
  if (TREE_CODE(variable) != PARM_DECL || DECL_ARTIFICIAL(variable) ||
      !IsByReference(variable) || HasAttribute(variable, kDeclared)) {
    return false;
  }
  tree type = TREE_TYPE(TREE_TYPE(variable));
  return IsScalarPointer(variable) || (IsHolder(type) && !IsAssumedShape(type));
}

bool IsWatched(tree variable) {
  if (!IsVariable(variable)) return false;
  if (HasAttribute(variable, kDeclared) || MayStandForDeclared(variable))
    return true;
  return is_global_var(variable) &&
         HasAttribute(variable, "omp declare target") &&
         !HasAttribute(variable, "omp declare target link") &&
         (IsHolder(TREE_TYPE(variable)) || IsScalarPointer(variable));
}

// The variable whose pointer or holder `object` is, or is part of.
tree VariableAround(tree object) {
  object = StripCasts(object);
  while (handled_component_p(object)) object = TREE_OPERAND(object, 0);
  if (TREE_CODE(object) == INDIRECT_REF &&
      IsByReference(StripCasts(TREE_OPERAND(object, 0)))) {
    object = StripCasts(TREE_OPERAND(object, 0));
  }
  return object;
}

tree WatchedAround(tree object) {
  tree variable = VariableAround(object);
  return IsWatched(variable) ? variable : NULL_TREE;
}

tree IsLinked(Routine routine) {
  return IsNonZero(AddressOf(DeclarationOf(routine)));
}

bool IsCallOf(tree node, std::initializer_list<built_in_function> functions) {
  tree callee =
      TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
  return callee && std::ranges::any_of(functions, [&](built_in_function code) {
           return fndecl_built_in_p(callee, code);
         });
}

bool CallsProgram(tree node) {
  if (TREE_CODE(node) != CALL_EXPR || !CALL_EXPR_FN(node)) return false;
  tree callee = get_callee_fndecl(node);
  return !callee || (!fndecl_built_in_p(callee) &&
                     !NameOf(callee).starts_with("_gfortran"));
}

bool IsAllocation(tree node) {
  return TREE_CODE(node) == MODIFY_EXPR &&
         AnyNode(TREE_OPERAND(node, 1), [](tree part) {
           return IsCallOf(part, {BUILT_IN_MALLOC, BUILT_IN_REALLOC});
         });
}

bool TakesAssumedShape(tree call, int index) {
  tree type = TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(call)));
  tree parameter = chain_index(index, TYPE_ARG_TYPES(type));
  return parameter && POINTER_TYPE_P(TREE_VALUE(parameter)) &&
         IsAssumedShape(TREE_TYPE(TREE_VALUE(parameter)));
}

// How a statement changes a watched variable, from the least telling. A call
// may have allocated it, or may have left it alone.
enum class Change : uint8_t { kByCall, kAssigned, kAllocated };
using Changes = std::vector<std::pair<tree, Change>>;

void Note(Changes& changes, tree variable, Change change) {
  const auto known =
      std::ranges::find(changes, variable, &Changes::value_type::first);
  if (known == changes.end()) {
    changes.emplace_back(variable, change);
  } else {
    known->second = std::max(known->second, change);
  }
}

void NoteArgument(Changes& changes, tree call, int index) {
  tree argument = StripCasts(CALL_EXPR_ARG(call, index));
  tree variable = TREE_CODE(argument) == ADDR_EXPR
                      ? WatchedAround(TREE_OPERAND(argument, 0))
                  : IsByReference(argument) ? WatchedAround(argument)
                                            : NULL_TREE;
  if (!variable || MayStandForDeclared(variable) ||
      TakesAssumedShape(call, index))
    return;
  // A target that the callee only aims at is the program's to map. One that it
  // allocates, it reports itself.
  const bool is_pointer = HasPointerAttribute(WholeOf(variable).object);
  Note(changes, variable, is_pointer ? Change::kAssigned : Change::kByCall);
}

Changes ChangesBy(tree statement) {
  Changes changes;
  Walk(&statement, [&](tree* slot) {
    tree node = *slot;
    if (TREE_CODE(node) == MODIFY_EXPR) {
      if (tree variable = WatchedAround(TREE_OPERAND(node, 0))) {
        Note(changes, variable,
             IsAllocation(node) ? Change::kAllocated : Change::kAssigned);
      }
    } else if (CallsProgram(node) && !CalleeOf(node).starts_with("accx_")) {
      for (int i = 0; i < call_expr_nargs(node); ++i) {
        NoteArgument(changes, node, i);
      }
    }
    return IsComputeConstruct(node) ? Next::kSkip : Next::kEnter;
  });
  return changes;
}

// gfortran sets a descriptor in many steps, and marks no statement's end. Code
// that calls nothing of the program's can't see the device meanwhile.
class DeclareWatcher {
 public:
  void Visit(tree* code) {
    Changes pending = VisitPart(code);
    if (pending.empty()) return;
    Scope scope;
    scope.Add(*code);
    scope.Add(Tell(pending));
    *code = scope.Finish();
  }

 private:
  enum class Value : uint8_t { kUnused, kUsed };

  // Whether the device may be used, or the code left, before its end.
  static bool IsEventful(tree code) {
    std::unordered_set<tree> labels;
    Walk(&code, [&](tree* node) {
      if (TREE_CODE(*node) == LABEL_EXPR)
        labels.insert(LABEL_EXPR_LABEL(*node));
      return Next::kEnter;
    });
    return AnyNode(code, [&](tree node) {
      return CallsProgram(node) || TREE_CODE(node) == RETURN_EXPR ||
             (TREE_CODE(node) == GOTO_EXPR &&
              !labels.contains(GOTO_DESTINATION(node)));
    });
  }

  // Returns the changes that the runtime has yet to be told of.
  Changes VisitPart(tree* code) {
    if (!*code) return {};
    Changes changes = ChangesBy(*code);
    if (changes.empty()) return {};
    if (!IsEventful(*code)) return changes;
    switch (TREE_CODE(*code)) {
      case STATEMENT_LIST:
        return VisitList(*code);
      case BIND_EXPR:
        Visit(&BIND_EXPR_BODY(*code));
        return {};
      case COND_EXPR:
      case LOOP_EXPR:
      case SWITCH_EXPR:
      case TRY_FINALLY_EXPR:
        VisitBranches(*code);
        return {};
      default:
        if (STATEMENT_CLASS_P(*code) && TREE_CODE(*code) != RETURN_EXPR) {
          VisitBranches(*code);
        } else {
          *code = AroundCall(*code, changes, Value::kUnused);
        }
        return {};
    }
  }

  void VisitBranches(tree statement) {
    for (int i = 0; i < TREE_OPERAND_LENGTH(statement); ++i) {
      tree& part = TREE_OPERAND(statement, i);
      const bool is_condition = i == 0 && (TREE_CODE(statement) == COND_EXPR ||
                                           TREE_CODE(statement) == SWITCH_EXPR);
      if (is_condition) {
        const Changes changes = ChangesBy(part);
        if (!changes.empty()) part = AroundCall(part, changes, Value::kUsed);
      } else if (part && (EXPR_P(part) || TREE_CODE(part) == STATEMENT_LIST)) {
        Visit(&part);
      }
    }
  }

  Changes VisitList(tree list) {
    Changes pending;
    for (auto i = tsi_start(list); !tsi_end_p(i); tsi_next(&i)) {
      // A second assignment to a pointer may follow the one that allocated it.
      const bool is_new_statement =
          !pending.empty() &&
          (IsEventful(tsi_stmt(i)) || TREE_CODE(tsi_stmt(i)) == LABEL_EXPR ||
           Repoints(tsi_stmt(i), pending));
      if (is_new_statement) {
        tsi_link_before(&i, Tell(std::exchange(pending, {})), TSI_SAME_STMT);
      }
      for (const auto& [variable, change] : VisitPart(tsi_stmt_ptr(i))) {
        Note(pending, variable, change);
      }
    }
    return pending;
  }

  // Whether the statement gives another target to a variable whose new memory
  // the runtime does not know yet.
  static bool Repoints(tree statement, const Changes& pending) {
    return AnyNode(statement, [&](tree node) {
      if (TREE_CODE(node) != MODIFY_EXPR) return false;
      tree object = StripCasts(TREE_OPERAND(node, 0));
      tree type = TREE_TYPE(object);
      return (IsHolder(type) ||
              (POINTER_TYPE_P(type) &&
               !(TREE_CODE(object) == COMPONENT_REF &&
                 NameOf(TREE_OPERAND(object, 1)) == "_vptr"))) &&
             std::ranges::count(pending, std::pair(WatchedAround(object),
                                                   Change::kAllocated)) > 0;
    });
  }

  // A procedure seldom allocates its argument, so that is checked first. New
  // memory may lie where the old did, but then it is no longer present.
  static tree AroundCall(tree code, const Changes& changes, Value value) {
    Scope scope;
    std::vector<tree> before;
    const auto state = [](tree variable) {
      const Section whole = WholeOf(variable);
      return Guarded(whole.guard, Guarded(IsNonZero(whole.pointer),
                                          Plus(whole.pointer,
                                               Times(whole.Span(), Word(3)))));
    };
    for (const auto& [variable, change] : changes) {
      before.push_back(change == Change::kByCall ? scope.Keep(state(variable))
                                                 : NULL_TREE);
    }
    tree result = value == Value::kUsed ? scope.Keep(code) : NULL_TREE;
    if (!result) scope.Add(code);
    for (size_t i = 0; i < changes.size(); ++i) {
      tree variable = changes[i].first;
      tree is_same = before[i] ? Both(build2(EQ_EXPR, boolean_type_node,
                                             before[i], state(variable)),
                                      IsPresent(variable))
                               : boolean_false_node;
      scope.Add(If(is_same, EmptyStatement(), Tell({changes[i]})));
    }
    return scope.Finish(result);
  }

  static Directive Here() {
    const expanded_location where = expand_location(input_location);
    return {.file = where.file ? where.file : "", .line = where.line};
  }

  static tree IsPresent(tree variable) {
    const Directive directive = Here();
    Site site(accx_site_is_present, directive);
    site.AddData(accx_item_present, WholeOf(variable), 0, NameOf(variable));
    Scope scope;
    return scope.Finish(IsNonZero(Call(Routine::kExecute, site.Finish(scope))));
  }

  static tree Tell(const Changes& changes) {
    const Directive directive = Here();
    Scope scope;
    for (const auto& [variable, change] : changes) {
      Section whole = WholeOf(variable);
      if (whole.links.empty()) continue;  // Of unknown rank, or a procedure.
      Site site(accx_site_declared_changed, directive);
      if (change == Change::kAssigned && HasPointerAttribute(whole.object)) {
        site.AddPointer(accx_item_attach, whole.links.back(), 0,
                        NameOf(variable));
      } else {
        site.AddData(accx_item_create, whole, accx_item_has_pointer,
                     NameOf(variable));
      }
      if (!MayStandForDeclared(variable)) {
        scope.Add(Call(Routine::kExecute, site.Finish(scope)));
        continue;
      }
      Scope call;
      call.Add(Call(Routine::kDeclaredChanged, site.Finish(call)));
      tree is_declared = IsNonZero(
          Call(Routine::kIsDeclared, {AddressOf(whole.links.back().pointer)}));
      scope.Add(
          If(Both(IsLinked(Routine::kIsDeclared), is_declared), call.Finish()));
    }
    return scope.Finish();
  }
};

// gfortran's own temporaries are never mapped.
bool IsProgramsMemory(tree pointer) {
  return AnyNode(pointer, [](tree node) {
    return IsVariable(node) && !DECL_ARTIFICIAL(node);
  });
}

void WatchFrees(tree* body) {
  Walk(body, [](tree* node) {
    if (IsComputeConstruct(*node)) return Next::kSkip;
    if (!IsCallOf(*node, {BUILT_IN_FREE, BUILT_IN_REALLOC}) ||
        !IsProgramsMemory(CALL_EXPR_ARG(*node, 0))) {
      return Next::kEnter;
    }
    tree call =
        Call(Routine::kFreeing, {unshare_expr(CALL_EXPR_ARG(*node, 0))});
    *node = build2(COMPOUND_EXPR, TREE_TYPE(*node),
                   If(IsLinked(Routine::kFreeing), call), *node);
    return Next::kSkip;
  });
}

}  // namespace

void NoteDeclared(const Named& named, Scope& entry) {
  const Section& section = named.section;
  const bool creates = named.clause <= Clause::kCreate ||
                       named.clause == Clause::kDeviceResident;
  if (lang_GNU_Fortran() && creates && section.pointer &&
      !section.names_member) {
    AddAttribute(section.variable, kDeclared);
  }
  tree variable = section.object;
  if (!lang_GNU_Fortran() || !section.pointer || !VAR_P(variable) ||
      is_global_var(variable) || !HasPointerAttribute(variable)) {
    return;
  }
  // A local pointer starts undefined, and must not seem to have a target.
  for (tree pointer : {section.pointer, MemberOf(variable, "_vptr")}) {
    if (pointer) entry.Add(Assign(pointer, null_pointer_node));
  }
}

void WatchLifetimes(tree function) {
  if (lang_GNU_Fortran()) {
    DeclareWatcher().Visit(&BIND_EXPR_BODY(DECL_SAVED_TREE(function)));
    WatchFrees(&DECL_SAVED_TREE(function));
  }
  WatchLocals(function);
}

}  // namespace libacc::plugin
