#include "tools/installed/compiler/plugin/data_directives.h"

#include "tools/installed/compiler/plugin/redirect.h"

namespace libacc::plugin {
namespace {

accx_site_kind KindOf(marker::Directive directive) {
  switch (directive) {
    case marker::Directive::kEnterData:
      return accx_site_enter_data;
    case marker::Directive::kExitData:
      return accx_site_exit_data;
    case marker::Directive::kUpdate:
      return accx_site_update;
    case marker::Directive::kWait:
      return accx_site_wait;
    case marker::Directive::kInit:
      return accx_site_init;
    case marker::Directive::kShutdown:
      return accx_site_shutdown;
    default:
      return accx_site_set;
  }
}

void CallIfWanted(Routine routine, Directive& directive, Site& site) {
  Scope call;
  call.Add(Call(routine, site.Finish(call)));
  directive.scope.Add(If(directive.condition, call.Finish()));
}

// In C, `use_device(p)` is about the target.
Section TargetOf(Section section) {
  if (IsBarePointer(section)) {
    section.object = section.pointer = section.element;
    section.is_array = true;
  }
  return section;
}

}  // namespace

tree LowerExecutable(Directive& directive, std::span<const Named> clauses) {
  Site site(KindOf(directive.kind), directive);
  AddValues(directive, site);
  AddData(directive, clauses, site);
  CallIfWanted(Routine::kExecute, directive, site);
  return directive.scope.Finish();
}

tree LowerIsPresent(Directive& directive, tree result_type) {
  const std::vector<Named> clauses = Resolve(directive);
  if (clauses.empty()) return build_zero_cst(result_type);
  Site site(accx_site_is_present, directive);
  site.AddData(accx_item_present, clauses[0].section, 0, clauses[0].text);
  tree answer = Call(Routine::kExecute, site.Finish(directive.scope));
  return directive.scope.Finish(fold_convert(result_type, IsNonZero(answer)));
}

tree LowerRegion(Directive& directive, Site& site, tree body) {
  CallIfWanted(Routine::kRegionBegin, directive, site);
  directive.scope.Add(
      Finally(body, If(directive.condition, Call(Routine::kRegionEnd, {}))));
  return directive.scope.Finish();
}

tree LowerHostData(Directive& directive, tree body) {
  Scope& scope = directive.scope;
  Site site(accx_site_host_data, directive);
  std::vector<std::pair<Section, tree>> moved;
  for (const Named& named : Resolve(directive)) {
    const Section section = TargetOf(named.section);
    tree base = scope.Keep(
        fold_convert(ptr_type_node, Guarded(section.guard, section.Base())));
    if (!VAR_P(base)) continue;
    tree anchor = Guarded(IsNonZero(base), Plus(base, named.distance));
    site.AddCell(accx_item_translate, base, {anchor},
                 directive.Has(Clause::kIfPresent) ? accx_item_if_present : 0,
                 named.text);
    moved.emplace_back(section, base);
  }
  CallIfWanted(Routine::kExecute, directive, site);
  // A member first, since its parent's new address would hide it.
  std::stable_partition(moved.begin(), moved.end(), [](const auto& entry) {
    return entry.first.names_member;
  });
  for (const auto& [section, base] : moved) {
    Redirect(&body, section, base, scope);
  }
  scope.Add(body);
  return scope.Finish();
}

}  // namespace libacc::plugin
