// The loops of a `parallel` construct (OpenACC 3.3, section 2.9).
//
// Each outermost `loop` directive that is not `seq` starts a nest. The levels
// that the program names are kept. Inner loops with no directive, and `auto`
// ones, run in parallel if that is proved to be right.

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/loops/loops.h"
#include "tools/installed/compiler/plugin/loops/report.h"
#include "tools/installed/compiler/plugin/loops/spread.h"

namespace libacc::plugin {
namespace {

using Claim = Loop::Claim;

bool Has(tree loop, omp_clause_code code) {
  return FindClause(OMP_FOR_CLAUSES(loop), code) != NULL_TREE;
}

// Whether the program fixes or observes which thread runs an iteration.
bool IsPinned(tree nest) {
  return AnyNode(nest, [](tree node) {
    if (TREE_CODE(node) != OACC_LOOP) {
      return TREE_CODE(node) == ASM_EXPR ||
             CalleeOf(node).starts_with("__builtin_goacc_parlevel");
    }
    tree gang = FindClause(OMP_FOR_CLAUSES(node), OMP_CLAUSE_GANG);
    return (gang && OMP_CLAUSE_GANG_STATIC_EXPR(gang));
  });
}

// GCC would take `auto` for `independent`.
void KeepAutoInOrder(tree nest) {
  Walk(&nest, [](tree* node) {
    if (TREE_CODE(*node) != OACC_LOOP || !Has(*node, OMP_CLAUSE_AUTO)) {
      return Next::kEnter;
    }
    for (tree* clause = &OMP_FOR_CLAUSES(*node); *clause;) {
      const omp_clause_code code = OMP_CLAUSE_CODE(*clause);
      if (code == OMP_CLAUSE_AUTO || code == OMP_CLAUSE_GANG ||
          code == OMP_CLAUSE_WORKER || code == OMP_CLAUSE_VECTOR) {
        *clause = OMP_CLAUSE_CHAIN(*clause);
      } else {
        clause = &OMP_CLAUSE_CHAIN(*clause);
      }
    }
    AddClause(&OMP_FOR_CLAUSES(*node), OMP_CLAUSE_SEQ);
    return Next::kEnter;
  });
}

// A loop of one iteration in the place of the outermost directive. Which
// reductions reach the host depends on that.
tree InOrder(tree code, const DeclMap<tree_code>& reductions) {
  tree clauses = NULL_TREE;
  AddClause(&clauses, OMP_CLAUSE_SEQ);
  for (const auto& [variable, operation] : reductions) {
    OMP_CLAUSE_REDUCTION_CODE(
        AddClause(&clauses, OMP_CLAUSE_REDUCTION, variable)) = operation;
  }
  Scope scope;
  scope.Add(DirectiveLoop(scope.Declare(integer_type_node), integer_one_node,
                          code, clauses));
  return scope.Finish();
}

class Scheduler {
 public:
  explicit Scheduler(tree construct) : construct_(construct) {}

  void Run(const LoopOptions& options) {
    tree* body = &OMP_BODY(construct_);
    Tidy(body);

    FindNests(body);
    const Effects rest = EffectsOutside(
        *body, [&](tree node) { return std::ranges::count(nests_, node) > 0; });
    is_sole_ = nests_.size() == 1 && rest.labels.empty() && !has_loop_around_;
    is_all_ = is_sole_ && rest.IsPure() &&
              std::ranges::all_of(rest.written, [&](auto entry) {
                return rest.declared.contains(entry.first);
              });
    std::vector<tree> lowered;
    for (tree nest : nests_) {
      if (IsPinned(nest)) {
        Leave(nest);
      } else {
        LowerDirectiveLoops(&BIND_EXPR_BODY(nest), Claim::kIndependent, loops_);
        lowered.push_back(nest);
      }
    }
    FindPlainLoops(body, loops_);
    const std::vector<Loop*> all = InOrderOfText(*body, loops_);
    for (Loop* loop : all) {
      if (loop->remark.empty()) loop->remark = "it has no 'loop' directive";
    }
    const Region region(construct_, loops_);
    for (tree nest : lowered) Schedule(region, nest);
    Report(construct_, all, options);
  }

 private:
  // Puts a block around each.
  void FindNests(tree* code) {
    Walk(code, [&](tree* node) {
      if (TREE_CODE(*node) != OACC_LOOP) return Next::kEnter;
      if (Has(*node, OMP_CLAUSE_SEQ)) {
        has_loop_around_ = true;
        loops_[*node] = {.location = EXPR_LOCATION(*node),
                         .claim = Claim::kSeq,
                         .remark = "as asked"};
        return Next::kEnter;
      }
      nests_.push_back(*node = BlockOf(Statements{*node}));
      return Next::kSkip;
    });
  }

  void Leave(tree nest) {
    KeepAutoInOrder(nest);
    tree loop = StatementsOf(BIND_EXPR_BODY(nest))[0];
    loops_[loop] = {.location = EXPR_LOCATION(loop),
                    .is_parallel = true,
                    .remark = "as its clauses say"};
  }

  Freedom FreedomOf(const Loop& loop, bool is_first) const {
    Freedom freedom = {
        .gangs = Gangs::kShared,
        .has_set_gangs = FindClause(OMP_CLAUSES(construct_),
                                    OMP_CLAUSE_NUM_GANGS) != NULL_TREE,
        .has_set_workers = FindClause(OMP_CLAUSES(construct_),
                                      OMP_CLAUSE_NUM_WORKERS) != NULL_TREE};
    // More gangs would run the rest of the construct more often.
    const bool may_have_gangs =
        loop.claim == Claim::kIndependent ||
        (is_first && (is_all_ || (loop.asked & kGang) != 0));
    if (!may_have_gangs) {
      freedom.gangs = Gangs::kNotUsed;
    } else if (is_first && is_sole_) {
      freedom.gangs = Gangs::kOwn;
    }
    return freedom;
  }

  void Schedule(const Region& region, tree nest) {
    Loop& first = *InOrderOfText(nest, loops_)[0];
    std::vector<Band> bands;
    Walk(&BIND_EXPR_BODY(nest), [&](tree* node) {
      Loop* loop = region.LoopAt(*node);
      if (!loop) return Next::kEnter;
      auto band = PlanNest(region, *loop, FreedomOf(*loop, loop == &first));
      if (!band) return Next::kEnter;
      bands.push_back(std::move(*band));
      return Next::kSkip;
    });
    for (const Band& band : bands) Spread(region, band);
    if (bands.empty() || bands[0].loops[0] != &first ||
        FreedomOf(first, true).gangs == Gangs::kNotUsed) {
      input_location = first.location;
      BIND_EXPR_BODY(nest) = InOrder(BIND_EXPR_BODY(nest), first.reductions);
    }
  }

  const tree construct_;
  Loops loops_;
  std::vector<tree> nests_;
  bool has_loop_around_ = false;
  bool is_sole_ = false;  // There is one nest, and it runs once.
  bool is_all_ = false;   // Nothing else in the construct has an effect.
};

}  // namespace

void ScheduleLoops(tree parallel, const LoopOptions& options) {
  const location_t location = input_location;
  Scheduler(parallel).Run(options);
  input_location = location;
}

}  // namespace libacc::plugin
