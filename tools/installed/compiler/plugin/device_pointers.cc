#include "tools/installed/compiler/plugin/device_pointers.h"

#include "tools/installed/compiler/plugin/gfortran.h"

namespace libacc::plugin {
namespace {

constexpr char kAimed[] = "accx aimed on device";

void NoteAssignment(tree object) {
  object = StripCasts(object);
  if (TREE_CODE(object) == COMPONENT_REF &&
      NameOf(TREE_OPERAND(object, 1)) == "data") {
    object = TREE_OPERAND(object, 0);
  }
  tree variable = TREE_CODE(object) == INDIRECT_REF
                      ? StripCasts(TREE_OPERAND(object, 0))
                      : object;
  if (IsVariable(variable) && !DECL_ARTIFICIAL(variable) &&
      IsDescriptor(TREE_TYPE(object)) && HasPointerAttribute(object)) {
    AddAttribute(variable, kAimed);
  }
}

}  // namespace

void FindPointersAimedOnDevice(tree function) {
  if (!lang_GNU_Fortran()) return;
  Walk(&DECL_SAVED_TREE(function), [](tree* construct) {
    if (!IsComputeConstruct(*construct)) return Next::kEnter;
    // In a loop, each iteration means a pointer of its own.
    Walk(&OMP_BODY(*construct), [](tree* node) {
      if (TREE_CODE(*node) == MODIFY_EXPR)
        NoteAssignment(TREE_OPERAND(*node, 0));
      return TREE_CODE(*node) == OACC_LOOP || TREE_CODE(*node) == LOOP_EXPR
                 ? Next::kSkip
                 : Next::kEnter;
    });
    return Next::kSkip;
  });
}

bool IsAimedOnDevice(const Section& section) {
  return section.pointer && !section.names_member && section.variable &&
         HasAttribute(section.variable, kAimed);
}

}  // namespace libacc::plugin
