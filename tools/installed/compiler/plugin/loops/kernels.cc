// The `kernels` construct (OpenACC 3.3, section 2.5.3): a launch for each nest
// that can run in parallel, and the order of the program for all else.

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/loops/array_syntax.h"
#include "tools/installed/compiler/plugin/loops/host_code.h"
#include "tools/installed/compiler/plugin/loops/loops.h"
#include "tools/installed/compiler/plugin/loops/report.h"
#include "tools/installed/compiler/plugin/loops/spread.h"

namespace libacc::plugin {
namespace {

// Whether each jump leads to a label of its own list, or of one around it.
bool JumpsOnlyOutward(tree code, Decls visible) {
  const Statements list = StatementsOf(code);
  for (tree statement : list) {
    if (TREE_CODE(statement) == LABEL_EXPR)
      visible.insert(LABEL_EXPR_LABEL(statement));
  }
  return std::ranges::all_of(list, [&](tree statement) {
    return std::ranges::includes(visible, EffectsOf(statement).Exits(),
                                 ByUid()) &&
           std::ranges::all_of(BodiesOf(statement), [&](tree* body) {
             return JumpsOnlyOutward(*body, visible);
           });
  });
}

// Why the construct must be one launch; empty if it need not.
std::string ObstacleToSplitting(const Region& region) {
  const Effects& effects = region.effects();
  for (tree store : effects.stores) {
    const Origin origin = region.OriginOf(store);
    if (IsDescriptorField(store) &&
        !Region::IsOwnedBy(origin, effects.declared) &&
        !(origin.root && HasAttribute(origin.root, kPrivate))) {
      return "the construct changes the bounds or the target of " +
             Quoted(origin);
    }
  }
  if (!JumpsOnlyOutward(OMP_BODY(region.construct()), {})) {
    return "the construct jumps into a block";
  }
  return "";
}

// Whether the host can run the statement, with launches inside it.
bool MaySurroundLaunches(const Region& region, tree statement) {
  if (TREE_CODE(statement) != BIND_EXPR) {
    return TREE_CODE(statement) == COND_EXPR ||
           TREE_CODE(statement) == LOOP_EXPR;
  }
  for (tree decl = BIND_EXPR_VARS(statement); decl; decl = DECL_CHAIN(decl)) {
    if (!VAR_P(decl) || is_global_var(decl)) continue;
    if (IsScratchPointer(decl) || IsHolder(TREE_TYPE(decl)) ||
        DECL_INITIAL(decl) ||
        (variably_modified_type_p(TREE_TYPE(decl), NULL_TREE) &&
         !DECL_ARTIFICIAL(decl)) ||
        region.effects().addressed.contains(decl)) {
      return false;
    }
  }
  return true;
}

class Splitter {
 public:
  explicit Splitter(tree construct) : construct_(construct) {}

  tree Run(const LoopOptions& options) {
    tree* body = &OMP_BODY(construct_);
    Tidy(body);
    if (options.is_fortran) SimplifyArraySyntax(body);
    LowerDirectiveLoops(body, Loop::Claim::kAuto, loops_);
    FindPlainLoops(body, loops_);
    const std::vector<Loop*> all = InOrderOfText(*body, loops_);
    Region region(construct_, loops_);

    const std::string obstacle = ObstacleToSplitting(region);
    for (Loop* loop : all) {
      loop->remark =
          obstacle.empty() ? "the code around it can't be split" : obstacle;
    }
    if (obstacle.empty()) FindNests(region, *body);
    for (const Band& band : bands_) {
      Spread(region, band, [&](tree code) { return Launch(band, code); });
    }
    Report(construct_, all, options);
    input_location = EXPR_LOCATION(construct_);
    for (const Loop* loop : host_loops_) GiveHostAnIndex(region, *loop);
    return BuildHostCode(region);
  }

 private:
  bool IsWorthALaunch(const Band& band) const {
    int64_t total = 1;
    for (const Loop* loop : band.loops) {
      total *= std::clamp<int64_t>(
          band.accesses.ConstantCount(*loop).value_or(kFewIterations), 0,
          kFewIterations);
    }
    return total >= kFewIterations || !band.inner.empty() ||
           band.loops[0]->claim != Loop::Claim::kNothing;
  }

  void FindNests(const Region& region, tree code) {
    for (tree statement : StatementsOf(code)) {
      Loop* loop = region.LoopAt(statement);
      if (auto band = loop ? PlanNest(region, *loop, {}) : std::nullopt) {
        if (IsWorthALaunch(*band)) {
          bands_.push_back(std::move(*band));
        } else {
          for (Loop* part : band->loops) part->remark = kTooShort;
        }
      } else if (MaySurroundLaunches(region, statement)) {
        const size_t before = bands_.size();
        for (tree* body : BodiesOf(statement)) FindNests(region, *body);
        if (loop && bands_.size() > before) host_loops_.push_back(loop);
      }
    }
  }

  static bool UsesWorkers(const Band& band) {
    return (band.levels & kWorker) != 0 ||
           std::ranges::any_of(band.inner, UsesWorkers);
  }

  tree Launch(const Band& band, tree code) const {
    tree launch = NewLaunch(code);
    for (tree clause = OMP_CLAUSES(construct_); clause;
         clause = OMP_CLAUSE_CHAIN(clause)) {
      const omp_clause_code kind = OMP_CLAUSE_CODE(clause);
      // With no gang loop, more gangs would each run all of it.
      if ((kind == OMP_CLAUSE_NUM_GANGS && (band.levels & kGang) != 0) ||
          (kind == OMP_CLAUSE_NUM_WORKERS && UsesWorkers(band)) ||
          kind == OMP_CLAUSE_VECTOR_LENGTH) {
        AddClause(&OMP_CLAUSES(launch), kind, OMP_CLAUSE_OPERAND(clause, 0));
      }
    }
    return launch;
  }

  const tree construct_;
  Loops loops_;
  std::vector<Band> bands_;
  std::vector<const Loop*> host_loops_;  // With launches inside them.
};

}  // namespace

tree SplitKernels(tree kernels, const LoopOptions& options) {
  const location_t location = input_location;
  tree statements = Splitter(kernels).Run(options);
  input_location = location;
  return statements;
}

}  // namespace libacc::plugin
