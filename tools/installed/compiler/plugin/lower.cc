#include "tools/installed/compiler/plugin/lower.h"

#include "tools/installed/compiler/plugin/contiguous_arguments.h"
#include "tools/installed/compiler/plugin/data_directives.h"
#include "tools/installed/compiler/plugin/device_pointers.h"
#include "tools/installed/compiler/plugin/foreign_constants.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/lane_sharing.h"
#include "tools/installed/compiler/plugin/lifetimes.h"
#include "tools/installed/compiler/plugin/local_lifetimes.h"
#include "tools/installed/compiler/plugin/loops/kept_allocations.h"
#include "tools/installed/compiler/plugin/openmp_disguise.h"
#include "tools/installed/compiler/plugin/outline.h"
#include "tools/installed/compiler/plugin/refusals.h"
#include "tools/installed/compiler/plugin/routines.h"
#include "tools/installed/compiler/plugin/scratch.h"
#include "tools/installed/compiler/plugin/stand_ins.h"
#include "tools/installed/compiler/plugin/strided_loops.h"

namespace libacc::plugin {
namespace {

class Lowerer {
 public:
  Lowerer(tree function, const Options& options)
      : function_{options, ReadMarkers(&DECL_SAVED_TREE(function))} {
    if (!function_.directives.empty()) {
      function_.kept_values = FindKeptValues(function);
    }
  }

  void Visit(tree* code, const Surroundings& surroundings) {
    Walk(code, [&](tree* node) {
      // gfortran opens a region for a `declare` that needs none.
      while (TREE_CODE(*node) == OACC_DATA &&
             !function_.directives.contains(*node)) {
        *node = OACC_DATA_BODY(*node);
      }
      if (TREE_CODE(*node) == OACC_LOOP) {
        *node = LowerOrphanedLoop(*node, function_);
        return Next::kSkip;
      }
      if (IsOpenMpRegion(*node)) {
        ++openmp_depth_;
        Visit(&OMP_BODY(*node), surroundings);
        --openmp_depth_;
        return Next::kSkip;
      }
      auto entry = function_.directives.extract(*node);
      if (entry.empty()) return Next::kEnter;
      Visit(entry.mapped().scope.statements(), surroundings);
      input_location = entry.mapped().location;
      *node = Lower(*node, entry.mapped(), surroundings);
      return Next::kSkip;
    });
  }

 private:
  tree Lower(tree node, Directive& directive,
             const Surroundings& surroundings) {
    using enum marker::Directive;
    switch (directive.kind) {
      case kParallel:
      case kKernels:
      case kSerial:
        node = LowerCompute(node, directive, surroundings, function_);
        return openmp_depth_ > 0 ? Outline(node, function_.kept_values) : node;
      case kData:
      case kDeclare:
        return LowerData(node, directive, surroundings);
      case kHostData:
        Visit(&OACC_DATA_BODY(node), surroundings);
        input_location = directive.location;
        return LowerHostData(directive, OACC_DATA_BODY(node));
      case kIsPresent:
        return LowerIsPresent(directive, TREE_TYPE(node));
      default:
        break;
    }
    const std::vector<Named> clauses = Resolve(directive);
    for (const Named& named : clauses) {
      if (directive.kind == kEnterData) NoteEntered(named.section);
    }
    return LowerExecutable(directive, clauses);
  }

  // Whether a kernel uses the variable, and no clause of its own picks just one
  // section.
  bool KernelUsesSections(tree code, tree variable) const {
    const auto names_it = [&](const Item& item) {
      return item.root && Mentions(item.root, variable);
    };
    return AnyNode(code, [&](tree node) {
      const auto found = function_.directives.find(node);
      return IsComputeConstruct(node) && found != function_.directives.end() &&
             Mentions(OMP_BODY(node), variable) &&
             std::ranges::count_if(found->second.items, names_it) != 1;
    });
  }

  tree LowerData(tree node, Directive& directive, Surroundings surroundings) {
    const bool is_declare = directive.kind == marker::Directive::kDeclare;
    std::vector<Named> clauses =
        WithNeighbours(Resolve(directive), [&](tree variable) {
          return KernelUsesSections(OACC_DATA_BODY(node), variable);
        });
    Site site(is_declare ? accx_site_declare : accx_site_data, directive);
    AddValues(directive, site);
    AddData(directive, clauses, site);
    for (Named& named : clauses) {
      if (is_declare) NoteDeclared(named, directive.scope);
      const auto keep = [&](tree value) {
        return directive.scope.Keep(
            Guarded(directive.condition, Guarded(named.section.guard, value)));
      };
      if (!integer_zerop(named.distance)) named.distance = keep(named.distance);
      if (IsAimedAnew(named.section, OACC_DATA_BODY(node))) {
        named.base = keep(named.section.Base());
      }
      if (named.clause == Clause::kNoCreate && named.section.is_array) {
        const Section& section = named.section;
        named.lowest =
            keep(Guarded(IsNonZero(section.address),
                         Plus(section.address,
                              Minus(section.LowestOffset(), section.offset))));
        named.span = keep(section.Span());
      }
    }
    surroundings.Add(directive, clauses);
    Visit(&OACC_DATA_BODY(node), surroundings);
    input_location = directive.location;
    if (IsRoutine(current_function_decl)) return OACC_DATA_BODY(node);
    return LowerRegion(directive, site, OACC_DATA_BODY(node));
  }

  Function function_;
  int openmp_depth_ = 0;
};

std::vector<tree> FunctionsWithBodies() {
  std::vector<tree> functions;
  cgraph_node* node;
  FOR_EACH_FUNCTION(node) {
    if (DECL_SAVED_TREE(node->decl) && DECL_STRUCT_FUNCTION(node->decl)) {
      functions.push_back(node->decl);
    }
  }
  std::ranges::reverse(functions);  // As in the source, for the messages.
  return functions;
}

void Inside(tree function, const std::function<void()>& work) {
  const location_t outer = input_location;
  push_cfun(DECL_STRUCT_FUNCTION(function));
  input_location = DECL_SOURCE_LOCATION(function);
  work();
  pop_cfun();
  input_location = outer;
}

}  // namespace

void LowerSource(const Options& options) {
  // gfortran leaves its last function half current.
  current_function_decl = NULL_TREE;
  set_cfun(nullptr);
  if (lang_GNU_Fortran()) FindDeclaredCommonBlocks();
  for (tree function : FunctionsWithBodies()) {
    FindPointersAimedOnDevice(function);
    if (lang_GNU_CXX()) FindMemberRoutines(function);
    if (lang_GNU_Fortran()) NoteStringLengths(DECL_SAVED_TREE(function));
  }
  for (tree function : FunctionsWithBodies()) {
    Inside(function, [&] {
      if (flag_openmp) RemoveOpenMpDisguises(&DECL_SAVED_TREE(function));
      if (lang_GNU_Fortran()) CountStridedLoops(&DECL_SAVED_TREE(function));
      if (lang_GNU_Fortran() && !IsRoutine(function))
        PassContiguousArraysInPlace(&DECL_SAVED_TREE(function));
      if (lang_GNU_Fortran()) KeepAllocations(&DECL_SAVED_TREE(function));
      Lowerer(function, options).Visit(&DECL_SAVED_TREE(function), {});
    });
  }
  const std::vector<tree> functions = FunctionsWithBodies();
  FindImplicitRoutines(functions);
  if (lang_GNU_Fortran()) PublishAimedPointers(functions);
  for (tree function : functions) {
    Inside(function, [&] {
      if (IsRoutine(function)) {
        RefuseWhatTheGpuLacks(DECL_SAVED_TREE(function));
        PlaceScratchInRoutine(&DECL_SAVED_TREE(function));
        if (HasParallelLoop(DECL_SAVED_TREE(function)))
          OptimizeForLanes(function, /*may_reduce=*/true);
      } else {
        WatchLifetimes(function);
      }
    });
  }
  if (lang_GNU_Fortran()) CopyForeignConstants(functions);
  ListDeclaredGlobals();
}

}  // namespace libacc::plugin
