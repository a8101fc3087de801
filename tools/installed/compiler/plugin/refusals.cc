#include "tools/installed/compiler/plugin/refusals.h"

#include "tools/installed/compiler/plugin/classes.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/loops/effects.h"

namespace libacc::plugin {
namespace {

bool IsWideReal(tree type) {
  if (TREE_CODE(type) == COMPLEX_TYPE) type = TREE_TYPE(type);
  return SCALAR_FLOAT_TYPE_P(type) &&
         TYPE_PRECISION(type) > TYPE_PRECISION(double_type_node);
}

// GCC's driver says so to its compilers only in this way.
bool IsOffloading() { return getenv("OFFLOAD_TARGET_NAMES") != nullptr; }

void RefuseWideReals(tree code) {
  const std::unordered_set<tree> locals = DeclaredIn(code);
  const bool is_kernel = IsComputeConstruct(code);
  AnyNode(code, [&](tree node) {
    if ((!IsVariable(node) && !REFERENCE_CLASS_P(node)) ||
        !IsWideReal(TREE_TYPE(node))) {
      return false;
    }
    tree root = node;
    while (handled_component_p(root)) root = TREE_OPERAND(root, 0);
    if (DECL_P(root) &&
        (locals.contains(root) || (!is_kernel && !is_global_var(root)))) {
      return false;
    }
    if (!DECL_P(root)) root = OriginOf(TREE_OPERAND(root, 0));
    const std::string name(DECL_P(root) ? NameOf(root) : "");
    error_at(input_location,
             "the GPU has no real type wider than double precision, as %qs "
             "has here; use double precision, or %<-acc=host%>",
             name.empty() ? "this data" : name.c_str());
    return true;
  });
}

// No error, since GCC may yet resolve the call, or the kernel make the object.
void NoteVirtualCall(tree code) {
  AnyNode(code, [](tree node) {
    if (TREE_CODE(node) != CALL_EXPR || !CALL_EXPR_FN(node) ||
        TREE_CODE(CALL_EXPR_FN(node)) != OBJ_TYPE_REF) {
      return false;
    }
    inform(EXPR_LOC_OR_LOC(node, input_location),
           "on the GPU, a virtual call faults if the host made the object; "
           "name the class in the call, or make the function %<final%>");
    return true;
  });
}

// A kernel gets the size and hash of its variables' types as arguments.
void NoteTypeTable(tree code) {
  const auto calls_through_table = [](tree node) {
    return TREE_CODE(node) == CALL_EXPR &&
           AnyNode(CALL_EXPR_FN(node), TablePointerOf);
  };
  if (AnyNode(code, calls_through_table)) {
    inform(input_location,
           "on the GPU, a call of a binding that may be overridden faults; "
           "call the procedure itself, or make it %<non_overridable%>");
  } else if (!IsComputeConstruct(code) && AnyNode(code, TablePointerOf)) {
    inform(input_location,
           "on the GPU, a routine faults where it needs the size of a dynamic "
           "type, as in a polymorphic array; use %<type%> for %<class%>");
  }
}

bool MayChange(tree variable, const Effects& effects) {
  return !IsPlainScalar(variable) || effects.written.contains(variable) ||
         effects.atomic.contains(variable);
}

// A contained procedure sees a copy of its host's variables as they were at the
// launch.
void RefuseHostAssociation(tree construct, tree code,
                           std::unordered_set<tree>& seen) {
  Walk(&code, [&](tree* node) {
    if (TREE_CODE(*node) != FUNCTION_DECL || !DECL_SAVED_TREE(*node) ||
        !decl_function_context(*node) || !seen.insert(*node).second) {
      return Next::kEnter;
    }
    tree procedure = *node;
    tree body = DECL_SAVED_TREE(procedure);
    const Effects effects = EffectsOf(std::vector{body, construct});
    AnyNode(body, [&](tree variable) {
      if (!IsVariable(variable) || is_global_var(variable) ||
          DECL_CONTEXT(variable) != DECL_CONTEXT(procedure) ||
          (DECL_CONTEXT(variable) == current_function_decl &&
           !POINTER_TYPE_P(TREE_TYPE(variable)) &&
           !MayChange(variable, effects))) {
        return false;
      }
      error_at(input_location,
               "%qD cannot share %qD with its host on the device; pass it as "
               "an argument",
               procedure, DummyArgumentOf(variable));
      return true;
    });
    RefuseHostAssociation(construct, body, seen);
    return Next::kEnter;
  });
}

}  // namespace

void RefuseWhatTheGpuLacks(tree code) {
  if (lang_GNU_Fortran() && IsComputeConstruct(code)) {
    std::unordered_set<tree> seen;
    RefuseHostAssociation(code, code, seen);
  }
  if (!IsOffloading()) return;
  RefuseWideReals(code);
  if (lang_GNU_Fortran()) NoteTypeTable(code);
  if (!lang_GNU_CXX()) return;
  NoteVirtualCall(code);
  if (AnyNode(code, FindsVirtualBase)) {
    error_at(input_location,
             "the GPU cannot reach a member of a virtual base class; use a "
             "local copy of the member, or a pointer to it");
  }
}

}  // namespace libacc::plugin
