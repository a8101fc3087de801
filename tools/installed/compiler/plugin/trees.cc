#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {
namespace {

// Such a node has an identity, and so can't be copied.
bool ChangesInPlace(tree node) {
  switch (TREE_CODE(node)) {
    case BIND_EXPR:
    case SAVE_EXPR:
    case TARGET_EXPR:
      return true;
    default:
      return STATEMENT_CLASS_P(node);
  }
}

class Rewriter {
 public:
  explicit Rewriter(const std::function<tree(tree)>& replacement)
      : replacement_(replacement) {}

  tree Visit(tree node) {
    if (node == NULL_TREE || TYPE_P(node)) return node;
    if (tree replaced = replacement_(node)) return replaced;
    switch (TREE_CODE(node)) {
      case STATEMENT_LIST:
        for (auto i = tsi_start(node); !tsi_end_p(i); tsi_next(&i)) {
          Update(tsi_stmt_ptr(i));
        }
        return node;
      case OMP_CLAUSE:
        for (int i = 0; i < omp_clause_num_ops[OMP_CLAUSE_CODE(node)]; ++i) {
          Update(&OMP_CLAUSE_OPERAND(node, i));
        }
        Update(&OMP_CLAUSE_CHAIN(node));
        return node;
      case TREE_VEC:
        for (int i = 0; i < TREE_VEC_LENGTH(node); ++i) {
          Update(&TREE_VEC_ELT(node, i));
        }
        return node;
      case CONSTRUCTOR:
        return VisitConstructor(node);
      case DECL_EXPR:
        VisitDeclaration(DECL_EXPR_DECL(node));
        return node;
      case BIND_EXPR:
        for (tree decl = BIND_EXPR_VARS(node); decl; decl = DECL_CHAIN(decl)) {
          VisitDeclaration(decl);
        }
        Update(&BIND_EXPR_BODY(node));
        return node;
      default:
        return EXPR_P(node) ? VisitOperands(node) : node;
    }
  }

 private:
  void Update(tree* node) { *node = Visit(*node); }

  void VisitDeclaration(tree decl) {
    if (!VAR_P(decl) || is_global_var(decl) || !seen_.insert(decl).second) {
      return;
    }
    Update(&DECL_INITIAL(decl));
    Update(&DECL_SIZE(decl));
    Update(&DECL_SIZE_UNIT(decl));
    if (DECL_HAS_VALUE_EXPR_P(decl)) {
      SET_DECL_VALUE_EXPR(decl, Visit(DECL_VALUE_EXPR(decl)));
    }
  }

  tree VisitConstructor(tree node) {
    tree result = node;
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(node); ++i) {
      tree value = Visit(CONSTRUCTOR_ELT(node, i)->value);
      if (value == CONSTRUCTOR_ELT(node, i)->value) continue;
      if (result == node) {
        result = copy_node(node);
        CONSTRUCTOR_ELTS(result) = vec_safe_copy(CONSTRUCTOR_ELTS(node));
        TREE_CONSTANT(result) = TREE_STATIC(result) = false;
      }
      CONSTRUCTOR_ELT(result, i)->value = value;
    }
    return result;
  }

  tree VisitOperands(tree node) {
    const bool in_place = ChangesInPlace(node);
    if (in_place && !seen_.insert(node).second) return node;
    tree result = node;
    for (int i = 0; i < TREE_OPERAND_LENGTH(node); ++i) {
      tree operand = Visit(TREE_OPERAND(node, i));
      if (operand == TREE_OPERAND(node, i)) continue;
      if (result == node && !in_place) {
        result = copy_node(node);
        TREE_CONSTANT(result) = false;
      }
      TREE_OPERAND(result, i) = operand;
    }
    if (result != node && TREE_CODE(result) == ADDR_EXPR) {
      mark_addressable(TREE_OPERAND(result, 0));
      recompute_tree_invariant_for_addr_expr(result);
    }
    return result;
  }

  const std::function<tree(tree)>& replacement_;
  std::unordered_set<tree> seen_;
};

// The temporary in which C++ would construct an object; null for other nodes.
tree SlotOfInitializer(tree node) {
  constexpr int kSlot = 2;
  const bool is_initializer =
      VL_EXP_CLASS_P(node) && TREE_CODE(node) != CALL_EXPR;
  tree slot = is_initializer ? TREE_OPERAND(node, kSlot) : NULL_TREE;
  return slot && VAR_P(slot) && !DECL_NAME(slot) ? slot : NULL_TREE;
}

// A base class, a parent type or an anonymous struct.
bool LendsItsMembers(tree field) {
  tree type = TREE_TYPE(field);
  if (!RECORD_OR_UNION_TYPE_P(type)) return false;
  return DECL_NAME(field) == NULL_TREE || DECL_ARTIFICIAL(field) ||
         (field == TYPE_FIELDS(DECL_CONTEXT(field)) && lang_GNU_Fortran() &&
          DECL_NAME(field) == TYPE_IDENTIFIER(type));
}

}  // namespace

void Walk(tree* root, const std::function<Next(tree*)>& visit) {
  const auto call = [](tree* node, int* enter, void* data) -> tree {
    const auto& visitor = *static_cast<std::function<Next(tree*)>*>(data);
    if (TYPE_P(*node) || visitor(node) == Next::kSkip) *enter = 0;
    return NULL_TREE;
  };
  walk_tree(root, call, const_cast<std::function<Next(tree*)>*>(&visit),
            nullptr);
}

bool AnyNode(tree root, const std::function<bool(tree)>& matches) {
  bool found = false;
  Walk(&root, [&](tree* node) {
    found = found || matches(*node);
    return found ? Next::kSkip : Next::kEnter;
  });
  return found;
}

void Rewrite(tree* root, const std::function<tree(tree)>& replacement) {
  *root = Rewriter(replacement).Visit(*root);
}

std::string_view NameOf(tree decl) {
  return DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
}

std::string_view CalleeOf(tree node) {
  tree callee =
      TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
  return callee ? NameOf(callee) : "";
}

bool IsVariable(tree node) {
  return VAR_P(node) || TREE_CODE(node) == PARM_DECL ||
         TREE_CODE(node) == RESULT_DECL;
}

bool IsScalar(tree type) { return !AGGREGATE_TYPE_P(type); }

bool IsDereference(tree node) {
  return TREE_CODE(node) == INDIRECT_REF || TREE_CODE(node) == MEM_REF;
}

bool IsWrite(tree node) {
  const tree_code code = TREE_CODE(node);
  return code == MODIFY_EXPR || code == INIT_EXPR ||
         (code >= PREDECREMENT_EXPR && code <= POSTINCREMENT_EXPR);
}

bool IsComputeConstruct(tree node) {
  return TREE_CODE(node) == OACC_PARALLEL || TREE_CODE(node) == OACC_KERNELS ||
         TREE_CODE(node) == OACC_SERIAL;
}

bool HasAttribute(tree decl, const char* name) {
  return lookup_attribute(name, DECL_ATTRIBUTES(decl)) != NULL_TREE;
}

tree StripCasts(tree expression) {
  while (CONVERT_EXPR_P(expression) ||
         TREE_CODE(expression) == NON_LVALUE_EXPR ||
         TREE_CODE(expression) == CLEANUP_POINT_EXPR ||
         location_wrapper_p(expression)) {
    expression = TREE_OPERAND(expression, 0);
  }
  return expression;
}

tree MemberOf(tree object, std::string_view name) {
  if (!RECORD_OR_UNION_TYPE_P(TREE_TYPE(object))) return NULL_TREE;
  tree inherited = NULL_TREE;
  for (tree field = TYPE_FIELDS(TREE_TYPE(object)); field;
       field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) != FIELD_DECL) continue;
    if (NameOf(field) == name) return Member(object, field);
    if (!inherited && LendsItsMembers(field)) {
      inherited = MemberOf(Member(object, field), name);
    }
  }
  return inherited;
}

bool SameObject(tree a, tree b) {
  a = StripCasts(a);
  b = StripCasts(b);
  if (a == b) return true;
  if (TREE_CODE(a) != TREE_CODE(b)) return false;
  switch (TREE_CODE(a)) {
    case COMPONENT_REF: {
      // gfortran has a second copy of a type, without `restrict`.
      tree field = TREE_OPERAND(a, 1);
      tree other = TREE_OPERAND(b, 1);
      return (field == other ||
              (DECL_NAME(field) && DECL_NAME(field) == DECL_NAME(other))) &&
             SameObject(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0));
    }
    case ARRAY_REF:
    case POINTER_PLUS_EXPR:
      return SameObject(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0)) &&
             operand_equal_p(TREE_OPERAND(a, 1), TREE_OPERAND(b, 1));
    case ADDR_EXPR:
    case INDIRECT_REF:
    case REALPART_EXPR:
    case IMAGPART_EXPR:
      return SameObject(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0));
    case PLUS_EXPR:
      return operand_equal_p(a, b);
    default:
      return false;
  }
}

void ReplaceObject(tree* code, tree object, tree replacement) {
  tree pointer = TREE_CODE(object) == INDIRECT_REF
                     ? StripCasts(TREE_OPERAND(object, 0))
                     : NULL_TREE;
  Rewrite(code, [&](tree node) -> tree {
    if (TREE_CODE(node) == TREE_CODE(object) && SameObject(node, object) &&
        IsScalar(TREE_TYPE(node)) == IsScalar(TREE_TYPE(object))) {
      return unshare_expr(replacement);
    }
    if (!pointer || !(IsVariable(pointer) || REFERENCE_CLASS_P(pointer))) {
      return NULL_TREE;
    }
    // Whether the object is there stays as it was.
    if (COMPARISON_CLASS_P(node) && integer_zerop(TREE_OPERAND(node, 1)) &&
        SameObject(TREE_OPERAND(node, 0), pointer)) {
      return node;
    }
    if (TREE_CODE(node) != TREE_CODE(pointer) || !SameObject(node, pointer)) {
      return NULL_TREE;
    }
    tree address = fold_convert(TREE_TYPE(node), AddressOf(replacement));
    const bool may_be_null = TREE_CODE(TREE_TYPE(node)) == POINTER_TYPE;
    return may_be_null ? Guarded(IsNonZero(node), address) : address;
  });
}

std::unordered_set<tree> DeclaredIn(tree root) {
  std::unordered_set<tree> declared;
  Walk(&root, [&](tree* place) {
    tree node = *place;
    if (TREE_CODE(node) == BIND_EXPR) {
      for (tree decl = BIND_EXPR_VARS(node); decl; decl = DECL_CHAIN(decl)) {
        declared.insert(decl);
      }
    } else if (TREE_CODE(node) == DECL_EXPR || TREE_CODE(node) == TARGET_EXPR) {
      declared.insert(TREE_OPERAND(node, 0));
    } else if (tree slot = SlotOfInitializer(node)) {
      declared.insert(slot);
    }
    return Next::kEnter;
  });
  return declared;
}

tree VariableArrayOf(tree statement) {
  statement = StripCasts(statement);
  if (TREE_CODE(statement) != DECL_EXPR) return NULL_TREE;
  tree decl = DECL_EXPR_DECL(statement);
  return VAR_P(decl) && DECL_SIZE_UNIT(decl) &&
                 !TREE_CONSTANT(DECL_SIZE_UNIT(decl))
             ? decl
             : NULL_TREE;
}

tree OriginOf(tree address) {
  address = StripCasts(address);
  return TREE_CODE(address) == POINTER_PLUS_EXPR
             ? OriginOf(TREE_OPERAND(address, 0))
             : address;
}

tree ElementOf(tree array, tree index) {
  return build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(array)), unshare_expr(array),
                index, NULL_TREE, NULL_TREE);
}

std::vector<tree> LeavesOf(tree object) {
  tree type = TREE_TYPE(object);
  if (IsScalar(type)) return {object};
  std::vector<tree> leaves;
  const auto add = [&](tree part) {
    std::ranges::copy(LeavesOf(part), std::back_inserter(leaves));
  };
  if (TREE_CODE(type) == ARRAY_TYPE) {
    tree domain = TYPE_DOMAIN(type);
    for (int64_t i = tree_to_shwi(TYPE_MIN_VALUE(domain));
         i <= tree_to_shwi(TYPE_MAX_VALUE(domain)); ++i) {
      add(ElementOf(object, Word(i)));
    }
    return leaves;
  }
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) == FIELD_DECL) add(Member(object, field));
  }
  return leaves;
}

}  // namespace libacc::plugin
