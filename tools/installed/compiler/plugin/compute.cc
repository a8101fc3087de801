#include "tools/installed/compiler/plugin/compute.h"

#include "tools/installed/compiler/plugin/capture.h"
#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/data_directives.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/loops/effects.h"
#include "tools/installed/compiler/plugin/loops/kept_allocations.h"
#include "tools/installed/compiler/plugin/loops/loops.h"
#include "tools/installed/compiler/plugin/private_data.h"
#include "tools/installed/compiler/plugin/reductions.h"
#include "tools/installed/compiler/plugin/refusals.h"
#include "tools/installed/compiler/plugin/run_time_checks.h"
#include "tools/installed/compiler/plugin/stand_ins.h"
#include "tools/installed/compiler/plugin/truth_values.h"

namespace libacc::plugin {
namespace {

// GCC keeps a constant size in 16 bits.
constexpr int kLargestConstantSize = 0xffff;

// Applies the clauses of the loops under `*code`, from the inside out.
class LoopClauses {
 public:
  LoopClauses(Function& function, Scope& outer)
      : function_(function), outer_(outer) {}

  void Visit(tree* code) {
    Walk(code, [&](tree* node) {
      if (TREE_CODE(*node) == OACC_CACHE) *node = EmptyStatement();
      // Device code has all its data already.
      while (TREE_CODE(*node) == OACC_DATA) *node = OACC_DATA_BODY(*node);
      if (TREE_CODE(*node) == OACC_UPDATE || IsComputeConstruct(*node)) {
        error_at(EXPR_LOCATION(*node),
                 "this directive cannot stand inside a compute construct");
      }
      if (TREE_CODE(*node) != OACC_LOOP) return Next::kEnter;
      VisitLoop(node);
      return Next::kSkip;
    });
  }

  void Apply(tree loop, const Named& named, std::span<const Named> clauses) {
    if (named.clause == Clause::kReduction) {
      const bool is_in_order =
          FindClause(OMP_FOR_CLAUSES(loop), OMP_CLAUSE_SEQ);
      if (!is_in_order || IsScalarReduction(named)) {
        reductions_.Add(loop, named, clauses);
      }
    } else {
      MakePrivateToLoop(loop, named.section, outer_);
    }
  }

  Reductions& reductions() { return reductions_; }

 private:
  void VisitLoop(tree* node) {
    tree loop = *node;
    Visit(&OMP_FOR_BODY(loop));
    auto entry = function_.directives.extract(loop);
    if (entry.empty()) return;
    Directive& directive = entry.mapped();
    input_location = directive.location;
    const std::vector<Named> clauses = Resolve(directive);
    for (const Named& named : clauses) Apply(loop, named, clauses);
    if (!*directive.scope.statements()) return;
    directive.scope.Add(loop);
    *node = directive.scope.Finish();
  }

  Function& function_;
  Scope& outer_;
  Reductions reductions_;
};

// GCC's own `serial` shares vector loops among 32 lanes, and warns of that.
void MakeSerial(tree launch) {
  TREE_SET_CODE(launch, OACC_PARALLEL);
  AddClause(&OMP_CLAUSES(launch), OMP_CLAUSE_NUM_GANGS, integer_one_node);
  AddClause(&OMP_CLAUSES(launch), OMP_CLAUSE_NUM_WORKERS, integer_one_node);
  Walk(&OMP_BODY(launch), [](tree* node) {
    if (TREE_CODE(*node) != OACC_LOOP) return Next::kEnter;
    tree* const clauses = &OMP_FOR_CLAUSES(*node);
    RemoveClauses(clauses, [](tree clause) {
      const omp_clause_code code = OMP_CLAUSE_CODE(clause);
      return code != OMP_CLAUSE_PRIVATE && code != OMP_CLAUSE_REDUCTION &&
             code != OMP_CLAUSE_COLLAPSE;
    });
    AddClause(clauses, OMP_CLAUSE_SEQ);
    return Next::kEnter;
  });
}

// What is reduced is copied, unless a data clause names it (2.6.2). A scalar's
// own passes see to that.
std::vector<Named> WithReducedData(std::vector<Named> clauses) {
  for (Named named : std::vector(clauses)) {
    const Section& reduced = named.section;
    const auto maps_it = [&](const Named& other) {
      return other.clause <= Clause::kDevicePointer &&
             !(other.is_implied && AreNeighbours(named, other)) &&
             other.section.variable == reduced.variable &&
             (other.text == named.text ||
              SameObject(other.section.object, reduced.object) ||
              (!other.section.names_member &&
               !(reduced.names_member && reduced.pointer)));
    };
    if (named.clause == Clause::kReduction && !IsScalarReduction(named) &&
        std::ranges::none_of(clauses, maps_it)) {
      named.clause = Clause::kCopy;
      named.is_implied = true;
      clauses.push_back(named);
    }
  }
  return clauses;
}

class Construct {
 public:
  Construct(tree node, Directive& directive, const Surroundings& surroundings,
            Function& function)
      : node_(node),
        directive_(directive),
        function_(function),
        host_(directive.scope),
        own_(WithNeighbours(WithReducedData(Resolve(directive)),
                            [&](tree variable) {
                              return Mentions(OMP_BODY(node), variable);
                            })) {
    visible_ = surroundings;
    visible_.Add(directive, own_);
  }

  tree Lower() {
    RefuseWhatTheGpuLacks(node_);
    AddSizes();
    ApplyClauses();
    if (lang_GNU_Fortran()) KeepDeviceAllocations(node_);
    NameKeptValues(node_, function_.kept_values, host_);
    if (lang_GNU_Fortran()) UntieChecks(node_);
    NameReferences(node_, Optionals::kLeave, host_);
    NameReducedObjects(&node_, &host_);
    CompleteReductions(node_);

    for (const Usage& usage : FindUsage(node_)) {
      if (POINTER_TYPE_P(TREE_TYPE(usage.variable)) && usage.is_followed &&
          !usage.escapes && !usage.is_compared && !lang_GNU_Fortran()) {
        visible_.only_followed.push_back(usage);
      }
    }
    const LoopOptions options = {function_.options.report, lang_GNU_Fortran()};
    if (options.report) ReportImplicitData(node_, {});
    if (TREE_CODE(node_) == OACC_PARALLEL) ScheduleLoops(node_, options);
    if (TREE_CODE(node_) != OACC_KERNELS) {
      host_.Add(LowerLaunch(node_, own_.size()));
      return host_.Finish();
    }
    // The split takes the construct apart, so the region's data comes first.
    Site region = NewSite(own_.size());
    AddRegionData(region);
    Report(region);
    tree code = SplitKernels(node_, options);
    const bool host_takes_part = HostTakesPart(code);
    if (host_takes_part) {
      // Synchronous work runs after all that is queued.
      std::erase_if(directive_.items, [](const Item& item) {
        return item.clause == Clause::kAsync;
      });
    }
    AddValues(directive_, region);
    const bool needs_region = host_takes_part || CountLaunches(code) != 1;
    Walk(&code, [&](tree* node) {
      if (!IsComputeConstruct(*node)) return Next::kEnter;
      *node = LowerLaunch(*node, needs_region ? 0 : own_.size());
      return Next::kSkip;
    });
    if (needs_region) return LowerRegion(directive_, region, code);
    host_.Add(code);
    return host_.Finish();
  }

 private:
  void Report(const Site& site) const {
    if (!function_.options.report) return;
    std::map<std::string, std::string> clauses = site.ImplicitClauses();
    for (const Named& named : visible_.clauses) {
      clauses.erase(named.text.substr(0, named.text.find_first_of("([")));
    }
    ReportImplicitData(node_, clauses);
  }

  void AddSizes() {
    static const std::map<Clause, omp_clause_code> kSizes = {
        {Clause::kNumGangs, OMP_CLAUSE_NUM_GANGS},
        {Clause::kNumWorkers, OMP_CLAUSE_NUM_WORKERS},
        {Clause::kVectorLength, OMP_CLAUSE_VECTOR_LENGTH}};
    for (Item& item : directive_.items) {
      if (!marker::HasOneOperand(item.clause) || item.operands.empty())
        continue;
      // A construct may become several launches, which may change a variable.
      tree value = item.operands[0] = host_.Keep(Word(item.operands[0]));
      if (!kSizes.contains(item.clause)) continue;
      if (!CONSTANT_CLASS_P(value) || tree_int_cst_sgn(value) <= 0 ||
          compare_tree_int(value, kLargestConstantSize) > 0) {
        // The length of a vector is built into the kernel.
        if (item.clause == Clause::kVectorLength) continue;
        host_.Add(
            Assign(value = host_.Declare(integer_type_node), item.operands[0]));
      }
      AddClause(&OMP_CLAUSES(node_), kSizes.at(item.clause),
                fold_convert(integer_type_node, value));
    }
  }

  static void AddSizesOf(tree launch, Site& site) {
    for (const auto& [code, kind] :
         {std::pair(OMP_CLAUSE_NUM_GANGS, accx_item_num_gangs),
          std::pair(OMP_CLAUSE_NUM_WORKERS, accx_item_num_workers)}) {
      if (tree clause = FindClause(OMP_CLAUSES(launch), code)) {
        site.AddValue(kind, OMP_CLAUSE_OPERAND(clause, 0));
      }
    }
  }

  void ApplyClauses() {
    LoopClauses loops(function_, host_);
    loops.Visit(&OMP_BODY(node_));
    input_location = directive_.location;
    // A combined construct looks the same as one around a single loop.
    tree loop = SoleLoop(node_);
    for (const Named& named : own_) {
      const Section& section = named.section;
      if (named.clause == Clause::kPrivate && loop) {
        loops.Apply(loop, named, own_);
      } else if (named.clause == Clause::kPrivate) {
        if (NeedsCopy(section)) MakePrivateToGang(node_, section);
      } else if (named.clause == Clause::kReduction) {
        if (loop) loops.Apply(loop, named, own_);
        if (!loop || IsScalarReduction(named))
          loops.reductions().Add(node_, named, own_);
      }
    }
    for (const Named& named : own_) {
      if (named.clause == Clause::kFirstPrivate && NeedsCopy(named.section)) {
        MakeFirstPrivate(node_, named, cells_, host_);
      }
    }
  }

  // A scalar, or a pointer, is passed by value anyway.
  static bool NeedsCopy(const Section& section) {
    if (section.pointer && lang_GNU_Fortran()) {
      return !HasPointerAttribute(section.object);
    }
    return section.is_array || section.names_member ||
           !IsScalar(TREE_TYPE(section.element));
  }

  static int CountLaunches(tree code) {
    int count = 0;
    Walk(&code, [&](tree* node) {
      if (!IsComputeConstruct(*node)) return Next::kEnter;
      ++count;
      return Next::kSkip;
    });
    return count;
  }

  // With the data of the construct's first `own` clauses.
  Site NewSite(size_t own) const {
    using enum marker::Directive;
    Site site(directive_.kind == kParallel  ? accx_site_parallel
              : directive_.kind == kKernels ? accx_site_kernels
                                            : accx_site_serial,
              directive_);
    AddData(directive_, std::span(own_).first(own), site);
    return site;
  }

  // What stays on the device from one launch of a `kernels` to the next.
  void AddRegionData(Site& site) const {
    ImplicitData data(directive_, visible_, own_.size(), site);
    const Decls addressed = EffectsOf(OMP_BODY(node_)).addressed;
    bool writes_anywhere = false;
    for (const Usage& usage : data.UsageOf(node_)) {
      tree type = TREE_TYPE(usage.variable);
      if (!usage.is_exposed || HasAttribute(usage.variable, kPrivate) ||
          IsClosure(type)) {
        continue;
      }
      if (data.StaysGlobal(usage)) {
        data.AddGlobal(usage);
      } else if (!IsScalar(type) || POINTER_TYPE_P(type)) {
        data.AddTarget(usage);
      } else if (addressed.contains(usage.variable) && data.IsShared(usage)) {
        data.AddSharedScalar(usage);
      }
      writes_anywhere |= POINTER_TYPE_P(type) && usage.is_target_written &&
                         !IsByReference(usage.variable);
    }
    // Only a launch tells the runtime where its pointers lead.
    if (writes_anywhere) site.AssumeAllWritten();
  }

  tree LowerLaunch(tree launch, size_t own) {
    input_location = directive_.location;
    Scope scope;
    Cells cells = cells_;
    if (TREE_CODE(launch) == OACC_SERIAL) MakeSerial(launch);
    NameReferences(launch, Optionals::kReplace, scope);
    PlaceScratch(launch, cells, scope);

    Site site = NewSite(own);
    AddValues(directive_, site);
    AddSizesOf(launch, site);
    if (tree condition = directive_.condition) {
      site.AddValue(accx_item_on_host,
                    build1(TRUTH_NOT_EXPR, boolean_type_node, condition));
    }
    ImplicitData data(directive_, visible_, own, site);
    const std::vector<tree> shared = Capture(launch, data, cells, site, scope);
    Report(site);
    std::vector<tree> arguments = site.Finish(scope, directive_.condition);
    arguments.insert(arguments.end(), shared.begin(), shared.end());
    scope.Add(Call(Routine::kLaunchMarker, arguments));
    scope.Add(launch);
    return scope.Finish();
  }

  tree node_;
  Directive& directive_;
  Function& function_;
  Scope& host_;
  const std::vector<Named> own_;
  Surroundings visible_;  // With the construct's own clauses first.
  Cells cells_;
};

}  // namespace

tree LowerCompute(tree construct, Directive& directive,
                  const Surroundings& surroundings, Function& function) {
  return Construct(construct, directive, surroundings, function).Lower();
}

tree LowerOrphanedLoop(tree loop, Function& function) {
  Scope scope;
  LoopClauses(function, scope).Visit(&loop);
  NameReducedObjects(&loop, nullptr);
  CompleteReductions(loop);
  NormalizeTruthValues(&loop);
  scope.Add(loop);
  return scope.Finish();
}

}  // namespace libacc::plugin
