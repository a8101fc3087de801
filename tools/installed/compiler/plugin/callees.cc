#include "tools/installed/compiler/plugin/callees.h"

#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/trees.h"
// GCC's other headers come after its main ones.
#include "tree-nested.h"

namespace libacc::plugin {
namespace {

constexpr int kDeepestCall = 4;

// The pointer through which a reference goes; null if there is none.
tree PointerOf(tree reference) {
  while (handled_component_p(reference)) reference = TREE_OPERAND(reference, 0);
  return TREE_CODE(reference) == INDIRECT_REF
             ? OriginOf(TREE_OPERAND(reference, 0))
             : NULL_TREE;
}

// By `const` or INTENT(IN). gfortran has two letters for each argument.
bool PromisesToRead(tree function, int argument) {
  tree type = TREE_TYPE(function);
  if (tree spec = lookup_attribute("fn spec", TYPE_ATTRIBUTES(type))) {
    const std::string_view letters =
        TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(spec)));
    const size_t at = 2 * (static_cast<size_t>(argument) + 1);
    if (at < letters.size() && TOLOWER(letters[at]) == 'r') return true;
  }
  tree parameter = chain_index(argument, TYPE_ARG_TYPES(type));
  return parameter && POINTER_TYPE_P(TREE_VALUE(parameter)) &&
         TYPE_READONLY(TREE_TYPE(TREE_VALUE(parameter)));
}

Answer WritesThrough(tree call, int argument, int depth) {
  tree function = get_callee_fndecl(call);
  if (function && PromisesToRead(function, argument)) return Answer::kNo;
  if (!function || !DECL_SAVED_TREE(function) || depth == kDeepestCall)
    return Answer::kUnknown;
  tree parameter = chain_index(argument, DECL_ARGUMENTS(function));
  if (!parameter) return Answer::kUnknown;
  // The parameter, and the local pointers that get its value.
  std::unordered_set<tree> names = {parameter};
  const auto leads_there = [&](tree address) {
    address = OriginOf(address);
    return names.contains(TREE_CODE(address) == ADDR_EXPR
                              ? PointerOf(TREE_OPERAND(address, 0))
                              : address);
  };
  Answer answer = Answer::kNo;
  const auto copy_to = [&](tree target, tree value) {
    if (!value || !leads_there(value)) return;
    if (VAR_P(target)) {
      names.insert(target);
    } else {
      answer = std::max(answer, Answer::kUnknown);
    }
  };
  AnyNode(DECL_SAVED_TREE(function), [&](tree node) {
    if (TREE_CODE(node) == CALL_EXPR) {
      for (int i = 0; i < call_expr_nargs(node); ++i) {
        if (leads_there(CALL_EXPR_ARG(node, i)))
          answer = std::max(answer, WritesThrough(node, i, depth + 1));
      }
    } else if (TREE_CODE(node) == DECL_EXPR && VAR_P(DECL_EXPR_DECL(node))) {
      copy_to(DECL_EXPR_DECL(node), DECL_INITIAL(DECL_EXPR_DECL(node)));
    } else if (IsWrite(node)) {
      copy_to(TREE_OPERAND(node, 0), TREE_OPERAND(node, 1));
      if (names.contains(PointerOf(TREE_OPERAND(node, 0))))
        answer = Answer::kYes;
    } else if (TREE_CODE(node) >= OMP_ATOMIC &&
               TREE_CODE(node) <= OMP_ATOMIC_CAPTURE_NEW &&
               AnyNode(TREE_OPERAND(node, 0),
                       [&](tree part) { return names.contains(part); })) {
      answer = Answer::kYes;
    }
    return answer == Answer::kYes;
  });
  return answer;
}

bool HoldsPointer(tree type) {
  type = strip_array_types(type);
  if (!RECORD_OR_UNION_TYPE_P(type)) return POINTER_TYPE_P(type);
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) == FIELD_DECL && HoldsPointer(TREE_TYPE(field)))
      return true;
  }
  return false;
}

}  // namespace

Answer WritesThrough(tree call, int argument) {
  return WritesThrough(call, argument, 0);
}

bool MayKeepAddress(tree call) {
  if (HoldsPointer(TREE_TYPE(call))) return true;
  for (int i = 0; i < call_expr_nargs(call); ++i) {
    tree type = TREE_TYPE(StripCasts(CALL_EXPR_ARG(call, i)));
    if (!POINTER_TYPE_P(type) || IsHolder(TREE_TYPE(type)) ||
        !HoldsPointer(TREE_TYPE(type)))
      continue;
    // In Fortran that is rare, and takes a target.
    if (WritesThrough(call, i) >=
        (lang_GNU_Fortran() ? Answer::kYes : Answer::kUnknown))
      return true;
  }
  return false;
}

std::vector<tree> ContainedProcedures() {
  std::vector<tree> procedures;
  cgraph_node* node = cgraph_node::get(current_function_decl);
  for (node = node ? first_nested_function(node) : nullptr; node;
       node = next_nested_function(node)) {
    procedures.push_back(node->decl);
  }
  return procedures;
}

}  // namespace libacc::plugin
