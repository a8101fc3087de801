#include "tools/installed/compiler/plugin/loops/accesses.h"

namespace libacc::plugin {
namespace {

constexpr size_t kMostTerms = 64;
// More would cost each thread more than its share of the loop.
constexpr size_t kMostConditions = 96;

bool IsWide(tree type) {
  return POINTER_TYPE_P(type) ||
         (TREE_CODE(type) == INTEGER_TYPE && TYPE_PRECISION(type) >= 32);
}

bool MayTrap(tree value) {
  return AnyNode(value, [](tree node) {
    switch (TREE_CODE(node)) {
      case INDIRECT_REF:
      case MEM_REF:
        return TREE_CODE(TREE_TYPE(TREE_OPERAND(node, 0))) != REFERENCE_TYPE;
      case ARRAY_REF:
      case TRUNC_DIV_EXPR:
      case TRUNC_MOD_EXPR:
        return TREE_CODE(TREE_OPERAND(node, 1)) != INTEGER_CST;
      default:
        return TREE_CODE(node) == CALL_EXPR;
    }
  });
}

// Symbol::dimension, if the value is one of gfortran's strides.
std::optional<int> DimensionOfStride(tree value) {
  if (VAR_P(value) && NameOf(value).starts_with("stride.")) {
    return DECL_UID(value);
  }
  if (TREE_CODE(value) != COMPONENT_REF || !IsDescriptorField(value)) return {};
  const std::string_view field = NameOf(TREE_OPERAND(value, 1));
  if (field == "span") return 0;
  if (field != "stride") return std::nullopt;
  tree dimension = TREE_OPERAND(TREE_OPERAND(value, 0), 1);
  if (!tree_fits_shwi_p(dimension)) return std::nullopt;
  return tree_to_shwi(dimension) + 1;
}

// Runs the loop's integer arithmetic on symbols.
class Scanner : public Visitor {
 public:
  Scanner(const Region& region, const Loop& outermost)
      : region_(region), whole_(EffectsOf(outermost.whole)) {
    VisitLoop(outermost);
  }

  Accesses result;

 private:
  Polynomial NewSymbol(const Symbol& symbol, tree value = NULL_TREE) {
    result.symbols.push_back(symbol);
    result.values.push_back(value);
    return Polynomial::Of({static_cast<SymbolId>(result.symbols.size() - 1)});
  }

  Polynomial Unknown(tree type) {
    return NewSymbol({.kind = POINTER_TYPE_P(type) ? Symbol::Kind::kPointer
                                                   : Symbol::Kind::kValue,
                      .depth = static_cast<int>(loops_.size()),
                      .is_computable = false});
  }

  bool Varies(tree variable) const {
    return whole_.written.contains(variable) ||
           whole_.declared.contains(variable);
  }

  // A load counts as constant. If it is not, the test finds the store.
  Polynomial Opaque(tree value) {
    if (TREE_SIDE_EFFECTS(value)) return Unknown(TREE_TYPE(value));
    value = region_.Expand(value);
    const bool varies = !loops_.empty() && AnyNode(value, [&](tree node) {
      return IsVariable(node) && Varies(node);
    });
    return varies ? Unknown(TREE_TYPE(value)) : Constant(value);
  }

  Polynomial Constant(tree value) {
    const bool is_computable =
        (!DECL_P(value) || !whole_.declared.contains(value)) &&
        (conditional_ == 0 || !MayTrap(value)) &&
        // One gang might change it before another has made its check.
        (DECL_P(value) || !region_.MayOverwrite(whole_, EffectsOf(value)));
    for (size_t id = 0; id < result.values.size(); ++id) {
      tree known = result.values[id];
      if (known && (operand_equal_p(known, value) ||
                    (REFERENCE_CLASS_P(value) && SameObject(known, value)))) {
        result.symbols[id].is_computable |= is_computable;
        return Polynomial::Of({static_cast<SymbolId>(id)});
      }
    }
    Symbol symbol = {.is_computable = is_computable};
    if (const std::optional<int> dimension = DimensionOfStride(value)) {
      symbol.kind = Symbol::Kind::kStride;
      symbol.dimension = *dimension;
    } else if (!INTEGRAL_TYPE_P(TREE_TYPE(value))) {
      symbol.kind = Symbol::Kind::kPointer;
    }
    return NewSymbol(symbol, value);
  }

  Polynomial Value(tree node) {
    Polynomial value = Compute(node);
    return value.terms().size() > kMostTerms ? Opaque(node) : value;
  }

  Polynomial Compute(tree node) {
    if (!IsWide(TREE_TYPE(node)) || TREE_SIDE_EFFECTS(node))
      return Opaque(node);
    const auto operand = [&](int i) { return Value(TREE_OPERAND(node, i)); };
    switch (TREE_CODE(node)) {
      case INTEGER_CST:  // An unsigned type subtracts by adding a large number.
        return sext_hwi(TREE_INT_CST_LOW(node),
                        std::min<int>(TYPE_PRECISION(TREE_TYPE(node)), 64));
      case NOP_EXPR:
      case CONVERT_EXPR:
      case NON_LVALUE_EXPR:
      case PAREN_EXPR:
        return IsWide(TREE_TYPE(TREE_OPERAND(node, 0))) ? operand(0)
                                                        : Opaque(node);
      case PLUS_EXPR:
      case POINTER_PLUS_EXPR:
        return operand(0) + operand(1);
      case MINUS_EXPR:
        return operand(0) - operand(1);
      case MULT_EXPR:
        return operand(0) * operand(1);
      case NEGATE_EXPR:
        return operand(0) * -1;
      case BIT_NOT_EXPR:
        return operand(0) * -1 - 1;
      case ADDR_EXPR:
        return Address(TREE_OPERAND(node, 0));
      default:
        break;
    }
    if (!IsVariable(node)) return Opaque(node);
    if (const auto known = variables_.find(node); known != variables_.end()) {
      return known->second;
    }
    tree definition = region_.DefinitionOf(node);
    return definition ? Value(definition) : Opaque(node);
  }

  Polynomial Address(tree reference) {
    if (IsVariable(reference) && !IsScalar(TREE_TYPE(reference))) {
      return Constant(reference);
    }
    tree inner = EXPR_P(reference) ? TREE_OPERAND(reference, 0) : NULL_TREE;
    switch (TREE_CODE(reference)) {
      case INDIRECT_REF:
        return Value(inner);
      case MEM_REF:
        return Value(inner) + Value(TREE_OPERAND(reference, 1));
      case ARRAY_REF:
        return Address(inner) + (Value(TREE_OPERAND(reference, 1)) -
                                 Value(array_ref_low_bound(reference))) *
                                    Value(array_ref_element_size(reference));
      case COMPONENT_REF:
        return Address(inner) + Value(component_ref_field_offset(reference)) +
               tree_to_shwi(DECL_FIELD_BIT_OFFSET(TREE_OPERAND(reference, 1))) /
                   BITS_PER_UNIT;
      case REALPART_EXPR:
      case VIEW_CONVERT_EXPR:
        return Address(inner);
      case IMAGPART_EXPR:
        return Address(inner) + int_size_in_bytes(TREE_TYPE(reference));
      default:
        return Unknown(ptr_type_node);
    }
  }

  void Forget(const Effects& code) {
    for (const auto& [variable, count] : code.written) {
      if (IsWide(TREE_TYPE(variable)) && !region_.DefinitionOf(variable)) {
        variables_[variable] = Unknown(TREE_TYPE(variable));
      }
    }
  }

  void VisitLoop(const Loop& loop) {
    const Effects body = EffectsOf(loop.body);
    const auto bounds = loop.Bounds();
    if (!loops_.empty()) {
      for (tree bound : bounds) Visit(bound);
    }
    // If the body changes what the bounds read, they tell nothing.
    const Effects control = EffectsOf(std::span(bounds).subspan(1));
    const bool is_regular =
        !body.written.contains(loop.index) && control.IsPure() &&
        std::ranges::none_of(control.read, [&](tree variable) {
          return body.written.contains(variable);
        });
    const Polynomial first = Value(loop.first);
    const Polynomial step = Value(loop.step);
    std::optional<Polynomial> count = Value(loop.count);
    if (!is_regular || count->Mentions([&](SymbolId id) {
          return result.symbols[id].depth > 0;
        })) {
      count.reset();
    }
    loops_.push_back(&loop);
    result.counters[&loop] = result.symbols.size();
    const Polynomial counter =
        NewSymbol({.kind = Symbol::Kind::kCounter,
                   .depth = static_cast<int>(loops_.size()),
                   .count = count});
    Forget(body);
    variables_[loop.index] =
        is_regular ? first + step * counter : Unknown(TREE_TYPE(loop.index));
    Visit(loop.body);
    loops_.pop_back();
    Forget(EffectsOf(loop.whole));
  }

  bool Intercept(tree node) override {
    if (const Loop* loop = region_.LoopAt(node)) return VisitLoop(*loop), true;
    switch (TREE_CODE(node)) {
      case LABEL_EXPR:
      case CASE_LABEL_EXPR:
        Forget(EffectsOf(loops_.back()->body));
        return true;
      case GOTO_EXPR:  // What follows may not run.
        ++conditional_;
        return true;
      case COND_EXPR:
      case TRUTH_ANDIF_EXPR:
      case TRUTH_ORIF_EXPR:
      case SWITCH_EXPR:
      case LOOP_EXPR:
      case TRY_FINALLY_EXPR:
      case TRY_CATCH_EXPR:
        break;
      default:
        return false;
    }
    const Effects effects = EffectsOf(node);
    if (TREE_CODE(node) == LOOP_EXPR) Forget(effects);
    Visit(TREE_OPERAND(node, 0));
    ++conditional_;
    const DeclMap<Polynomial> before = variables_;
    for (int i = 1; i < TREE_OPERAND_LENGTH(node); ++i) {
      Visit(TREE_OPERAND(node, i));
      variables_ = before;
    }
    --conditional_;
    Forget(effects);
    return true;
  }

  void OnScalar(tree variable, Use use, tree value) override {
    if (use != Use::kWrite || !IsWide(TREE_TYPE(variable))) return;
    variables_[variable] = value ? Value(value) : Unknown(TREE_TYPE(variable));
  }

  void OnMemory(tree reference, Use use) override {
    if (use == Use::kAddressed) return;
    // A store to some bits rewrites their neighbours.
    while (TREE_CODE(reference) == BIT_FIELD_REF ||
           (TREE_CODE(reference) == COMPONENT_REF &&
            DECL_BIT_FIELD_TYPE(TREE_OPERAND(reference, 1)))) {
      reference = TREE_OPERAND(reference, 0);
    }
    const int64_t size = int_size_in_bytes(TREE_TYPE(reference));
    // This lets the symbol of a pointer or a bound be computed ahead.
    if (use == Use::kRead && IsWide(TREE_TYPE(reference))) Value(reference);
    result.entries.push_back(
        {{size > 0 ? Address(reference) : Unknown(ptr_type_node), size},
         region_.OriginOf(reference),
         use,
         loops_});
  }

  const Region& region_;
  const Effects whole_;
  std::vector<const Loop*> loops_;
  DeclMap<Polynomial> variables_;
  int conditional_ = 0;
};

bool IsIn(const Accesses::Entry& entry, const Loop& loop) {
  return std::ranges::find(entry.loops, &loop) != entry.loops.end();
}

std::string Explain(const Accesses::Entry& store,
                    const Accesses::Entry& other) {
  if (store.origin.root == other.origin.root &&
      store.origin.member == other.origin.member) {
    return "iterations may depend on each other through " +
           Quoted(store.origin);
  }
  return Quoted(store.origin) + " may overlap " + Quoted(other.origin);
}

}  // namespace

Accesses FindAccesses(const Region& region, const Loop& outermost) {
  return std::move(Scanner(region, outermost).result);
}

std::variant<std::vector<Condition>, std::string> Accesses::Test(
    const Loop& loop) const {
  const Decls locals = EffectsOf(loop.body).declared;
  std::vector<const Entry*> shared;
  for (const Entry& entry : entries) {
    if (IsIn(entry, loop) && !Region::IsOwnedBy(entry.origin, locals)) {
      shared.push_back(&entry);
    }
  }
  std::vector<Condition> all;
  for (const Entry* store : shared) {
    if (store->use == Use::kRead) continue;
    for (const Entry* other : shared) {
      const bool commutes =
          store->use == Use::kAtomicUpdate && other->use == store->use;
      if (commutes || (other->use != Use::kRead && other < store) ||
          !MayOverlap(store->origin, other->origin)) {
        continue;
      }
      const auto conditions =
          TestDependence(symbols, store->access, other->access,
                         symbols[counters.at(&loop)].depth);
      if (!conditions || all.size() > kMostConditions) {
        return Explain(*store, *other);
      }
      for (const Condition& condition : *conditions) {
        if (std::ranges::find(all, condition) == all.end())
          all.push_back(condition);
      }
    }
  }
  return all;
}

int Accesses::CountContiguous(const Loop& along, const Loop& within) const {
  int count = 0;
  for (const Entry& entry : entries) {
    if (IsIn(entry, within) &&
        FastestCounter(symbols, entry.access) == counters.at(&along)) {
      ++count;
    }
  }
  return count;
}

int Accesses::CountMoving() const {
  return std::ranges::count_if(entries, [&](const Entry& entry) {
    return entry.access.address.Mentions(
        [&](SymbolId id) { return symbols[id].depth > 0; });
  });
}

std::optional<int64_t> Accesses::ConstantCount(const Loop& loop) const {
  const std::optional<Polynomial>& count = symbols[counters.at(&loop)].count;
  return count ? count->AsConstant() : std::nullopt;
}

tree Accesses::Check(const std::vector<Condition>& conditions,
                     Scope& scope) const {
  tree zero = Word(int64_t{0});
  std::map<Polynomial, tree> known;
  const auto compute = [&](const Polynomial& polynomial) {
    tree& sum = known[polynomial];
    if (sum) return sum;
    sum = zero;
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
      tree product = Word(coefficient);
      for (SymbolId id : monomial) {
        tree value = values[id];
        product = Times(product,
                        IsScalar(TREE_TYPE(value)) ? value : AddressOf(value));
      }
      sum = Plus(sum, product);
    }
    return sum = scope.Keep(sum);
  };
  const auto either = [](tree a, tree b) {
    return fold_build2(TRUTH_OR_EXPR, boolean_type_node, a, b);
  };
  tree all = scope.Declare(boolean_type_node);
  scope.Add(Assign(all, boolean_true_node));
  for (const auto& [kind, gap, size, stride] : conditions) {
    tree start = compute(gap.start);
    tree least = start;
    tree most = start;
    for (const auto& [step, count] : gap.terms) {
      tree span = compute(step * (count - 1));
      least = Plus(least, fold_build2(MIN_EXPR, ptrdiff_type_node, span, zero));
      most = Plus(most, Max(span, zero));
    }
    tree holds;
    if (kind == Condition::Kind::kWithinStride) {
      holds =
          Compare(LE_EXPR, Plus(Max(most, Minus(zero, least)), Word(size)),
                  fold_build1(ABS_EXPR, ptrdiff_type_node, compute(stride)));
    } else {
      holds = either(Compare(GE_EXPR, least, Word(size)),
                     Compare(LE_EXPR, most, Word(-size)));
    }
    if (kind == Condition::Kind::kApartOrInPlace) {
      holds = either(holds, Compare(EQ_EXPR, start, zero));
    }
    scope.Add(
        Assign(all, build2(TRUTH_AND_EXPR, boolean_type_node, all, holds)));
  }
  return all;
}

}  // namespace libacc::plugin
