#include "tools/installed/compiler/plugin/local_lifetimes.h"

#include "tools/installed/compiler/plugin/device_pointers.h"
#include "tools/installed/compiler/plugin/site.h"

namespace libacc::plugin {
namespace {

// On a variable of a fixed size. One whose size is known only at run time is
// reached through a pointer, so this is on its function.
constexpr char kEntered[] = "accx entered";

void Mark(tree decl) {
  if (!HasAttribute(decl, kEntered)) AddAttribute(decl, kEntered);
}

bool IsLocal(tree variable) {
  return variable && IsVariable(variable) && !is_global_var(variable) &&
         DECL_SIZE_UNIT(variable);
}

void NoteIfLocal(tree variable) {
  if (IsLocal(variable) && TREE_CONSTANT(DECL_SIZE_UNIT(variable)))
    Mark(variable);
}

void NoteEnteringCalls(tree function) {
  Walk(&DECL_SAVED_TREE(function), [&](tree* node) {
    const std::string_view callee = CalleeOf(*node);
    if (callee.starts_with("acc_") && call_expr_nargs(*node) > 0 &&
        (callee.find("copyin") != callee.npos ||
         callee.find("create") != callee.npos)) {
      Mark(function);
      tree address = OriginOf(CALL_EXPR_ARG(*node, 0));
      if (TREE_CODE(address) == ADDR_EXPR) {
        NoteIfLocal(get_base_address(TREE_OPERAND(address, 0)));
      }
    }
    return Next::kEnter;
  });
}

tree Expire(tree variable) {
  return Call(
      Routine::kExpiring,
      {AddressOf(variable), Word(unshare_expr(DECL_SIZE_UNIT(variable)))});
}

tree Expiring(tree body, tree variables) {
  for (tree variable = variables; variable; variable = DECL_CHAIN(variable)) {
    if (IsVariable(variable) && HasAttribute(variable, kEntered))
      body = Finally(body, Expire(variable));
  }
  return body;
}

// A variable of a run-time size has an address only from its declaration on.
void ExpireAfterDeclaration(tree list) {
  for (auto i = tsi_start(list); !tsi_end_p(i); tsi_next(&i)) {
    tree variable = VariableArrayOf(tsi_stmt(i));
    if (!IsLocal(variable)) continue;
    append_to_statement_list_force(Finally(TakeRest(i), Expire(variable)),
                                   &list);
    return;
  }
}

}  // namespace

void NoteEntered(const Section& section) {
  if (section.object && (section.links.empty() || IsAimedOnDevice(section))) {
    NoteIfLocal(get_base_address(section.object));
  }
  if (IsLocal(section.variable)) Mark(DECL_CONTEXT(section.variable));
}

void WatchLocals(tree function) {
  NoteEnteringCalls(function);
  // The main program's own variables last as long as the program.
  const bool is_main =
      lang_GNU_Fortran()
          ? id_equal(DECL_ASSEMBLER_NAME(function), "MAIN__")
          : NameOf(function) == "main" && DECL_FILE_SCOPE_P(function);
  tree* const body = &DECL_SAVED_TREE(function);
  tree lasting = NULL_TREE;
  Walk(body, [&](tree* node) {
    if (IsComputeConstruct(*node)) return Next::kSkip;
    if (TREE_CODE(*node) == BIND_EXPR) {
      tree& statements = BIND_EXPR_BODY(*node);
      if (is_main && BIND_EXPR_BLOCK(*node) == DECL_INITIAL(function)) {
        lasting = statements;
      } else {
        statements = Expiring(statements, BIND_EXPR_VARS(*node));
      }
    } else if (TREE_CODE(*node) == STATEMENT_LIST && *node != lasting &&
               HasAttribute(function, kEntered)) {
      ExpireAfterDeclaration(*node);
    }
    return Next::kEnter;
  });
  tree* const statements =
      TREE_CODE(*body) == BIND_EXPR ? &BIND_EXPR_BODY(*body) : body;
  *statements = Expiring(*statements, DECL_ARGUMENTS(function));
}

}  // namespace libacc::plugin
