#include "tools/installed/compiler/plugin/loops/host_code.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/loops/flow.h"
#include "tools/installed/compiler/plugin/loops/loops.h"

namespace libacc::plugin {
namespace {

bool HasLaunch(tree code) { return AnyNode(code, IsComputeConstruct); }

void ForEachLaunch(tree code, const std::function<void(tree)>& visit) {
  Walk(&code, [&](tree* node) {
    if (!IsComputeConstruct(*node)) return Next::kEnter;
    visit(*node);
    return Next::kSkip;
  });
}

bool MayBePresent(tree variable) {
  return is_global_var(variable) || TREE_ADDRESSABLE(variable) ||
         DECL_HAS_VALUE_EXPR_P(variable);
}

// acc_create or acc_delete
tree CallDataRoutine(const char* name, tree address, tree bytes) {
  tree type = build_function_type_list(void_type_node, ptr_type_node,
                                       size_type_node, NULL_TREE);
  return build_call_expr(build_fn_decl(name, type), 2,
                         fold_convert(ptr_type_node, address),
                         fold_convert(size_type_node, bytes));
}

// GCC warns about the vector length of every OACC_SERIAL.
tree NewSerialLaunch(tree body) {
  tree launch = NewLaunch(body);
  AddClause(&OMP_CLAUSES(launch), OMP_CLAUSE_NUM_GANGS, integer_one_node);
  return launch;
}

class HostBuilder {
 public:
  explicit HostBuilder(const Region& region) : region_(region) {}

  tree Run() {
    tree* body = &OMP_BODY(region_.construct());
    Split(body);
    ForEachLaunch(*body, [&](tree launch) { Recompute(&OMP_BODY(launch)); });
    for (tree run : runs_) Recompute(&BIND_EXPR_BODY(run));
    // Only now does the code show every use of what a run computes.
    for (tree run : runs_) LaunchInOrder(run);
    CarryPointers(*body);
    ForEachLaunch(*body, [&](tree launch) { PassByValue(launch); });
    outer_.Add(*body);
    return outer_.Finish();
  }

 private:
  // Whether the host's copy is the only one.
  bool IsOnHost(tree variable) const {
    if (POINTER_TYPE_P(TREE_TYPE(variable)) &&
        region_.effects().written.contains(variable)) {
      return false;
    }
    return !MayBePresent(variable);
  }

  bool MayRunOnHost(tree code) const {
    const Effects effects = EffectsOf(code);
    const auto is_known = [&](tree variable) {
      tree definition = region_.DefinitionOf(variable);
      return definition && !effects.declared.contains(variable)
                 ? MayRunOnHost(definition)
                 : IsOnHost(variable) || effects.declared.contains(variable);
    };
    return !effects.opaque && effects.stores.empty() &&
           effects.escaped.empty() &&
           std::ranges::all_of(effects.loads, IsDescriptorField) &&
           std::ranges::all_of(effects.read, is_known) &&
           std::ranges::all_of(effects.written, [&](auto entry) {
             return IsOnHost(entry.first);
           });
  }

  // The definitions between launches are gone; each user computes them anew.
  tree Substituted(tree code) const {
    Rewrite(&code, [&](tree node) {
      return VAR_P(node) && removed_.contains(node) ? region_.Expand(node)
                                                    : NULL_TREE;
    });
    return code;
  }

  void Recompute(tree* code) const {
    Scope scope;
    DeclMap<tree> copies;
    const std::function<tree(tree)> copy_of = [&](tree node) -> tree {
      if (!VAR_P(node) || !removed_.contains(node)) return NULL_TREE;
      if (!copies.contains(node)) {
        tree value = unshare_expr(region_.DefinitionOf(node));
        Rewrite(&value, copy_of);
        copies[node] = scope.Declare(TREE_TYPE(node));
        scope.Add(Assign(copies[node], value));
      }
      return copies[node];
    };
    Rewrite(code, copy_of);
    scope.Add(*code);
    *code = scope.Finish();
  }

  // A pointer that a launch sets holds a device address. It goes from one
  // launch to the next as an integer, which nothing translates.
  void CarryPointers(tree body) {
    DeclMap<tree> integers;
    ForEachLaunch(body, [&](tree launch) {
      const Effects effects = EffectsOf(OMP_BODY(launch));
      for (const auto& [variable, count] : effects.written) {
        if (POINTER_TYPE_P(TREE_TYPE(variable)) &&
            !effects.declared.contains(variable)) {
          integers[variable];
        }
      }
    });
    Statements first_values;
    for (auto& [pointer, integer] : integers) {
      integer = outer_.Declare(size_type_node);
      outer_.Add(Assign(integer, size_zero_node));
      if (!region_.effects().declared.contains(pointer)) {
        first_values.push_back(Assign(integer, pointer));
      }
    }
    if (!first_values.empty())
      outer_.Add(NewSerialLaunch(ListOf(first_values)));
    ForEachLaunch(body, [&](tree launch) {
      const Effects effects = EffectsOf(OMP_BODY(launch));
      for (const auto& [pointer, integer] : integers) {
        if (!effects.Mentions(pointer)) continue;
        Scope scope;
        tree own = Localize(pointer, &OMP_BODY(launch), scope);
        scope.Add(Assign(own, integer));
        scope.Add(OMP_BODY(launch));
        if (effects.written.contains(pointer)) scope.Add(Assign(integer, own));
        OMP_BODY(launch) = scope.Finish();
      }
    });
  }

  void PassByValue(tree launch) const {
    const Effects effects = EffectsOf(OMP_BODY(launch));
    for (tree variable : effects.read) {
      if (IsOnHost(variable) && !POINTER_TYPE_P(TREE_TYPE(variable)) &&
          !effects.declared.contains(variable) &&
          !effects.written.contains(variable) &&
          !effects.escaped.contains(variable)) {
        AddClause(&OMP_CLAUSES(launch), OMP_CLAUSE_FIRSTPRIVATE, variable);
      }
    }
  }

  // gfortran's  p = malloc(bytes); ...; free(p)  of an array temporary.
  void AllocateOnHost(Statements& list) {
    for (size_t at = 0; at < list.size(); ++at) {
      tree pointer = TargetOf(list[at]);
      tree call = pointer ? StripCasts(TREE_OPERAND(list[at], 1)) : NULL_TREE;
      if (!call || CalleeOf(call) != "__builtin_malloc") continue;
      const auto release = std::ranges::find_if(list, [&](tree statement) {
        return CalleeOf(statement) == "__builtin_free" &&
               StripCasts(region_.Expand(CALL_EXPR_ARG(statement, 0))) ==
                   pointer;
      });
      if (release == list.end() || !DECL_ARTIFICIAL(pointer)) continue;
      tree bytes = outer_.Declare(size_type_node);
      tree size = Assign(bytes, std::exchange(CALL_EXPR_ARG(call, 0), bytes));
      *release = BlockOf(
          Statements{CallDataRoutine("acc_delete", pointer, bytes), *release});
      list[at] = BlockOf(
          Statements{list[at], CallDataRoutine("acc_create", pointer, bytes)});
      host_only_.insert({list[at], *release});
      list.insert(list.begin() + at++, size);
    }
  }

  // Drops the definitions, and computes a branch's test ahead of the branch.
  Statements Prepare(tree code) {
    Statements list;
    for (tree statement : StatementsOf(code)) {
      if (tree target = TargetOf(statement);
          target && region_.DefinitionOf(target)) {
        removed_.insert(target);
        continue;
      }
      if (TREE_CODE(statement) == COND_EXPR && HasLaunch(statement)) {
        tree& test = COND_EXPR_COND(statement);
        if (!MayRunOnHost(test)) {
          tree flag = outer_.Declare(TREE_TYPE(test));
          list.push_back(Assign(flag, test));
          test = flag;
        }
        test = Substituted(test);
      }
      if (TREE_CODE(statement) == DECL_EXPR) host_only_.insert(statement);
      list.push_back(statement);
    }
    AllocateOnHost(list);
    return list;
  }

  // Which statements the host must run, or had better.
  std::vector<bool> ChooseForHost(const Statements& list) const {
    std::vector<bool> on_host;
    for (tree statement : list) {
      on_host.push_back(HasLaunch(statement) || host_only_.contains(statement));
    }
    for (size_t begin = 0, end = 0; begin < list.size();) {
      for (end = begin; end < list.size() && !on_host[end];) ++end;
      Effects run = EffectsOf(std::span(list).subspan(begin, end - begin));
      // Its labels split it if a jump from outside leads there.
      size_t at = begin;
      for (; at < end; ++at) {
        if (TREE_CODE(list[at]) != LABEL_EXPR) continue;
        tree label = LABEL_EXPR_LABEL(list[at]);
        const auto all = region_.effects().jumps.find(label);
        if (all != region_.effects().jumps.end() &&
            all->second != run.jumps[label])
          break;
      }
      if (at < end) {
        on_host[at] = true;
        continue;
      }
      const auto is_simple = [&](size_t i) {
        const Decls exits = EffectsOf(list[i]).Exits();
        return TREE_CODE(list[i]) != LABEL_EXPR && MayRunOnHost(list[i]) &&
               std::ranges::none_of(
                   exits, [&](tree l) { return run.labels.contains(l); });
      };
      const bool is_all_simple =
          std::all_of(list.begin() + begin, list.begin() + end,
                      [&](tree statement) { return MayRunOnHost(statement); });
      for (at = begin; at < end && (is_all_simple || is_simple(at)); ++at)
        on_host[at] = true;
      for (size_t last = end; last > at && is_simple(last - 1);)
        on_host[--last] = true;
      begin = end + 1;
    }
    return on_host;
  }

  void Split(tree* code) {
    const Statements list = Prepare(*code);
    const std::vector<bool> on_host = ChooseForHost(list);
    Statements result;
    for (size_t at = 0; at < list.size();) {
      const size_t begin = at;
      while (at < list.size() && !on_host[at]) ++at;
      if (at > begin) {
        runs_.push_back(BlockOf(std::span(list).subspan(begin, at - begin)));
        SET_EXPR_LOCATION(runs_.back(),
                          EXPR_LOC_OR_LOC(list[begin], input_location));
        result.push_back(runs_.back());
      } else {
        tree statement = list[at++];
        result.push_back(HasLaunch(statement) ? statement
                                              : Substituted(statement));
      }
    }
    *code = ListOf(result);
    for (tree statement : result) {
      if (HasLaunch(statement)) SplitWithin(statement);
    }
  }

  void SplitWithin(tree statement) {
    for (tree* body : BodiesOf(statement)) Split(body);
    if (TREE_CODE(statement) != BIND_EXPR) return;
    // What was private to it now exists once, for all its launches.
    for (tree each = BIND_EXPR_VARS(statement); each; each = DECL_CHAIN(each)) {
      DECL_ATTRIBUTES(each) =
          remove_attribute(kPrivate, copy_list(DECL_ATTRIBUTES(each)));
    }
    // An array of the block stays on the device from one launch to the next.
    for (tree array = BIND_EXPR_VARS(statement); array;
         array = DECL_CHAIN(array)) {
      if (!VAR_P(array) || IsScalar(TREE_TYPE(array)) || is_global_var(array))
        continue;
      tree bytes = DECL_SIZE_UNIT(array);
      if (integer_zerop(bytes)) continue;
      BIND_EXPR_BODY(statement) = ListOf(Statements{
          CallDataRoutine("acc_create", AddressOf(array), bytes),
          Finally(BIND_EXPR_BODY(statement),
                  CallDataRoutine("acc_delete", AddressOf(array), bytes))});
    }
  }

  // A jump out of the run ends the launch, and tells the host where to go on.
  void LaunchInOrder(tree run) {
    tree code = BIND_EXPR_BODY(run);
    input_location = EXPR_LOCATION(run);
    const Effects effects = EffectsOf(code);
    Decls temporaries;
    for (const auto& [variable, count] : effects.written) {
      if (!effects.declared.contains(variable) &&
          !region_.effects().addressed.contains(variable)) {
        temporaries.insert(variable);
      }
    }
    Decls needed = LiveAfter(region_.construct(), run, temporaries);
    needed.merge(FollowOldValues(std::span(&code, 1), temporaries).read);
    Scope device;
    for (tree variable : temporaries) {
      if (!needed.contains(variable)) Localize(variable, &code, device);
    }

    Statements before;
    Statements after;
    tree end = create_artificial_label(input_location);
    for (tree label : effects.Exits()) {
      tree is_taken = outer_.Declare(integer_type_node);
      Rewrite(&code, [&](tree node) -> tree {
        if (TREE_CODE(node) != GOTO_EXPR || GOTO_DESTINATION(node) != label)
          return NULL_TREE;
        return BlockOf(
            Statements{Assign(is_taken, integer_one_node), Goto(end)});
      });
      before.push_back(Assign(is_taken, integer_zero_node));
      after.push_back(If(IsNonZero(is_taken), Goto(label)));
    }
    device.Add(code);
    if (!after.empty()) device.Add(Label(end));
    BIND_EXPR_BODY(run) = ListOf(Statements{
        ListOf(before), NewSerialLaunch(device.Finish()), ListOf(after)});
  }

  const Region& region_;
  Scope outer_;
  Decls removed_;
  std::set<tree> host_only_;
  std::vector<tree> runs_;  // Of statements for one thread of the device.
};

}  // namespace

tree NewLaunch(tree body) {
  tree launch = build2_loc(input_location, OACC_PARALLEL, void_type_node, body,
                           NULL_TREE);
  TREE_SIDE_EFFECTS(launch) = true;
  return launch;
}

void GiveHostAnIndex(Region& region, const Loop& loop) {
  tree index = loop.index;
  const Effects effects = EffectsOf(loop.whole);
  if (!MayBePresent(index) || POINTER_TYPE_P(TREE_TYPE(index)) ||
      !effects.Exits().empty() || region.effects().addressed.contains(index) ||
      region.MayUseByAnotherName(effects, index) ||
      (is_global_var(index) && AnyNode(loop.whole, [](tree node) {
         tree callee =
             TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
         return callee && !fndecl_built_in_p(callee);
       }))) {
    return;
  }
  const bool starts_with_it =
      !FollowOldValues(std::span(&loop.whole, 1), {index}).read.empty();
  const bool is_live =
      !LiveAfter(region.construct(), loop.whole, {index}).empty();
  tree* const code = &BIND_EXPR_BODY(loop.whole);
  Scope scope;
  tree own = Localize(index, code, scope);
  region.ReplaceInDefinitions(loop.whole, index, own);
  if (starts_with_it) scope.Add(Assign(own, index));
  scope.Add(*code);
  if (is_live) scope.Add(Assign(index, own));
  *code = scope.Finish();
}

tree BuildHostCode(const Region& region) { return HostBuilder(region).Run(); }

bool HostTakesPart(tree statements) {
  std::vector<Effects> launches;
  ForEachLaunch(statements, [&](tree launch) {
    launches.push_back(EffectsOf(OMP_BODY(launch)));
  });
  const Effects host = EffectsOutside(statements, IsComputeConstruct);

  // Earlier work on the queue may still be computing the program's scalars.
  const auto is_programs = [&](tree variable) {
    return !DECL_ARTIFICIAL(variable) && !POINTER_TYPE_P(TREE_TYPE(variable));
  };
  if (host.opaque || std::ranges::any_of(host.written, [&](auto entry) {
        return is_programs(entry.first);
      })) {
    return true;
  }
  for (const Effects& launch : launches) {
    Decls changed = launch.escaped;
    for (const auto& [variable, count] : launch.written)
      changed.insert(variable);
    for (tree variable : changed) {
      const auto mentions = [&](const Effects& code) {
        return code.Mentions(variable);
      };
      if (!launch.declared.contains(variable) &&
          (mentions(host) || std::ranges::count_if(launches, mentions) > 1)) {
        return true;
      }
    }
  }
  return std::ranges::any_of(host.read, is_programs);
}

}  // namespace libacc::plugin
