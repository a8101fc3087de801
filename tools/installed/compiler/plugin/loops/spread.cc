#include "tools/installed/compiler/plugin/loops/spread.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/loops/grouping.h"
// GCC's other headers come after its main ones.
#include "tree-pretty-print.h"

namespace libacc::plugin {
namespace {

using Kind = Role::Kind;

// Each access of a thread's loop keeps its address in registers.
constexpr int kMostAccessesOfColumn = 12;

// A descriptor that is a variable becomes the kernel's own anyway.
bool IsFieldOfVariable(tree reference) {
  while (handled_component_p(reference)) reference = TREE_OPERAND(reference, 0);
  return IsVariable(reference) && IsHolder(TREE_TYPE(reference));
}

class Spreader {
 public:
  Spreader(const Region& region, const Band& band)
      : region_(region), band_(band) {}

  tree Run() { return Enter(0); }

 private:
  // Computes the bounds of each loop that is reached.
  tree Enter(size_t depth) {
    if (depth == band_.loops.size()) return BuildLoop();
    const Loop& loop = *band_.loops[depth];
    const auto ahead = [&](tree value) {
      return depth == 0 ? unshare_expr(value) : region_.Expand(value);
    };
    Scope scope;
    tree first = fold_convert(TREE_TYPE(loop.index), ahead(loop.first));
    bounds_.push_back({.first = scope.Keep(first),
                       .step = scope.Keep(ahead(loop.step)),
                       .count = scope.Keep(ahead(loop.count))});
    scope.Add(Enter(depth + 1));
    return If(ahead(loop.runs), scope.Finish());
  }

  tree CountFrom(size_t depth) const {
    tree count = Word(1);
    for (; depth < bounds_.size(); ++depth) {
      count = Times(count, bounds_[depth].count);
    }
    return count;
  }

  tree BuildLoop() {
    order_ = {band_.fastest};
    for (size_t k = bounds_.size(); k-- > 0;) {
      if (k != band_.fastest) order_.push_back(k);
      counters_.push_back(NewVariable(ptrdiff_type_node));
    }
    for (const Loop& loop : bounds_) extents_.push_back(loop.count);
    tree is_free = band_.conditions.empty()
                       ? NULL_TREE
                       : band_.accesses.Check(band_.conditions, ahead_);
    tree iteration = BuildIteration();
    tree slot = ahead_.Declare(ptrdiff_type_node);
    tree slots = ahead_.Keep(CountFrom(0));
    tree body = is_free ? BuildChecked(iteration, slot, is_free)
                        : BuildUnchecked(iteration, slot, &slots);
    LoadAhead(&body);
    ahead_.Add(DirectiveLoop(slot, slots, body, Clauses()));
    return ahead_.Finish();
  }

  // Splits the slot into the counters, in arithmetic of that type.
  tree Decode(tree slot, tree type, const std::vector<tree>& parts) const {
    Scope scope;
    tree rest = scope.Keep(fold_convert(type, slot));
    for (size_t k : std::span(order_).first(order_.size() - 1)) {
      tree quotient = scope.Keep(Apply(TRUNC_DIV_EXPR, rest, extents_[k]));
      scope.Add(Assign(parts[k], Minus(rest, Times(quotient, extents_[k]))));
      rest = quotient;
    }
    scope.Add(Assign(parts[order_.back()], rest));
    return scope.Finish();
  }

  Scope WithCounters(tree slot) const {
    Scope scope;
    std::vector<tree> parts;
    for (const Loop& loop : bounds_) {
      const bool is_int = TYPE_PRECISION(TREE_TYPE(loop.first)) <= 32;
      parts.push_back(
          scope.Declare(is_int ? unsigned_type_node : size_type_node));
    }
    // A GPU has no instruction for division, and one of 64 bits is a long call.
    tree bits = slot;
    for (size_t k : std::span(order_).first(order_.size() - 1))
      bits = Apply(BIT_IOR_EXPR, bits, extents_[k]);
    scope.Add(If(bounds_.size() > 1
                     ? IsNonZero(Apply(RSHIFT_EXPR, bits, Word(32)))
                     : NULL_TREE,
                 Decode(slot, size_type_node, parts),
                 Decode(slot, unsigned_type_node, parts)));
    for (size_t k = 0; k < parts.size(); ++k) {
      scope.Add(Assign(scope.Adopt(counters_[k]), parts[k]));
    }
    return scope;
  }

  // If the check fails, the first of each run of iterations does them all.
  tree BuildChecked(tree iteration, tree slot, tree is_free) {
    tree run = ahead_.Keep(CountFrom(band_.first_checked));
    tree is_first = Compare(
        EQ_EXPR,
        band_.first_checked == 0 ? slot : Apply(TRUNC_MOD_EXPR, slot, run),
        integer_zero_node);
    Scope scope;
    tree next = scope.Keep(slot);
    tree end =
        scope.Keep(Plus(slot, build3(COND_EXPR, ptrdiff_type_node, is_free,
                                     Word(1), Guarded(is_first, run))));
    Scope pass = WithCounters(next);
    pass.Add(iteration);
    pass.Add(Assign(next, Plus(next, Word(1))));
    scope.Add(While(Compare(LT_EXPR, next, end), pass.Finish()));
    return scope.Finish();
  }

  // A slot takes several iterations, if that gains anything.
  tree BuildUnchecked(tree iteration, tree slot, tree* slots) {
    const Interleaver interleaver(region_, iteration,
                                  {counters_.begin(), counters_.end()},
                                  Interleaver::Order::kFree);
    const bool may_group =
        band_.may_interleave && (band_.levels & kVector) != 0;
    std::vector<Axis> axes;
    for (size_t k : order_) axes.push_back({counters_[k], extents_[k]});
    if (may_group && axes.size() == 1 && interleaver.width() > 1) {
      iteration = GroupWarps(interleaver, iteration, axes[0], ahead_);
    } else if (may_group && axes.size() > 1 && interleaver.is_straight() &&
               band_.accesses.CountMoving() <= kMostAccessesOfColumn) {
      iteration =
          WalkColumn(interleaver, iteration, *slots, axes[0], axes[1], ahead_);
    }
    *slots = Word(1);
    for (size_t i = 0; i < axes.size(); ++i) {
      extents_[order_[i]] = axes[i].extent;
      *slots = Times(*slots, axes[i].extent);
    }
    *slots = ahead_.Keep(*slots);
    Scope scope = WithCounters(slot);
    scope.Add(iteration);
    return scope.Finish();
  }

  // (long)(i + 1) becomes (long)i + 1, so that GCC sees the neighbours of an
  // element at constant distances from it.
  void WidenIndex(size_t k, tree* code, Scope& scope) const {
    tree index = band_.loops[k]->index;
    const Effects body = EffectsOf(band_.loops[k]->body);
    if (TREE_CODE(TREE_TYPE(index)) != INTEGER_TYPE ||
        TYPE_PRECISION(TREE_TYPE(index)) != 32 ||
        !TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(index)) ||
        body.written.contains(index)) {
      return;
    }
    tree wide = scope.Keep(
        Plus(bounds_[k].first, Times(counters_[k], bounds_[k].step)));
    Rewrite(code, [&](tree node) -> tree {
      if (!CONVERT_EXPR_P(node) || TREE_CODE(TREE_TYPE(node)) != INTEGER_TYPE ||
          TYPE_PRECISION(TREE_TYPE(node)) != 64) {
        return NULL_TREE;
      }
      tree sum = TREE_OPERAND(node, 0);
      STRIP_TYPE_NOPS(sum);
      if (sum == index) return fold_convert(TREE_TYPE(node), wide);
      if (TREE_CODE(sum) != PLUS_EXPR || TREE_OPERAND(sum, 0) != index ||
          TREE_CODE(TREE_OPERAND(sum, 1)) != INTEGER_CST) {
        return NULL_TREE;
      }
      return fold_convert(TREE_TYPE(node), Plus(wide, TREE_OPERAND(sum, 1)));
    });
  }

  tree IsLastIteration() const {
    tree is_last = NULL_TREE;
    for (size_t k = 0; k < bounds_.size(); ++k) {
      is_last = Both(is_last, Compare(EQ_EXPR, counters_[k],
                                      Minus(bounds_[k].count, Word(1))));
    }
    return is_last;
  }

  // The code for the iteration that the counters name.
  tree BuildIteration() {
    Scope scope;
    const auto start = [&](size_t k) {
      const Loop& loop = *band_.loops[k];
      return ListOf(Statements{
          Assign(loop.index, bounds_[k].IndexAfter(counters_[k])), loop.body});
    };
    for (size_t k = 0; k < band_.loops.size(); ++k) {
      WidenIndex(k, &BIND_EXPR_BODY(band_.loops[k]->body), scope);
    }
    for (size_t k = 1; k < band_.loops.size(); ++k) {
      BIND_EXPR_BODY(band_.loops[k]->whole) = start(k);
    }
    tree code = start(0);
    effects_ = EffectsOf(code);
    for (const Loop* loop : band_.loops) {
      if (!effects_.declared.contains(loop->index)) {
        Localize(loop->index, &code, scope);
      }
    }
    Statements after;
    for (const auto& [variable, role] : band_.roles) {
      if (role.kind == Kind::kReduction || role.kind == Kind::kUntouched)
        continue;
      tree own = Localize(variable, &code, scope);
      if (role.kind == Kind::kPrivate) continue;
      tree is_kept = IsLastIteration();
      if (role.kind != Kind::kLastValue) {
        tree old = ahead_.Keep(variable);
        scope.Add(Assign(own, old));
        is_kept = Compare(NE_EXPR, own, old);
      }
      if (role.kind != Kind::kCopiedIn) {
        after.push_back(If(is_kept, Assign(variable, own)));
      }
    }
    scope.Add(code);
    scope.Add(ListOf(after));
    return scope.Finish();
  }

  // GCC would load a struct's pointers and bounds again after every store.
  void LoadAhead(tree* code) {
    const Accesses& accesses = band_.accesses;
    // A value that is found later may contain one that is found earlier.
    for (size_t id = accesses.values.size(); id-- > 0;) {
      tree value = accesses.values[id];
      if (!value || !REFERENCE_CLASS_P(value) || IsFieldOfVariable(value) ||
          !accesses.symbols[id].is_computable) {
        continue;
      }
      const Effects load = EffectsOf(value);
      if (!load.IsPure() || region_.MayOverwrite(effects_, load) ||
          (effects_.opaque && !IsDescriptorField(value))) {
        continue;
      }
      tree kept = NULL_TREE;
      Rewrite(code, [&](tree node) -> tree {
        if (TREE_CODE(node) == ADDR_EXPR &&
            SameObject(TREE_OPERAND(node, 0), value)) {
          return node;
        }
        if (TREE_CODE(node) != TREE_CODE(value) || !SameObject(node, value) ||
            TYPE_MODE(TREE_TYPE(node)) != TYPE_MODE(TREE_TYPE(value))) {
          return NULL_TREE;
        }
        if (!kept) kept = ahead_.Keep(value);
        return fold_convert(TREE_TYPE(node), kept);
      });
    }
  }

  tree Clauses() const {
    tree clauses = NULL_TREE;
    if ((band_.levels & kGang) != 0) AddClause(&clauses, OMP_CLAUSE_GANG);
    if ((band_.levels & kWorker) != 0) AddClause(&clauses, OMP_CLAUSE_WORKER);
    if ((band_.levels & kVector) != 0) AddClause(&clauses, OMP_CLAUSE_VECTOR);
    if (band_.levels == 0) AddClause(&clauses, OMP_CLAUSE_SEQ);
    for (const auto& [variable, role] : band_.roles) {
      if (role.kind != Kind::kReduction) continue;
      OMP_CLAUSE_REDUCTION_CODE(
          AddClause(&clauses, OMP_CLAUSE_REDUCTION, variable)) = role.reduction;
    }
    return clauses;
  }

  const Region& region_;
  const Band& band_;
  std::vector<Loop> bounds_;  // Of each loop, in variables.
  Scope ahead_;      // What comes before the loop, once it is sure to run.
  Effects effects_;  // Of an iteration.
  std::vector<tree> counters_;  // Of each loop.
  std::vector<tree> extents_;   // The values that a slot gives to each.
  std::vector<size_t> order_;   // Of the loops, the fastest first.
};

std::string Spelling(tree_code reduction) {
  if (reduction == MAX_EXPR) return "max";
  return reduction == MIN_EXPR ? "min" : op_symbol_code(reduction);
}

void Remark(const Band& band) {
  for (const Band& inner : band.inner) Remark(inner);
  if (band.levels == 0) {
    for (Loop* loop : band.loops)
      loop->remark = "the loop around it has the lanes";
    return;
  }
  std::string text = Describe(band.levels);
  if (band.loops.size() > 1) {
    text += " collapse(" + std::to_string(band.loops.size()) + ")";
    tree index = band.loops[band.fastest]->index;
    if (IsNamedByProgram(index)) text += ", with " + Quoted(index) + " fastest";
  }
  for (const auto& [variable, role] : band.roles) {
    if (role.kind == Kind::kReduction) {
      text += "; reduction(" + Spelling(role.reduction) + ")";
      if (IsNamedByProgram(variable)) text += " of " + Quoted(variable);
    } else if (role.kind != Kind::kUntouched && IsNamedByProgram(variable)) {
      const bool is_kept =
          role.kind == Kind::kLastValue || role.kind == Kind::kCopiedOut;
      text += (is_kept ? "; last value of " : "; private ") + Quoted(variable);
    }
  }
  if (!band.conditions.empty()) {
    text += "; in order if the arrays turn out to overlap";
  }
  for (Loop* loop : band.loops) {
    loop->is_parallel = true;
    loop->remark =
        loop == band.loops[0] ? text : "collapsed into the loop around it";
  }
}

void SpreadOne(const Region& region, const Band& band,
               const std::function<tree(tree)>& wrap) {
  const Loop& loop = *band.loops[0];
  input_location = loop.location;
  tree code = Spreader(region, band).Run();
  Statements statements = {wrap ? wrap(code) : code};
  if (band.is_index_live) {
    statements.push_back(
        Assign(loop.index, loop.IndexAfter(Guarded(loop.runs, loop.count))));
  }
  BIND_EXPR_BODY(loop.whole) = ListOf(statements);
}

void SpreadInner(const Region& region, const Band& band) {
  for (const Band& inner : band.inner) {
    SpreadInner(region, inner);
    if (inner.levels != 0) SpreadOne(region, inner, nullptr);
  }
}

}  // namespace

void Spread(const Region& region, const Band& band,
            const std::function<tree(tree)>& wrap) {
  Remark(band);
  Walk(&BIND_EXPR_BODY(band.loops.back()->body), [&](tree* node) {
    const Loop* loop = region.LoopAt(*node);
    if (loop && !loop->is_parallel &&
        band.accesses.ConstantCount(*loop).value_or(kFewIterations) >=
            kFewIterations) {
      Unroll(region, *loop);
    }
    return Next::kEnter;
  });
  SpreadInner(region, band);
  SpreadOne(region, band, wrap);
}

}  // namespace libacc::plugin
