#include "tools/installed/compiler/plugin/loops/kept_allocations.h"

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

// gfortran's statements are
//
//   a.dtype = ...; result = a; result.data = 0; library(&result, ...);
//   free(a.data); a.data = result.data; ...; a.offset = ...;
//
// `may_allocate` tells whether the last line can stay for other shapes.
void KeepAllocation(tree* code, const std::function<bool(tree)>& may_allocate) {
  Statements list = StatementsOf(*code);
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
  input_location = EXPR_LOC_OR_LOC(release[1], input_location);
  *release = CopyIfAlike(
      array, result,
      allocates ? ListOf(std::span(release, last + 1)) : CannotAllocate());
  list.erase(release + 1, last + 1);
  const auto type = std::ranges::find_if(
      list, [&](tree statement) { return Sets(statement, array, "dtype"); });
  if (!allocates && type < release) {
    // So the kernel only reads the array's descriptor.
    *type = Assign(MemberOf(result, "dtype"), TREE_OPERAND(*type, 1));
    std::iter_swap(type, type + 1);
  }
  *code = ListOf(list);
}

void KeepAllocationsIn(tree* code, tree construct) {
  Walk(code, [&](tree* node) {
    if (IsComputeConstruct(*node)) {
      KeepAllocationsIn(&OMP_BODY(*node), *node);
      return Next::kSkip;
    }
    if (TREE_CODE(*node) != BIND_EXPR) return Next::kEnter;
    KeepAllocationsIn(&BIND_EXPR_BODY(*node), construct);
    KeepAllocation(&BIND_EXPR_BODY(*node), [&](tree array) {
      return !construct || DeclaredIn(construct).contains(array);
    });
    return Next::kSkip;
  });
}

}  // namespace

void KeepAllocations(tree* code) { KeepAllocationsIn(code, NULL_TREE); }

tree CannotAllocate() {
  const std::string message =
      "line " + std::to_string(expand_location(input_location).line) +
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

}  // namespace libacc::plugin
