#include "tools/installed/compiler/plugin/loops/effects.h"

#include "tools/installed/compiler/plugin/gfortran.h"

namespace libacc::plugin {
namespace {

// The levels that a `routine` directive gives to the function.
bool IsMathematical(tree function) {
  if (!fndecl_built_in_p(function, BUILT_IN_NORMAL)) return false;
  bool has_real = false;
  for (tree type = TYPE_ARG_TYPES(TREE_TYPE(function)); type;
       type = TREE_CHAIN(type)) {
    if (POINTER_TYPE_P(TREE_VALUE(type))) return false;
    has_real |= FLOAT_TYPE_P(TREE_VALUE(type));
  }
  return has_real;
}

bool BodyOnlyComputes(tree function) {
  const Effects body = EffectsOf(DECL_SAVED_TREE(function));
  const auto is_own = [&](tree base) {
    return base && DECL_P(base) && DECL_CONTEXT(base) == function &&
           !is_global_var(base);
  };
  const auto may_read = [&](tree base) {
    return is_own(base) || CONSTANT_CLASS_P(base) ||
           (DECL_P(base) && TREE_READONLY(base));
  };
  const auto may_load = [&](tree reference) {
    if (TREE_CODE(reference) != INDIRECT_REF) {
      return may_read(get_base_address(reference));
    }
    tree pointer = StripCasts(TREE_OPERAND(reference, 0));
    return TREE_CODE(pointer) == PARM_DECL && !body.written.contains(pointer) &&
           IsScalar(TREE_TYPE(TREE_TYPE(pointer))) &&
           COMPLETE_TYPE_P(TREE_TYPE(TREE_TYPE(pointer)));
  };
  return !body.opaque && std::ranges::all_of(body.read, may_read) &&
         std::ranges::all_of(body.escaped, is_own) &&
         std::ranges::all_of(body.loads, may_load) &&
         std::ranges::all_of(body.written,
                             [&](auto entry) { return is_own(entry.first); }) &&
         std::ranges::all_of(body.stores, [&](tree reference) {
           return is_own(get_base_address(reference));
         });
}

// Whether it writes nothing, and reads only the scalars that it is given.
bool OnlyComputes(tree function) {
  if (LevelsOf(function) != 0) return false;
  if (TREE_READONLY(function) || IsMathematical(function)) return true;
  if (!DECL_SAVED_TREE(function)) return false;
  static auto& known = *new std::map<unsigned, bool>;
  // It is false meanwhile, which ends a recursion.
  const auto [entry, is_new] = known.emplace(DECL_UID(function), false);
  if (is_new) entry->second = BodyOnlyComputes(function);
  return entry->second;
}

bool Stops(tree call) {
  tree function = get_callee_fndecl(call);
  return function && TREE_THIS_VOLATILE(function);
}

bool IsTransparent(tree call) {
  if (!CALL_EXPR_FN(call)) return true;  // One of GCC's internal functions.
  tree function = get_callee_fndecl(call);
  return function && (Stops(call) || OnlyComputes(function) ||
                      NameOf(function) == "accx_scratch_marker");
}

class Collector : public Visitor {
 public:
  Effects effects;
  std::function<bool(tree)> is_left_out;

 private:
  bool Intercept(tree node) override {
    if (is_left_out && is_left_out(node)) return true;
    if (TREE_CODE(node) == LABEL_EXPR) {
      effects.labels.insert(LABEL_EXPR_LABEL(node));
    } else if (TREE_CODE(node) == GOTO_EXPR) {
      if (TREE_CODE(GOTO_DESTINATION(node)) != LABEL_DECL)
        OnOpaque(node);
      else
        ++effects.jumps[GOTO_DESTINATION(node)];
    } else if (TREE_CODE(node) == CALL_EXPR) {
      effects.may_stop |= Stops(node);
    }
    return false;
  }

  void OnDeclaration(tree decl) override { effects.declared.insert(decl); }

  void OnScalar(tree variable, Use use, tree /*value*/) override {
    if (use == Use::kRead)
      effects.read.insert(variable);
    else if (use == Use::kWrite)
      ++effects.written[variable];
    else
      effects.escaped.insert(variable);
    if (use == Use::kAddressed) effects.addressed.insert(variable);
    if (use == Use::kAtomicUpdate) effects.atomic.insert(variable);
  }

  void OnMemory(tree reference, Use use) override {
    if (use == Use::kAddressed) return;
    (use == Use::kRead ? effects.loads : effects.stores).push_back(reference);
  }

  void OnOpaque(tree node) override {
    if (!effects.opaque) effects.opaque = node;
    if (TREE_CODE(node) != CALL_EXPR) return;
    if (tree function = get_callee_fndecl(node)) {
      effects.used_by_calls |= LevelsOf(function);
    }
  }
};

}  // namespace

Levels LevelsOf(tree function) {
  tree attribute = lookup_attribute("oacc function", DECL_ATTRIBUTES(function));
  Levels levels = 0;
  Levels level = kGang;
  for (tree size = attribute ? TREE_VALUE(attribute) : NULL_TREE; size;
       size = TREE_CHAIN(size), level <<= 1) {
    if (TREE_PURPOSE(size) && integer_onep(TREE_PURPOSE(size))) levels |= level;
  }
  return levels;
}

bool IsPlainScalar(tree node) {
  if (!IsVariable(node) || !IsScalar(TREE_TYPE(node))) return false;
  // The members of an EQUIVALENCE lie in a union.
  return !DECL_HAS_VALUE_EXPR_P(node) ||
         !AnyNode(DECL_VALUE_EXPR(node), [](tree part) {
           return TREE_CODE(part) == COMPONENT_REF &&
                  TREE_CODE(TREE_TYPE(TREE_OPERAND(part, 0))) == UNION_TYPE;
         });
}

bool IsDescriptorField(tree reference) {
  while (handled_component_p(reference)) {
    reference = TREE_OPERAND(reference, 0);
    if (IsDescriptor(TREE_TYPE(reference))) return true;
  }
  return false;
}

void Visitor::Visit(tree node) {
  if (!node || TYPE_P(node) || Intercept(node)) return;
  if (IsVariable(node) || handled_component_p(node) || IsDereference(node)) {
    return VisitReference(node, Use::kRead);
  }
  switch (TREE_CODE(node)) {
    case MODIFY_EXPR:
    case INIT_EXPR:
      Visit(TREE_OPERAND(node, 1));
      return VisitReference(TREE_OPERAND(node, 0), Use::kWrite,
                            TREE_OPERAND(node, 1));
    case PREINCREMENT_EXPR:
    case PREDECREMENT_EXPR:
    case POSTINCREMENT_EXPR:
    case POSTDECREMENT_EXPR:
      VisitOperands(node);
      return VisitReference(TREE_OPERAND(node, 0), Use::kWrite);
    case ADDR_EXPR:
      return VisitReference(TREE_OPERAND(node, 0), Use::kAddressed);
    case CALL_EXPR:
      return VisitCall(node);
    case OMP_ATOMIC:
    case OMP_ATOMIC_READ:
    case OMP_ATOMIC_CAPTURE_OLD:
    case OMP_ATOMIC_CAPTURE_NEW:
      return VisitAtomic(node);
    case BIND_EXPR:
      for (tree decl = BIND_EXPR_VARS(node); decl; decl = DECL_CHAIN(decl)) {
        OnDeclaration(decl);
      }
      return Visit(BIND_EXPR_BODY(node));
    case DECL_EXPR:
      if (tree decl = DECL_EXPR_DECL(node); VAR_P(decl) && !TREE_STATIC(decl)) {
        Visit(DECL_SIZE_UNIT(decl));
        Visit(DECL_INITIAL(decl));
        if (!DECL_INITIAL(decl)) return;
        VisitReference(decl, Use::kWrite, DECL_INITIAL(decl));
      }
      return;
    case TARGET_EXPR:
      OnDeclaration(TARGET_EXPR_SLOT(node));
      Visit(TARGET_EXPR_INITIAL(node));
      return Visit(TARGET_EXPR_CLEANUP(node));
    case ASM_EXPR:
      OnOpaque(node);
      for (tree list : {ASM_INPUTS(node), ASM_OUTPUTS(node)}) {
        for (; list; list = TREE_CHAIN(list)) {
          VisitReference(TREE_VALUE(list), Use::kPassed);
        }
      }
      return;
    case AGGR_INIT_EXPR:
    case RETURN_EXPR:
      OnOpaque(node);
      return VisitOperands(node);
    default:
      return VisitOperands(node);
  }
}

void Visitor::VisitOperands(tree node) {
  if (TREE_CODE(node) == STATEMENT_LIST) {
    for (auto i = tsi_start(node); !tsi_end_p(i); tsi_next(&i)) {
      Visit(tsi_stmt(i));
    }
  } else if (TREE_CODE(node) == CONSTRUCTOR) {
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(node); ++i) {
      Visit(CONSTRUCTOR_ELT(node, i)->value);
    }
  } else if (TREE_CODE(node) == TREE_VEC) {
    for (int i = 0; i < TREE_VEC_LENGTH(node); ++i)
      Visit(TREE_VEC_ELT(node, i));
  } else if (TREE_CODE(node) == OMP_CLAUSE) {
    if (OMP_CLAUSE_CODE(node) != OMP_CLAUSE_PRIVATE &&
        omp_clause_num_ops[OMP_CLAUSE_CODE(node)] > 0) {
      Visit(OMP_CLAUSE_OPERAND(node, 0));
    }
    Visit(OMP_CLAUSE_CHAIN(node));
  } else if (EXPR_P(node)) {
    for (int i = 0; i < TREE_OPERAND_LENGTH(node); ++i) {
      Visit(TREE_OPERAND(node, i));
    }
  }
}

void Visitor::VisitReference(tree reference, Use use, tree value) {
  if (atomic_target_ && use == Use::kRead &&
      TREE_CODE(reference) == INDIRECT_REF &&
      TREE_OPERAND(reference, 0) == atomic_target_) {
    return;
  }
  if (TREE_THIS_VOLATILE(reference) && use != Use::kAddressed) {
    OnOpaque(reference);
  }
  tree base = reference;
  for (; handled_component_p(base); base = TREE_OPERAND(base, 0)) {
    if (TREE_CODE(base) == ARRAY_REF) Visit(TREE_OPERAND(base, 1));
  }
  if (IsPlainScalar(base)) {
    // A write to a part keeps the rest.
    if (base != reference && use == Use::kWrite) {
      OnScalar(base, Use::kRead, NULL_TREE);
    }
    return OnScalar(base, use, base == reference ? value : NULL_TREE);
  }
  if (IsDereference(base)) {
    tree pointer = StripCasts(TREE_OPERAND(base, 0));
    Visit(pointer);
    // Such as std::max, which can only return one of its arguments.
    if (use == Use::kRead && base == reference &&
        TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE &&
        TREE_CODE(pointer) == CALL_EXPR && IsTransparent(pointer)) {
      return;
    }
  } else if (!IsVariable(base)) {
    if (!DECL_P(base)) Visit(base);
    return;
  }
  OnMemory(reference, use);
}

void Visitor::VisitTarget(tree pointer, Use use) {
  tree bare = StripCasts(pointer);
  while (TREE_CODE(bare) == SAVE_EXPR) bare = StripCasts(TREE_OPERAND(bare, 0));
  if (TREE_CODE(bare) == ADDR_EXPR) {
    return VisitReference(TREE_OPERAND(bare, 0), use);
  }
  VisitReference(build1(INDIRECT_REF, TREE_TYPE(TREE_TYPE(pointer)), pointer),
                 use);
}

void Visitor::VisitCall(tree call) {
  const bool is_transparent = IsTransparent(call);
  if (!is_transparent) {
    Visit(CALL_EXPR_FN(call));
    OnOpaque(call);
  }
  for (int i = 0; i < call_expr_nargs(call); ++i) {
    tree argument = CALL_EXPR_ARG(call, i);
    if (!POINTER_TYPE_P(TREE_TYPE(argument)) || Stops(call)) {
      Visit(argument);
    } else {
      VisitTarget(argument, is_transparent ? Use::kRead : Use::kPassed);
    }
  }
}

// Updates may come in any order. What an atomic reads or writes shows the
// order.
void Visitor::VisitAtomic(tree atomic) {
  tree address = TREE_OPERAND(atomic, 0);
  VisitTarget(address, Use::kAtomicUpdate);
  bool is_update = false;
  if (TREE_CODE(atomic) != OMP_ATOMIC_READ) {
    tree value = TREE_OPERAND(atomic, 1);
    is_update = TREE_CODE(atomic) == OMP_ATOMIC &&
                (commutative_tree_code(TREE_CODE(StripCasts(value))) ||
                 TREE_CODE(StripCasts(value)) == MINUS_EXPR) &&
                AnyNode(value, [&](tree node) { return node == address; });
    atomic_target_ = address;
    Visit(value);
    atomic_target_ = NULL_TREE;
  }
  if (!is_update) OnOpaque(atomic);
}

Decls Effects::Exits() const {
  Decls exits;
  for (const auto& [label, count] : jumps) {
    if (!labels.contains(label)) exits.insert(label);
  }
  return exits;
}

Effects EffectsOf(tree code) { return EffectsOf(std::span(&code, 1)); }

Effects EffectsOf(std::span<const tree> code) {
  Collector collector;
  for (tree part : code) collector.Visit(part);
  return std::move(collector.effects);
}

Effects EffectsOutside(tree code, const std::function<bool(tree)>& matches) {
  Collector collector;
  collector.is_left_out = matches;
  collector.Visit(code);
  return std::move(collector.effects);
}

}  // namespace libacc::plugin
