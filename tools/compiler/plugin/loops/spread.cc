#include "tools/compiler/plugin/loops/spread.h"

#include "tools/compiler/plugin/gfortran.h"
// GCC's other headers come after its main ones.
#include "tree-pretty-print.h"

namespace libacc::plugin {
namespace {

using Kind = Role::Kind;

tree Divide(tree_code code, tree a, tree b) {
  tree type = TREE_TYPE(a);
  return fold_build2(code, type, a, fold_convert(type, b));
}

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
    Scope ahead;
    total_ = ahead.Keep(CountFrom(0));
    tree is_free = band_.conditions.empty()
                       ? NULL_TREE
                       : band_.accesses.Check(band_.conditions, ahead);
    tree point = ahead.Declare(ptrdiff_type_node);
    tree body = is_free ? BuildChecked(point, is_free, ahead)
                        : BuildIteration(point, ahead);
    ahead.Add(DirectiveLoop(point, total_, body, Clauses()));
    return ahead.Finish();
  }

  // If the check fails, the first of each run of iterations does them all.
  tree BuildChecked(tree point, tree is_free, Scope& ahead) {
    tree run = ahead.Keep(CountFrom(band_.first_checked));
    tree is_first = Compare(
        EQ_EXPR,
        band_.first_checked == 0 ? point : Divide(TRUNC_MOD_EXPR, point, run),
        integer_zero_node);
    Scope scope;
    tree next = scope.Keep(point);
    tree end =
        scope.Keep(Plus(point, build3(COND_EXPR, ptrdiff_type_node, is_free,
                                      Word(1), Guarded(is_first, run))));
    scope.Add(While(Compare(LT_EXPR, next, end),
                    ListOf(Statements{BuildIteration(next, ahead),
                                      Assign(next, Plus(next, Word(1)))})));
    return scope.Finish();
  }

  // Splits the point into the loops' counters, in arithmetic of that type.
  tree Decode(tree point, tree type, const std::vector<tree>& counters) const {
    std::vector<size_t> order = {band_.fastest};
    for (size_t k = counters.size(); k-- > 0;) {
      if (k != band_.fastest) order.push_back(k);
    }
    Scope scope;
    tree rest = scope.Keep(fold_convert(type, point));
    for (size_t k : order) {
      if (k == order.back()) break;
      tree count = fold_convert(type, bounds_[k].count);
      tree quotient = scope.Keep(Divide(TRUNC_DIV_EXPR, rest, count));
      scope.Add(Assign(counters[k],
                       build2(MINUS_EXPR, type, rest,
                              build2(MULT_EXPR, type, quotient, count))));
      rest = quotient;
    }
    scope.Add(Assign(counters[order.back()], rest));
    return scope.Finish();
  }

  std::vector<tree> FindCounters(tree point, Scope& scope) const {
    if (bounds_.size() == 1) return {point};
    std::vector<tree> counters;
    for (const Loop& loop : bounds_) {
      tree type = TREE_TYPE(loop.first);
      counters.push_back(scope.Declare(
          TYPE_PRECISION(type) <= 32 ? unsigned_type_node : size_type_node));
    }
    // A GPU has no instruction for division, and one of 64 bits is a long call.
    scope.Add(If(Compare(LE_EXPR, total_, TYPE_MAX_VALUE(unsigned_type_node)),
                 Decode(point, unsigned_type_node, counters),
                 Decode(point, size_type_node, counters)));
    return counters;
  }

  tree BuildIteration(tree point, Scope& ahead) {
    Scope scope;
    const std::vector<tree> counters = FindCounters(point, scope);
    const auto start = [&](size_t k) {
      const Loop& loop = *band_.loops[k];
      return ListOf(Statements{
          Assign(loop.index, bounds_[k].IndexAfter(counters[k])), loop.body});
    };
    for (size_t k = 1; k < band_.loops.size(); ++k) {
      BIND_EXPR_BODY(band_.loops[k]->whole) = start(k);
    }
    tree code = start(0);
    const Effects effects = EffectsOf(code);
    LoadAhead(effects, &code, ahead);
    for (const Loop* loop : band_.loops) {
      if (!effects.declared.contains(loop->index)) {
        Localize(loop->index, &code, scope);
      }
    }
    Statements after;
    for (const auto& [variable, role] : band_.roles) {
      if (role.kind == Kind::kReduction || role.kind == Kind::kUntouched)
        continue;
      tree own = Localize(variable, &code, scope);
      if (role.kind == Kind::kPrivate) continue;
      tree is_kept = Compare(EQ_EXPR, point, Minus(total_, Word(1)));
      if (role.kind != Kind::kLastValue) {
        tree old = ahead.Keep(variable);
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
  void LoadAhead(const Effects& body, tree* code, Scope& ahead) const {
    const Accesses& accesses = band_.accesses;
    // A value that is found later may contain one that is found earlier.
    for (size_t id = accesses.values.size(); id-- > 0;) {
      tree value = accesses.values[id];
      if (!value || !REFERENCE_CLASS_P(value) || IsFieldOfVariable(value) ||
          !accesses.symbols[id].is_computable) {
        continue;
      }
      const Effects load = EffectsOf(value);
      if (!load.IsPure() || region_.MayOverwrite(body, load) ||
          (body.opaque && !IsDescriptorField(value))) {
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
        if (!kept) kept = ahead.Keep(value);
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
  tree total_ = NULL_TREE;
};

std::string Spelling(tree_code reduction) {
  if (reduction == MAX_EXPR) return "max";
  return reduction == MIN_EXPR ? "min" : op_symbol_code(reduction);
}

void Remark(const Band& band) {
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
  Remark(band);
  for (const Band& inner : band.inner) {
    SpreadInner(region, inner);
    if (inner.levels != 0) SpreadOne(region, inner, nullptr);
  }
}

}  // namespace

void Spread(const Region& region, const Band& band,
            const std::function<tree(tree)>& wrap) {
  SpreadInner(region, band);
  SpreadOne(region, band, wrap);
}

}  // namespace libacc::plugin
