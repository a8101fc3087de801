#include "tools/installed/compiler/plugin/loops/kept_allocations.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/loops/statements.h"

namespace libacc::plugin {
namespace {

// The descriptor of which `node` is that field; null if it is none.
tree DescriptorAround(tree node, std::string_view field) {
  node = StripCasts(node);
  if (TREE_CODE(node) != COMPONENT_REF) return NULL_TREE;
  tree object = TREE_OPERAND(node, 0);
  return IsDescriptor(TREE_TYPE(object)) &&
                 NameOf(TREE_OPERAND(node, 1)) == field
             ? object
             : NULL_TREE;
}

bool Sets(tree statement, tree array, std::string_view field) {
  tree object = TREE_CODE(statement) == MODIFY_EXPR
                    ? DescriptorAround(TREE_OPERAND(statement, 0), field)
                    : NULL_TREE;
  return object && SameObject(object, array);
}

tree ExtentOf(const ArrayLayout::Dimension& dimension) {
  return Plus(Minus(dimension.upper, dimension.lower), Word(1));
}

tree CopyIfAlike(tree array, tree result, tree otherwise) {
  const ArrayLayout old = LayoutOfDescriptor(array, NULL_TREE);
  const ArrayLayout fresh = LayoutOfDescriptor(result, NULL_TREE);
  tree is_alike = IsNonZero(DataPointerOf(array));
  tree bytes = old.element_bytes;
  for (size_t i = 0; i < old.dimensions.size(); ++i) {
    tree extent = ExtentOf(old.dimensions[i]);
    is_alike = Both(is_alike, build2(EQ_EXPR, boolean_type_node, extent,
                                     ExtentOf(fresh.dimensions[i])));
    bytes = Times(bytes, Max(extent, Word(int64_t{0})));
  }
  Scope copy;
  copy.Add(build_call_expr(builtin_decl_explicit(BUILT_IN_MEMCPY), 3,
                           DataPointerOf(array), DataPointerOf(result),
                           fold_convert(size_type_node, bytes)));
  copy.Add(build_call_expr(builtin_decl_explicit(BUILT_IN_FREE), 1,
                           DataPointerOf(result)));
  return If(is_alike, copy.Finish(), otherwise);
}

// Whether the array may get new memory.
using MayAllocate = std::function<bool(tree array)>;

tree CannotAllocate(tree assignment) {
  const int line =
      expand_location(EXPR_LOC_OR_LOC(assignment, input_location)).line;
  const std::string message =
      "line " + std::to_string(line) +
      ": an assignment in a compute construct cannot allocate its left side; "
      "allocate it with the right shape first";
  tree stop =
      build_fn_decl("_gfortran_runtime_error",
                    build_varargs_function_type_list(
                        void_type_node, const_ptr_type_node, NULL_TREE));
  TREE_THIS_VOLATILE(stop) = true;
  return build_call_expr(
      stop, 1, build_string_literal(message.size() + 1, message.c_str()));
}

// a.dtype = ...; result = a; result.data = 0; library(&result, ...);
// free(a.data); a.data = result.data; ...; a.offset = ...;
void MendLibraryCall(tree block, const MayAllocate& may_allocate) {
  Statements list = StatementsOf(BIND_EXPR_BODY(block));
  const auto release = std::ranges::adjacent_find(list, [](tree a, tree b) {
    if (CalleeOf(a) != "__builtin_free" || TREE_CODE(b) != MODIFY_EXPR)
      return false;
    tree array = DescriptorAround(CALL_EXPR_ARG(a, 0), "data");
    tree result = DescriptorAround(TREE_OPERAND(b, 1), "data");
    return array && result && VAR_P(result) && !DECL_NAME(result) &&
           Sets(b, array, "data");
  });
  if (release == list.end()) return;
  tree array = DescriptorAround(CALL_EXPR_ARG(*release, 0), "data");
  tree result = DescriptorAround(TREE_OPERAND(release[1], 1), "data");
  const auto last = std::find_if(release, list.end(), [&](tree statement) {
    return Sets(statement, array, "offset");
  });
  if (last == list.end()) return;

  const bool allocates = may_allocate(array);
  *release = CopyIfAlike(array, result,
                         allocates ? ListOf(std::span(release, last + 1))
                                   : CannotAllocate(release[1]));
  list.erase(release + 1, last + 1);
  const auto type = std::ranges::find_if(
      list, [&](tree statement) { return Sets(statement, array, "dtype"); });
  if (!allocates && type < release) {
    // So the kernel only reads the array's descriptor.
    *type = Assign(MemberOf(result, "dtype"), TREE_OPERAND(*type, 1));
    std::iter_swap(type, type + 1);
  }
  BIND_EXPR_BODY(block) = ListOf(list);
}

// if (shapes differ) goto allocate; goto done; allocate: ...; done:
void GuardAssignment(tree block, const MayAllocate& may_allocate) {
  Statements list = StatementsOf(BIND_EXPR_BODY(block));
  const auto allocate = std::ranges::find_if(
      list, [](tree node) { return TREE_CODE(node) == LABEL_EXPR; });
  if (allocate == list.end() || allocate == list.begin() ||
      TREE_CODE(list.back()) != LABEL_EXPR ||
      DestinationOf(allocate[-1]) != LABEL_EXPR_LABEL(list.back())) {
    return;
  }
  const auto is_forbidden = [&](tree node) {
    tree array = CalleeOf(node) == "__builtin_realloc"
                     ? DescriptorAround(CALL_EXPR_ARG(node, 0), "data")
                     : NULL_TREE;
    return array && !may_allocate(array);
  };
  const auto found = std::find_if(allocate, list.end(), [&](tree statement) {
    return AnyNode(statement, is_forbidden);
  });
  if (found == list.end()) return;
  tree stop = CannotAllocate(block);
  list.insert(list.erase(allocate + 1, list.end() - 1), stop);
  BIND_EXPR_BODY(block) = ListOf(list);
}

// gfortran inlines `matmul` as a block with indices named __var_N_do, and
//
//   if (a.data) { if (shapes differ) { deallocate; allocate } } else allocate
void GuardInlinedProduct(tree block, const MayAllocate& may_allocate) {
  tree index = BIND_EXPR_VARS(block);
  if (!index || !NameOf(index).starts_with("__var_") ||
      !NameOf(index).ends_with("_do")) {
    return;
  }
  Walk(&BIND_EXPR_BODY(block), [&](tree* node) {
    if (TREE_CODE(*node) != COND_EXPR ||
        TREE_CODE(COND_EXPR_COND(*node)) != NE_EXPR) {
      return Next::kEnter;
    }
    tree array =
        DescriptorAround(TREE_OPERAND(COND_EXPR_COND(*node), 0), "data");
    if (!array || may_allocate(array)) return Next::kEnter;
    Walk(node, [&](tree* part) {
      if (TREE_CODE(*part) != BIND_EXPR) return Next::kEnter;
      if (AnyNode(*part, [&](tree each) { return Sets(each, array, "data"); }))
        *part = CannotAllocate(*node);
      return Next::kSkip;
    });
    return Next::kSkip;
  });
}

// The variable of `a`, `s%a` or `s(i)%a`, which may be a dummy argument.
tree RootOf(tree array) {
  while (handled_component_p(array) || IsDereference(array))
    array = StripCasts(TREE_OPERAND(array, 0));
  return array;
}

void KeepInKernel(tree* code, const std::unordered_set<tree>& locals,
                  bool is_split) {
  const MayAllocate may_allocate = [&](tree array) {
    tree root = RootOf(array);
    // A component's descriptor stays on the device for later kernels.
    return locals.contains(root) ||
           (DECL_P(root) && HasAttribute(root, kPrivate)) ||
           (handled_component_p(array) && !is_split);
  };
  Walk(code, [&](tree* node) {
    if (TREE_CODE(*node) == OACC_LOOP && is_split) {
      KeepInKernel(&OMP_FOR_BODY(*node), locals, /*is_split=*/false);
      return Next::kSkip;
    }
    if (TREE_CODE(*node) != BIND_EXPR) return Next::kEnter;
    KeepInKernel(&BIND_EXPR_BODY(*node), locals, is_split);
    MendLibraryCall(*node, may_allocate);
    GuardAssignment(*node, may_allocate);
    GuardInlinedProduct(*node, may_allocate);
    return Next::kSkip;
  });
}

}  // namespace

void KeepAllocations(tree* code) {
  Walk(code, [](tree* node) {
    if (IsComputeConstruct(*node)) return Next::kSkip;
    if (TREE_CODE(*node) != BIND_EXPR) return Next::kEnter;
    KeepAllocations(&BIND_EXPR_BODY(*node));
    MendLibraryCall(*node, [](tree /*array*/) { return true; });
    return Next::kSkip;
  });
}

void KeepDeviceAllocations(tree construct) {
  KeepInKernel(&OMP_BODY(construct), DeclaredIn(construct),
               TREE_CODE(construct) == OACC_KERNELS);
}

}  // namespace libacc::plugin
