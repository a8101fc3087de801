#include "tools/installed/compiler/plugin/loops/region.h"

#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/loops/flow.h"
// GCC's other headers come after its main ones.
#include "opts.h"

namespace libacc::plugin {
namespace {

using Kind = Origin::Kind;

bool IsInUnion(tree reference) {
  for (; handled_component_p(reference);
       reference = TREE_OPERAND(reference, 0)) {
    if (TREE_CODE(TREE_TYPE(TREE_OPERAND(reference, 0))) == UNION_TYPE ||
        TREE_CODE(reference) == VIEW_CONVERT_EXPR) {
      return true;
    }
  }
  return false;
}

// The languages let no object be reached through both types.
bool TypesDiffer(tree a, tree b) {
  if (global_options_set.x_flag_strict_aliasing && !flag_strict_aliasing) {
    return false;
  }
  // 0 may be anything.
  const auto sort = [](tree reference) {
    tree type = TREE_TYPE(reference);
    if (IsInUnion(reference) ||
        lookup_attribute("may_alias", TYPE_ATTRIBUTES(type)))
      return 0;
    if (TREE_CODE(type) == COMPLEX_TYPE) type = TREE_TYPE(type);
    if (POINTER_TYPE_P(type)) return 1;
    if (SCALAR_FLOAT_TYPE_P(type)) return -int{TYPE_PRECISION(type)};
    const int bytes = INTEGRAL_TYPE_P(type) ? int_size_in_bytes(type) : 0;
    return bytes > 1 ? bytes : 0;
  };
  return sort(a) != 0 && sort(b) != 0 && sort(a) != sort(b);
}

// gfortran marks one `restrict`, although it names another variable's memory.
bool MayBeAssociateName(tree variable) {
  if (!lang_GNU_Fortran() || !VAR_P(variable) || DECL_ARTIFICIAL(variable) ||
      is_global_var(variable)) {
    return false;
  }
  tree block = DECL_INITIAL(DECL_CONTEXT(variable));
  return !block || TREE_CODE(block) != BLOCK ||
         !chain_member(variable, BLOCK_VARS(block));
}

// Whether the pointer had its value before the function's own variables came to
// be. A Fortran pointer dummy is only the address of what holds that value.
bool IsFromCaller(const Origin& pointer) {
  tree root = pointer.root;
  if (pointer.member || !root || !IsUnchangedParameter(root)) return false;
  if (!lang_GNU_Fortran()) return true;
  const tree type = TREE_TYPE(TREE_TYPE(root));
  return !POINTER_TYPE_P(type) && (!IsHolder(type) || IsAssumedShape(type));
}

// Whether a plain pointer can lead into the memory.
bool MayReach(const Origin& pointer, const Origin& other) {
  const bool is_from_caller =
      IsFromCaller(pointer) &&
      (!other.root || DECL_CONTEXT(other.root) == DECL_CONTEXT(pointer.root));
  if (other.kind == Kind::kExclusive) {
    return !lang_GNU_Fortran() && !is_from_caller;
  }
  if (other.kind != Kind::kObject || is_global_var(other.root)) return true;
  return !is_from_caller || DECL_HAS_VALUE_EXPR_P(other.root);
}

}  // namespace

bool MayOverlap(const Origin& a, const Origin& b) {
  if (a.kind > b.kind) return MayOverlap(b, a);
  if (IsScalar(TREE_TYPE(a.reference)) && IsScalar(TREE_TYPE(b.reference)) &&
      IsDescriptorField(a.reference) != IsDescriptorField(b.reference)) {
    return false;
  }
  if (b.kind == Kind::kAnywhere) return true;
  if (TypesDiffer(a.reference, b.reference)) return false;
  if (b.kind == Kind::kPointer) return MayReach(b, a);
  if (b.kind == Kind::kComponent) {
    return a.kind == b.kind && DECL_NAME(a.member) == DECL_NAME(b.member);
  }
  return a.root == b.root;
}

std::string Quoted(const Origin& origin) {
  tree name = origin.member ? origin.member : origin.root;
  return name ? Quoted(name) : "memory";
}

bool IsScratchPointer(tree variable) {
  return VAR_P(variable) && HasAttribute(variable, kPrivate) &&
         !DECL_NAME(variable) && POINTER_TYPE_P(TREE_TYPE(variable)) &&
         VOID_TYPE_P(TREE_TYPE(TREE_TYPE(variable)));
}

Region::Region(tree construct, Loops& loops)
    : construct_(construct),
      loops_(loops),
      effects_(EffectsOf(OMP_BODY(construct))) {
  Walk(&OMP_BODY(construct), [&](tree* node) {
    if (TREE_CODE(*node) == BIND_EXPR && BIND_EXPR_VARS(*node)) {
      FindDefinitions(*node);
    }
    return Next::kEnter;
  });
}

Loop* Region::LoopAt(tree statement) const {
  const auto found = loops_.find(statement);
  return found == loops_.end() ? nullptr : &found->second;
}

void Region::FindDefinitions(tree block) {
  const Effects all = EffectsOf(block);
  Decls settled;  // Their one assignment is behind.
  const auto is_stable = [&](tree variable) {
    return settled.contains(variable) ||
           (!all.written.contains(variable) &&
            !all.escaped.contains(variable) &&
            !effects_.addressed.contains(variable) &&
            !MayUseByAnotherName(all, variable) &&
            !(all.opaque && is_global_var(variable)));
  };
  for (tree statement : StatementsOf(BIND_EXPR_BODY(block))) {
    if (TREE_CODE(statement) == LABEL_EXPR ||
        TREE_CODE(statement) == CASE_LABEL_EXPR)
      return;
    tree variable = TargetOf(statement);
    if (!variable || !chain_member(variable, BIND_EXPR_VARS(block)) ||
        all.written.at(variable) != 1 || all.escaped.contains(variable) ||
        is_global_var(variable) || IsScratchPointer(variable)) {
      continue;
    }
    tree value = TREE_OPERAND(statement, 1);
    const Effects own = EffectsOf(value);
    if (CalleeOf(StripCasts(value)) == "__builtin_malloc") {
      allocations_.insert(variable);
    } else if (!TREE_SIDE_EFFECTS(value) && own.IsPure() &&
               own.declared.empty() &&
               std::ranges::all_of(own.read, is_stable) &&
               !MayOverwrite(all, own) &&
               (!all.opaque ||
                std::ranges::all_of(own.loads, IsDescriptorField))) {
      definitions_[variable] = value;
    }
    settled.insert(variable);
  }
}

tree Region::DefinitionOf(tree variable) const {
  if (!VAR_P(variable)) return NULL_TREE;
  const auto found = definitions_.find(variable);
  return found == definitions_.end() ? NULL_TREE : found->second;
}

tree Region::Expand(tree expression) const {
  expression = unshare_expr(expression);
  Rewrite(&expression, [&](tree node) {
    // That one changes in place, and other code uses it too.
    if (TREE_CODE(node) == SAVE_EXPR) return Expand(TREE_OPERAND(node, 0));
    tree value = DefinitionOf(node);
    return value ? fold_convert(TREE_TYPE(node), Expand(value)) : NULL_TREE;
  });
  return expression;
}

void Region::ReplaceInDefinitions(tree block, tree variable, tree replacement) {
  for (tree declared : DeclaredIn(block)) {
    if (DefinitionOf(declared))
      ReplaceObject(&definitions_[declared], variable, replacement);
  }
}

Origin Region::OriginOf(tree reference) const {
  tree base = reference;
  while (handled_component_p(base)) base = TREE_OPERAND(base, 0);
  Origin origin = {};
  if (TREE_CODE(base) == INDIRECT_REF || TREE_CODE(base) == MEM_REF) {
    origin = OriginOfTarget(TREE_OPERAND(base, 0));
  } else if (IsVariable(base)) {
    tree object = DECL_HAS_VALUE_EXPR_P(base) ? DECL_VALUE_EXPR(base) : base;
    origin.root = base;
    if (TREE_CODE(object) == INDIRECT_REF) {
      origin = OriginOf(object);
    } else if (!IsInUnion(object) &&
               !(IsDescriptor(TREE_TYPE(base)) && MayBeAssociateName(base))) {
      origin.kind = Kind::kObject;
    }
  }
  origin.reference = reference;
  return origin;
}

Origin Region::OriginOfTarget(tree pointer) const {
  pointer = StripCasts(pointer);
  if (TREE_CODE(pointer) == POINTER_PLUS_EXPR ||
      TREE_CODE(pointer) == SAVE_EXPR) {
    return OriginOfTarget(TREE_OPERAND(pointer, 0));
  }
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return OriginOf(TREE_OPERAND(pointer, 0));
  if (tree value = DefinitionOf(pointer)) return OriginOfTarget(value);
  const bool is_restrict =
      POINTER_TYPE_P(TREE_TYPE(pointer)) && TYPE_RESTRICT(TREE_TYPE(pointer));
  const Kind unknown = lang_GNU_Fortran() ? Kind::kAnywhere : Kind::kPointer;
  if (IsVariable(pointer)) {
    Kind kind = is_restrict ? Kind::kExclusive : Kind::kPointer;
    if (effects_.written.contains(pointer) || MayBeAssociateName(pointer)) {
      kind = unknown;
    }
    if (IsScratchPointer(pointer) || allocations_.contains(pointer)) {
      kind = Kind::kObject;
    }
    return {.reference = NULL_TREE, .kind = kind, .root = pointer};
  }
  Origin origin = OriginOf(pointer);  // Of the memory that holds the pointer.
  for (tree part = pointer; handled_component_p(part);
       part = TREE_OPERAND(part, 0)) {
    if (TREE_CODE(part) == COMPONENT_REF &&
        !IsHolder(TREE_TYPE(TREE_OPERAND(part, 0)))) {
      origin.member = TREE_OPERAND(part, 1);
      origin.kind =
          is_restrict && lang_GNU_Fortran() ? Kind::kComponent : Kind::kPointer;
      return origin;
    }
  }
  if (!lang_GNU_Fortran()) return {.reference = NULL_TREE, .kind = unknown};
  if (origin.kind != Kind::kAnywhere) {
    origin.kind = is_restrict ? Kind::kExclusive : Kind::kPointer;
  }
  return origin;
}

bool Region::IsOwnedBy(const Origin& origin, const Decls& variables) {
  return origin.root && variables.contains(origin.root) &&
         !is_global_var(origin.root) &&
         (origin.kind == Kind::kObject ||
          get_base_address(origin.reference) == origin.root);
}

bool Region::MayUseByAnotherName(const Effects& code, tree scalar) const {
  if (!IsSeenElsewhere(scalar)) return false;
  const auto is_alias = [&](tree access) {
    const bool stands_in = VAR_P(access) && DECL_HAS_VALUE_EXPR_P(access);
    tree object = stands_in ? DECL_VALUE_EXPR(access) : access;
    if (TREE_CODE(object) != INDIRECT_REF) return false;
    // A subscript tells of an array, and Fortran's arguments differ.
    tree pointer = StripCasts(TREE_OPERAND(object, 0));
    return TREE_CODE(pointer) != POINTER_PLUS_EXPR &&
           !(stands_in && TREE_CODE(pointer) == PARM_DECL &&
             lang_GNU_Fortran()) &&
           IsScalar(TREE_TYPE(object)) &&
           OriginOf(access).kind >= Kind::kPointer;
  };
  const auto may_be_it = [&](tree access) {
    // A C++ reference may be an array's element too.
    if (lang_GNU_CXX() && !IsVariable(access) && is_alias(scalar))
      return MayOverlap(OriginOf(access), OriginOf(scalar));
    return access != scalar && !TypesDiffer(access, scalar) &&
           (is_alias(access) || (IsVariable(access) && is_alias(scalar) &&
                                 IsSeenElsewhere(access)));
  };
  return std::ranges::any_of(code.stores, may_be_it) ||
         std::ranges::any_of(
             code.written,
             [&](auto entry) { return may_be_it(entry.first); }) ||
         (code.written.contains(scalar) &&
          (std::ranges::any_of(code.loads, may_be_it) ||
           std::ranges::any_of(code.read, may_be_it)));
}

bool Region::MayOverwrite(const Effects& code, const Effects& reader) const {
  return std::ranges::any_of(reader.loads, [&](tree load) {
    const Origin loaded = OriginOf(load);
    return std::ranges::any_of(code.stores, [&](tree store) {
      return MayOverlap(loaded, OriginOf(store));
    });
  });
}

}  // namespace libacc::plugin
