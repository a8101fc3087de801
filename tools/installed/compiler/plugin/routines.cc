#include "tools/installed/compiler/plugin/routines.h"

#include "tools/installed/compiler/marker/marker.h"
#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/trees.h"
// GCC's other headers come after its main ones.
#include "context.h"
#include "omp-general.h"
#include "omp-offload.h"
#include "plugin.h"

namespace libacc::plugin {
namespace {

constexpr char kOnDevice[] = "omp declare target";

void CompileForDevice(tree decl) {
  if (!HasAttribute(decl, kOnDevice)) AddAttribute(decl, kOnDevice);
  if (symtab_node* const symbol = symtab_node::get(decl)) {
    symbol->offloadable = true;
    g->have_offload |= ENABLE_OFFLOADING;
  }
}

// Only a constant can be on both sides with no `declare`.
bool IsConstantTable(tree node) {
  return VAR_P(node) && TREE_STATIC(node) && TREE_READONLY(node) &&
         DECL_INITIAL(node) && !HasAttribute(node, kOnDevice) &&
         !(lang_GNU_Fortran() && DECL_EXTERNAL(node));
}

// GCC looks for the attribute on the member of a common block, too.
bool IsInDeclaredBlock(tree node) {
  if (!VAR_P(node) || !DECL_HAS_VALUE_EXPR_P(node) ||
      HasAttribute(node, kOnDevice))
    return false;
  tree block = get_base_address(DECL_VALUE_EXPR(node));
  return VAR_P(block) && HasAttribute(block, kOnDevice);
}

// C++ makes one constructor or destructor an alias of another.
tree DefinitionOf(tree function) {
  cgraph_node* const node = cgraph_node::get(function);
  if (!node || !node->alias) return function;
  if (node->analyzed) return node->ultimate_alias_target()->decl;
  return node->alias_target && DECL_P(node->alias_target) ? node->alias_target
                                                          : function;
}

// The GPU has no aliases, so it gets a body that calls the other function.
void DefineAlias(tree alias, tree target) {
  cgraph_node* const node = cgraph_node::get(alias);
  tree group = node->get_comdat_group();
  node->remove_from_same_comdat_group();
  node->remove_all_references();
  node->alias = node->cpp_implicit_alias = node->analyzed = node->definition =
      false;
  node->alias_target = NULL_TREE;
  if (group) node->set_comdat_group(DECL_ASSEMBLER_NAME(alias));

  std::vector<tree> arguments;
  for (tree each = DECL_ARGUMENTS(alias); each; each = DECL_CHAIN(each))
    arguments.push_back(each);
  DECL_SAVED_TREE(alias) =
      build_call_array(void_type_node, build_fold_addr_expr(target),
                       static_cast<int>(arguments.size()), arguments.data());
  DECL_INITIAL(alias) = make_node(BLOCK);
  BLOCK_SUPERCONTEXT(DECL_INITIAL(alias)) = alias;
  DECL_RESULT(alias) = build_decl(DECL_SOURCE_LOCATION(alias), RESULT_DECL,
                                  NULL_TREE, void_type_node);
  DECL_CONTEXT(DECL_RESULT(alias)) = alias;
  if (!DECL_STRUCT_FUNCTION(alias)) {
    push_struct_function(alias);
    pop_cfun();
  }
  cgraph_node::finalize_function(alias, /*no_collect=*/true);
}

void MakeRoutine(tree function, omp_clause_code level) {
  tree clauses = NULL_TREE;
  AddClause(&clauses, level);
  oacc_replace_fn_attrib(function, oacc_build_routine_dims(clauses));
  CompileForDevice(function);
}

// On the GPU a call must match its function exactly. gfortran declares `matmul`
// with too few parameters, and passes `select_string` too wide a count.
void MatchLibraryCall(tree call) {
  tree function = get_callee_fndecl(call);
  if (NameOf(function).starts_with("_gfortran_select_string")) {
    CALL_EXPR_ARG(call, 1) =
        fold_convert(integer_type_node, CALL_EXPR_ARG(call, 1));
  } else if (!NameOf(function).starts_with("_gfortran_matmul_")) {
    return;
  }
  std::vector<tree> types(call_expr_nargs(call));
  for (size_t i = 0; i < types.size(); ++i)
    types[i] = TREE_TYPE(CALL_EXPR_ARG(call, i));
  TREE_TYPE(function) =
      build_function_type_array(TREE_TYPE(TREE_TYPE(function)),
                                static_cast<int>(types.size()), types.data());
  CALL_EXPR_FN(call) = build_fold_addr_expr(function);
}

class Finder {
 public:
  void VisitRoutine(tree function) {
    if (!visited_.insert(function).second) return;
    if (!IsRoutine(function)) MakeRoutine(function, OMP_CLAUSE_SEQ);
    // No object file need hold C's `inline` function, so this one gets a copy.
    if (lang_GNU_C() && DECL_EXTERNAL(function) && DECL_SAVED_TREE(function) &&
        !HasAttribute(function, "gnu_inline")) {
      DECL_EXTERNAL(function) = TREE_PUBLIC(function) = false;
      TREE_STATIC(function) = true;
    }
    if (tree definition = DefinitionOf(function); definition != function) {
      DefineAlias(function, definition);
    }
    Walk(&DECL_SAVED_TREE(function), [&](tree* node) {
      if (IsConstantTable(*node)) CompileForDevice(*node);
      if (IsInDeclaredBlock(*node)) AddAttribute(*node, kOnDevice);
      return VisitNode(*node);
    });
  }

  void VisitKernels(tree function) {
    Walk(&DECL_SAVED_TREE(function), [&](tree* construct) {
      if (!IsComputeConstruct(*construct)) return Next::kEnter;
      Walk(&OMP_BODY(*construct), [&](tree* node) { return VisitNode(*node); });
      return Next::kSkip;
    });
  }

 private:
  Next VisitNode(tree node) {
    if (!CalleeOf(node).empty()) MatchLibraryCall(node);
    if (TREE_CODE(node) == FUNCTION_DECL && !fndecl_built_in_p(node) &&
        DECL_SAVED_TREE(DefinitionOf(node))) {
      VisitRoutine(node);
    }
    return Next::kEnter;
  }

  std::unordered_set<tree> visited_;
};

}  // namespace

bool IsRoutine(tree function) { return oacc_get_fn_attrib(function); }

bool IsOnDevice(tree variable) { return HasAttribute(variable, kOnDevice); }

void DeclareOnDevice(tree variable) {
  CompileForDevice(variable);
  if (ENABLE_OFFLOADING) vec_safe_push(offload_vars, variable);
}

void ListDeclaredGlobals() {
  if (ENABLE_OFFLOADING) return;
  varpool_node* node;
  FOR_EACH_VARIABLE(node) {
    if (DECL_EXTERNAL(node->decl) ||
        (!IsOnDevice(node->decl) &&
         !HasAttribute(node->decl, "omp declare target link"))) {
      continue;
    }
    node->force_output = true;
    vec_safe_push(offload_vars, node->decl);
  }
}

void RegisterRoutineAttribute(void* /*event*/, void* /*data*/) {
  static const attribute_spec kAttribute = {.name = marker::kRoutineAttribute,
                                            .min_length = 1,
                                            .max_length = 1,
                                            .decl_required = true};
  register_attribute(&kAttribute);
}

void FindMemberRoutines(tree function) {
  const auto apply = [](tree* node) {
    if (TREE_CODE(*node) != FUNCTION_DECL || IsRoutine(*node)) {
      return Next::kEnter;
    }
    tree attribute =
        lookup_attribute(marker::kRoutineAttribute, DECL_ATTRIBUTES(*node));
    if (!attribute) return Next::kEnter;
    const std::string_view level =
        TREE_STRING_POINTER(StripCasts(TREE_VALUE(TREE_VALUE(attribute))));
    MakeRoutine(*node, level == "gang"     ? OMP_CLAUSE_GANG
                       : level == "worker" ? OMP_CLAUSE_WORKER
                       : level == "vector" ? OMP_CLAUSE_VECTOR
                                           : OMP_CLAUSE_SEQ);
    return Next::kEnter;
  };
  apply(&function);
  Walk(&DECL_SAVED_TREE(function), apply);
}

void FindDeclaredCommonBlocks() {
  std::set<std::string_view> names;
  varpool_node* node;
  FOR_EACH_VARIABLE(node) {
    std::string_view name = NameOf(node->decl);
    if (!name.starts_with(marker::kCommonPrefix) || !DECL_COMMON(node->decl))
      continue;
    name.remove_prefix(std::string_view(marker::kCommonPrefix).size());
    names.insert(name.empty() ? "__BLNK__" : name);
  }
  FOR_EACH_VARIABLE(node) {
    tree block = node->decl;
    // A variable of a module or procedure may have the same name.
    if (!names.contains(NameOf(block)) || !DECL_FILE_SCOPE_P(block)) continue;
    DeclareOnDevice(block);
  }
}

void FindImplicitRoutines(std::span<const tree> functions) {
  Finder finder;
  std::vector<tree> aliases;
  cgraph_node* node;
  FOR_EACH_FUNCTION(node) {
    if (node->cpp_implicit_alias && IsRoutine(DefinitionOf(node->decl)))
      aliases.push_back(node->decl);
  }
  for (tree alias : aliases) finder.VisitRoutine(alias);
  for (tree function : functions) {
    if (IsRoutine(function)) {
      finder.VisitRoutine(function);
    } else {
      finder.VisitKernels(function);
    }
  }
}

}  // namespace libacc::plugin
