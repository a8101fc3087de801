#include "tools/installed/compiler/plugin/foreign_constants.h"

#include "include/accx_facts.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/routines.h"
#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {
namespace {

constexpr int kBeforeOtherConstructors = MAX_RESERVED_INIT_PRIORITY + 1;

bool IsForeignConstant(tree node) {
  return VAR_P(node) && DECL_EXTERNAL(node) && TREE_READONLY(node) &&
         !DECL_ARTIFICIAL(node) && !IsOnDevice(node);
}

bool IsAddressOfTypeTable(tree node) {
  return TREE_CODE(node) == ADDR_EXPR && IsTypeTable(TREE_OPERAND(node, 0));
}

class Copier {
 public:
  void VisitRoutine(tree function) {
    Rewrite(&DECL_SAVED_TREE(function), [&](tree node) {
      return IsForeignConstant(node) || IsAddressOfTypeTable(node)
                 ? CopyOf(node)
                 : NULL_TREE;
    });
  }

  // The GPU's linker would look for the tables that a first value names.
  void DeferTypeTables(tree object, tree* value) {
    if (IsAddressOfTypeTable(StripCasts(*value))) {
      append_to_statement_list(Assign(object, *value), &start_);
      *value = build_zero_cst(TREE_TYPE(*value));
    } else if (TREE_CODE(*value) == CONSTRUCTOR &&
               TREE_CODE(TREE_TYPE(*value)) == RECORD_TYPE) {
      *value = unshare_expr(*value);
      for (unsigned i = 0; i < CONSTRUCTOR_NELTS(*value); ++i) {
        constructor_elt* const part = CONSTRUCTOR_ELT(*value, i);
        DeferTypeTables(Member(object, part->index), &part->value);
      }
    }
  }

  void Finish() const {
    if (start_)
      cgraph_build_static_cdtor('I', start_, kBeforeOtherConstructors);
  }

 private:
  // Of a constant, or of the address of a table.
  tree CopyOf(tree value) {
    tree variable = VAR_P(value) ? value : TREE_OPERAND(value, 0);
    tree& copy = copies_[variable];
    if (copy) return copy;
    const std::string name =
        ACCX_CONSTANT_PREFIX + std::to_string(DECL_UID(variable));
    copy = build_decl(DECL_SOURCE_LOCATION(variable), VAR_DECL,
                      get_identifier(name.c_str()),
                      TYPE_MAIN_VARIANT(TREE_TYPE(value)));
    TREE_STATIC(copy) = TREE_USED(copy) = TREE_ADDRESSABLE(copy) = true;
    DECL_ARTIFICIAL(copy) = true;
    varpool_node::finalize_decl(copy);
    DeclareOnDevice(copy);
    append_to_statement_list(
        value != variable
            ? Assign(copy, value)
            : build_call_expr(builtin_decl_explicit(BUILT_IN_MEMCPY), 3,
                              AddressOf(copy), AddressOf(value),
                              DECL_SIZE_UNIT(copy)),
        &start_);
    return copy;
  }

  std::unordered_map<tree, tree> copies_;
  tree start_ = NULL_TREE;  // What the program does as it starts.
};

}  // namespace

void CopyForeignConstants(std::span<const tree> functions) {
  Copier copier;
  varpool_node* node;
  FOR_EACH_VARIABLE(node) {
    tree global = node->decl;
    if (IsOnDevice(global) && DECL_INITIAL(global) && !TREE_READONLY(global) &&
        !DECL_EXTERNAL(global))
      copier.DeferTypeTables(global, &DECL_INITIAL(global));
  }
  for (tree function : functions) {
    if (IsRoutine(function)) copier.VisitRoutine(function);
  }
  copier.Finish();
}

}  // namespace libacc::plugin
