#include "tools/installed/compiler/plugin/loops/bands.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/loops/flow.h"

namespace libacc::plugin {
namespace {

using Claim = Loop::Claim;

bool IsClaimed(const Loop& loop) { return loop.claim == Claim::kIndependent; }

std::string DescribeOpaque(tree node) {
  if (TREE_CODE(node) == CALL_EXPR && get_callee_fndecl(node)) {
    return "it calls " + Quoted(get_callee_fndecl(node));
  }
  return "the order of its volatile, atomic or indirect operations may matter";
}

class Planner {
 public:
  Planner(const Region& region, Freedom freedom)
      : region_(region),
        freedom_(freedom),
        is_kernels_(TREE_CODE(region.construct()) == OACC_KERNELS) {}

  std::optional<Band> Plan(Loop& loop) {
    std::optional<Band> band =
        FindBand(loop, freedom_.gangs != Gangs::kNotUsed);
    if (!band) return std::nullopt;
    BandShape shape = ShapeOf(*band, *band);
    if (freedom_.gangs == Gangs::kNotUsed) {
      BandShape around = {.possible = 0, .inner = {shape}};
      ChooseLevels(around);
      shape = around.inner[0];
    } else {
      LimitOutermost(*band, shape);
      ChooseLevels(shape);
    }
    TakeLevels(shape, *band);
    return band;
  }

 private:
  // Why the loop's own form keeps it in order; empty if it does not.
  std::string ObstacleOf(const Loop& loop) const {
    if (loop.claim == Claim::kSeq) return "as asked";
    Effects body = EffectsOf(loop.body);
    if (!body.Exits().empty()) return "it can be left early";
    if (IsClaimed(loop)) return "";
    if (body.opaque) return DescribeOpaque(body.opaque);
    if (body.written.contains(loop.index)) {
      return "its body changes " + Quoted(loop.index);
    }
    const Effects bounds = EffectsOf(loop.Bounds());
    for (tree variable : bounds.read) {
      if (body.written.contains(variable) || body.escaped.contains(variable)) {
        return "its body changes " + Quoted(variable);
      }
    }
    if (!bounds.IsPure() || !bounds.written.empty() ||
        region_.MayOverwrite(body, bounds)) {
      return "its bounds may change while it runs";
    }
    for (tree variable : region_.effects().addressed) {
      if (body.Mentions(variable)) {
        return "a pointer may lead to " + Quoted(variable);
      }
    }
    Decls scalars = EffectsOf(loop.whole).read;
    for (const auto& [variable, count] : body.written) scalars.insert(variable);
    // A `reduction` clause makes a copy.
    for (const auto& [variable, code] : loop.reductions) {
      scalars.erase(variable);
      body.written.erase(variable);
    }
    for (tree variable : scalars) {
      if (region_.MayUseByAnotherName(body, variable))
        return "a pointer may lead to " + Quoted(variable);
    }
    return "";
  }

  // The loop that ends the block, if only arithmetic comes before it.
  Loop* SoleLoopIn(tree block, Statements& before) const {
    Statements statements = StatementsOf(BIND_EXPR_BODY(block));
    if (statements.empty()) return nullptr;
    tree last = statements.back();
    statements.pop_back();
    const Effects effects = EffectsOf(statements);
    if (TREE_CODE(last) != BIND_EXPR || !effects.IsPure() ||
        !effects.labels.empty() || !effects.jumps.empty()) {
      return nullptr;
    }
    before.insert(before.end(), statements.begin(), statements.end());
    Loop* loop = region_.LoopAt(last);
    return loop ? loop : SoleLoopIn(last, before);
  }

  bool WantsToJoin(const Band& band, const Loop& loop,
                   bool is_outermost) const {
    if (loop.is_collapsed) return true;
    if (is_outermost && freedom_.gangs != Gangs::kOwn) return false;
    if ((Asked(band) & kVector) != 0) return false;
    // A short loop is better unrolled, unless the band needs its iterations.
    const auto count = band.accesses.ConstantCount(loop);
    return !count || *count >= kFewIterations || loop.asked != 0 ||
           CountOf(band).value_or(kFewIterations) < kFewIterations;
  }

  // `before` will run again in each of the loop's iterations.
  bool MayJoin(const Band& band, const Loop& loop,
               const Statements& before) const {
    if (!ObstacleOf(loop).empty()) return false;
    if (loop.is_collapsed && IsClaimed(loop)) return true;
    const Effects whole = EffectsOf(band.loops[0]->whole);
    Statements bounds;
    for (tree bound : loop.Bounds()) bounds.push_back(region_.Expand(bound));
    const bool is_rectangular = std::ranges::none_of(bounds, [&](tree bound) {
      return AnyNode(bound, [&](tree node) {
        return IsVariable(node) &&
               (whole.written.contains(node) || whole.declared.contains(node));
      });
    });
    if (!is_rectangular || (!(IsClaimed(loop) && IsClaimed(*band.loops[0])) &&
                            region_.MayOverwrite(whole, EffectsOf(bounds)))) {
      return false;
    }
    const Effects body = EffectsOf(loop.body);
    const Effects ahead = EffectsOf(before);
    // It may run many times, or never.
    Decls results;
    for (const auto& [variable, count] : ahead.written)
      results.insert(variable);
    if (!FollowOldValues(before, results).read.empty() ||
        !LiveAfter(region_.construct(), band.loops[0]->whole, results)
             .empty()) {
      return false;
    }
    return !region_.MayOverwrite(body, ahead) && !ahead.Mentions(loop.index) &&
           (!body.opaque ||
            std::ranges::all_of(ahead.loads, IsDescriptorField)) &&
           std::ranges::none_of(
               body.written,
               [&](auto entry) { return ahead.Mentions(entry.first); }) &&
           !WritesOuterPrivates(*band.loops[0]) &&
           LiveAfter(region_.construct(), band.loops[0]->whole, {loop.index})
               .empty();
  }

  // Whether it writes memory that is private to a gang, or to a loop around it.
  bool WritesOuterPrivates(const Loop& loop) const {
    const Effects body = EffectsOf(loop.body);
    // What `kernels` declares outside its parallel loops exists only once.
    const Decls& outside =
        is_kernels_ ? outermost_declared_ : region_.effects().declared;
    return std::ranges::any_of(body.stores, [&](tree store) {
      const Origin origin = region_.OriginOf(store);
      if (!origin.root || body.declared.contains(origin.root)) return false;
      // Each thread has a copy of such a variable, so only one may fill it.
      const bool is_of_thread = FindClause(OMP_CLAUSES(region_.construct()),
                                           OMP_CLAUSE_PRIVATE, origin.root);
      return outside.contains(origin.root) ||
             (is_of_thread && &loop != outermost_);
    });
  }

  // Adds what must hold for the loop. Returns why it can't be parallel.
  static std::string Prove(const Loop& loop, Band& band) {
    if (IsClaimed(loop)) return "";
    auto verdict = band.accesses.Test(loop);
    if (auto* why = std::get_if<std::string>(&verdict)) return *why;
    for (const Condition& condition : std::get<0>(verdict)) {
      if (band.conditions.empty()) band.first_checked = band.loops.size();
      if (std::ranges::count(band.conditions, condition) == 0) {
        band.conditions.push_back(condition);
      }
    }
    return "";
  }

  std::optional<Band> FindBand(Loop& loop, bool is_outermost) {
    loop.remark = ObstacleOf(loop);
    if (!loop.remark.empty()) return std::nullopt;
    if (is_outermost) {
      outermost_ = &loop;
      outermost_declared_ = EffectsOf(loop.whole).declared;
    }
    Band band = {.accesses = FindAccesses(region_, loop)};
    loop.remark = Prove(loop, band);
    if (!loop.remark.empty()) return std::nullopt;
    band.loops = {&loop};

    // The longest band whose scalars allow it wins.
    struct Candidate {
      Iterations iterations;
      size_t conditions;
    };
    std::vector<Candidate> candidates;
    for (Statements before; true;) {
      Iterations iterations = {band.loops, before, is_outermost};
      iterations.code.push_back(band.loops.back()->body);
      candidates.push_back({iterations, band.conditions.size()});
      Loop* next = SoleLoopIn(band.loops.back()->body, before);
      if (!next || !WantsToJoin(band, *next, is_outermost) ||
          !MayJoin(band, *next, before) || !Prove(*next, band).empty()) {
        break;
      }
      band.loops.push_back(next);
    }
    for (; !candidates.empty(); candidates.pop_back()) {
      auto roles = FindRoles(region_, candidates.back().iterations);
      if (auto* why = std::get_if<std::string>(&roles)) {
        loop.remark = *why;
        continue;
      }
      band.loops = candidates.back().iterations.loops;
      band.conditions.resize(candidates.back().conditions);
      band.roles = std::get<0>(roles);
      loop.remark.clear();
      Complete(band, is_outermost);
      return band;
    }
    return std::nullopt;
  }

  void Complete(Band& band, bool is_outermost) {
    const Loop& outermost = *band.loops[0];
    band.is_index_live =
        !LiveAfter(region_.construct(), outermost.whole, {outermost.index})
             .empty();
    band.fastest = band.loops.size() - 1;
    const auto score = [&](size_t k) {
      return band.accesses.CountContiguous(*band.loops[k], outermost);
    };
    band.may_interleave = is_outermost && freedom_.gangs == Gangs::kOwn;
    if (band.conditions.empty() && (!is_outermost || band.may_interleave)) {
      for (size_t k = band.fastest; k-- > 0;) {
        if (score(k) > score(band.fastest)) band.fastest = k;
      }
    }
    FindInner(band.loops.back()->body, band.inner);
  }

  void FindInner(tree statement, std::vector<Band>& bands) {
    Loop* loop = region_.LoopAt(statement);
    if (auto band = loop ? FindBand(*loop, false) : std::nullopt) {
      bands.push_back(std::move(*band));
      return;
    }
    for (tree* body : BodiesOf(statement)) {
      for (tree inner : StatementsOf(*body)) FindInner(inner, bands);
    }
  }

  // In `kernels`, these clauses are only hints.
  Levels Asked(const Band& band) const {
    Levels asked = 0;
    for (const Loop* loop : band.loops) {
      if (!is_kernels_ && !loop->is_collapsed) asked |= loop->asked;
    }
    return asked;
  }

  static std::optional<int64_t> CountOf(const Band& band) {
    int64_t total = 1;
    for (const Loop* loop : band.loops) {
      const auto count = band.accesses.ConstantCount(*loop);
      if (!count || __builtin_mul_overflow(total, *count, &total)) return {};
    }
    return total;
  }

  // Whether lanes may run iterations that the program has not given to lanes.
  bool MayUseLanes(const Band& band) const {
    return !WritesOuterPrivates(*band.loops[0]) && !HasUntouched(band);
  }

  BandShape ShapeOf(const Band& band, const Band& outermost) const {
    const Loop& loop = *band.loops[0];
    Statements bounds;
    for (tree bound : loop.Bounds()) bounds.push_back(region_.Expand(bound));
    const Accesses& all = outermost.accesses;
    BandShape shape = {
        .asked = Asked(band),
        .possible = MayUseLanes(band) ? kAllLevels : 0,
        .used_by_calls = EffectsOf(loop.body).used_by_calls,
        .has_directive = loop.claim != Claim::kNothing,
        .count = CountOf(band),
        .is_irregular =
            !all.symbols[all.counters.at(&loop)].count &&
            !std::ranges::all_of(EffectsOf(bounds).loads, IsDescriptorField),
        .contiguous_here = all.CountContiguous(*band.loops[band.fastest], loop),
        .contiguous_outside =
            all.CountContiguous(*outermost.loops[outermost.fastest], loop)};
    // GCC would have spread it, so its gang's memory is no obstacle.
    if (!is_kernels_ && IsClaimed(loop) && !HasUntouched(band))
      shape.possible = kAllLevels;
    for (const Band& inner : band.inner) {
      shape.inner.push_back(ShapeOf(inner, outermost));
    }
    return shape;
  }

  static bool HasUntouched(const Band& band) {
    return std::ranges::any_of(band.roles, [](const auto& entry) {
      return entry.second.kind == Role::Kind::kUntouched;
    });
  }

  static bool HasClaimedInner(const Band& band) {
    return std::ranges::any_of(band.inner, [](const Band& inner) {
      return IsClaimed(*inner.loops[0]) || HasClaimedInner(inner);
    });
  }

  void LimitOutermost(const Band& band, BandShape& shape) const {
    const Loop& loop = *band.loops[0];
    const bool is_open = is_kernels_ || loop.asked == 0;
    if (is_open && shape.asked != 0) shape.asked |= kGang;
    // Workers would only make the gangs larger, and slower to start.
    if (shape.asked == kAllLevels && freedom_.gangs == Gangs::kOwn &&
        !freedom_.has_set_gangs && !freedom_.has_set_workers &&
        MayUseLanes(band)) {
      shape.asked = kGang | kVector;
    }
    bool may_add_lanes = MayUseLanes(band);
    if (is_kernels_ || (is_open && IsClaimed(loop) && !HasClaimedInner(band))) {
      may_add_lanes = true;
    } else if (freedom_.gangs == Gangs::kShared ||
               (!is_open && freedom_.has_set_gangs)) {
      may_add_lanes = false;
    }
    shape.possible = kGang | (may_add_lanes ? kVector : 0);
    if (freedom_.gangs == Gangs::kShared && is_open && may_add_lanes &&
        shape.used_by_calls == 0) {
      shape.asked = kGang | kVector;
    }
  }

  static void TakeLevels(const BandShape& shape, Band& band) {
    band.levels = shape.levels;
    for (size_t i = 0; i < band.inner.size(); ++i) {
      TakeLevels(shape.inner[i], band.inner[i]);
    }
  }

  const Region& region_;
  const Freedom freedom_;
  const bool is_kernels_;
  const Loop* outermost_ = nullptr;
  Decls outermost_declared_;
};

}  // namespace

std::optional<Band> PlanNest(const Region& region, Loop& loop,
                             Freedom freedom) {
  return Planner(region, freedom).Plan(loop);
}

}  // namespace libacc::plugin
