#include "tools/installed/compiler/plugin/device_pointers.h"

#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/routines.h"
// GCC's other headers come after its main ones.
#include "varasm.h"

namespace libacc::plugin {
namespace {

constexpr char kAimed[] = "accx aimed on device";

// Whether a dummy argument of the type may be a pointer.
bool MayBePointer(tree type) {
  return POINTER_TYPE_P(type) || (IsHolder(type) && !IsAssumedShape(type));
}

// The objects that a node may aim elsewhere, if they are or have pointers.
std::vector<tree> ObjectsSetBy(tree node) {
  std::vector<tree> objects;
  if (TREE_CODE(node) == MODIFY_EXPR) {
    tree object = StripCasts(TREE_OPERAND(node, 0));
    if (TREE_CODE(object) == COMPONENT_REF &&
        IsDescriptor(TREE_TYPE(TREE_OPERAND(object, 0)))) {
      if (NameOf(TREE_OPERAND(object, 1)) != "data") return {};
      object = TREE_OPERAND(object, 0);
    }
    objects.push_back(object);
  } else if (TREE_CODE(node) == CALL_EXPR && CALL_EXPR_FN(node)) {
    tree parameter = TYPE_ARG_TYPES(TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(node))));
    for (int i = 0; parameter && i < call_expr_nargs(node);
         ++i, parameter = TREE_CHAIN(parameter)) {
      tree type = TREE_VALUE(parameter);
      if (POINTER_TYPE_P(type) && MayBePointer(TREE_TYPE(type)))
        objects.push_back(
            build_fold_indirect_ref(StripCasts(CALL_EXPR_ARG(node, i))));
    }
  }
  return objects;
}

void NoteIfVariable(tree object) {
  tree variable = TREE_CODE(object) == INDIRECT_REF
                      ? StripCasts(TREE_OPERAND(object, 0))
                      : object;
  if (IsVariable(variable) && !DECL_ARTIFICIAL(variable) &&
      IsDescriptor(TREE_TYPE(object)) && HasPointerAttribute(object)) {
    AddAttribute(variable, kAimed);
  }
}

// Weak, and not yet defined.
tree SymbolFor(tree decl) {
  const std::string text = std::string("accx_aims_").append(NameOf(decl));
  tree name = get_identifier(text.c_str());
  if (const varpool_node* known = varpool_node::get_for_asmname(name))
    return known->decl;
  tree symbol = build_decl(input_location, VAR_DECL, name, char_type_node);
  SET_DECL_ASSEMBLER_NAME(symbol, name);
  DECL_EXTERNAL(symbol) = TREE_PUBLIC(symbol) = TREE_USED(symbol) = true;
  DECL_ARTIFICIAL(symbol) = DECL_IGNORED_P(symbol) = true;
  DECL_VISIBILITY(symbol) = VISIBILITY_DEFAULT;
  DECL_VISIBILITY_SPECIFIED(symbol) = true;
  declare_weak(symbol);
  varpool_node::get_create(symbol);
  return symbol;
}

void Publish(tree decl) {
  tree symbol = SymbolFor(decl);
  if (!DECL_EXTERNAL(symbol)) return;
  DECL_EXTERNAL(symbol) = false;
  TREE_STATIC(symbol) = DECL_PRESERVE_P(symbol) = true;
  varpool_node::finalize_decl(symbol);
}

// The assignment of a struct aims all of its pointers.
void PublishMembers(tree type) {
  while (TREE_CODE(type) == ARRAY_TYPE) type = TREE_TYPE(type);
  if (TREE_CODE(type) != RECORD_TYPE || IsHolder(type)) return;
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
    if (IsHolder(TREE_TYPE(field))) Publish(field);
    PublishMembers(TREE_TYPE(field));
  }
}

void PublishAimedBy(tree code) {
  const std::unordered_set<tree> locals = DeclaredIn(code);
  Walk(&code, [&](tree* node) {
    for (tree object : ObjectsSetBy(*node)) {
      if (locals.contains(get_base_address(object))) continue;
      PublishMembers(TREE_TYPE(object));
      if (TREE_CODE(object) == COMPONENT_REF &&
          IsClassContainer(TREE_TYPE(TREE_OPERAND(object, 0)))) {
        object = TREE_OPERAND(object, 0);
      }
      if (!MayBePointer(TREE_TYPE(object))) continue;
      if (TREE_CODE(object) == COMPONENT_REF) Publish(TREE_OPERAND(object, 1));
      if (VAR_P(object) && is_global_var(object)) Publish(object);
    }
    return Next::kEnter;
  });
}

}  // namespace

void FindPointersAimedOnDevice(tree function) {
  if (!lang_GNU_Fortran()) return;
  Walk(&DECL_SAVED_TREE(function), [](tree* construct) {
    if (!IsComputeConstruct(*construct)) return Next::kEnter;
    // In a loop, each iteration means a pointer of its own.
    Walk(&OMP_BODY(*construct), [](tree* node) {
      std::ranges::for_each(ObjectsSetBy(*node), NoteIfVariable);
      return TREE_CODE(*node) == OACC_LOOP || TREE_CODE(*node) == LOOP_EXPR
                 ? Next::kSkip
                 : Next::kEnter;
    });
    return Next::kSkip;
  });
}

tree IsAimedAnywhere(tree pointer) {
  return IsNonZero(AddressOf(SymbolFor(TREE_CODE(pointer) == COMPONENT_REF
                                           ? TREE_OPERAND(pointer, 1)
                                           : pointer)));
}

void PublishAimedPointers(std::span<const tree> functions) {
  for (tree function : functions) {
    if (IsRoutine(function)) PublishAimedBy(DECL_SAVED_TREE(function));
    Walk(&DECL_SAVED_TREE(function), [](tree* node) {
      if (!IsComputeConstruct(*node)) return Next::kEnter;
      PublishAimedBy(*node);
      return Next::kSkip;
    });
  }
}

bool IsAimedOnDevice(const Section& section) {
  return section.pointer && !section.names_member && section.variable &&
         HasAttribute(section.variable, kAimed);
}

}  // namespace libacc::plugin
