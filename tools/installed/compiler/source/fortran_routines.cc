#include "tools/installed/compiler/source/fortran_routines.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace libacc::source {
namespace {

using Kind = Directive::Kind;
using Bindings = std::map<std::string, std::string>;

NewStatement ForGcc(const Directive& directive, const Position& position) {
  return {"!$acc " + RemainderForGcc(directive), position};
}

bool AppliesToOwnScope(const Directive& directive, const Scope& scope) {
  return directive.routine_name.empty() ||
         Squeeze(directive.routine_name) == scope.name;
}

// GCC refuses the directive there.
bool IsDummyProcedure(const FortranContext& context, const Scope& scope) {
  if (scope.kind != Scope::Kind::kInterfaceBody || scope.parent == kNone)
    return false;
  const Scope& parent = context.structure.scopes[scope.parent];
  return parent.kind >= Scope::Kind::kProcedure && parent.name != scope.name &&
         !FindName(absl::AsciiStrToLower(context.statements[parent.first].text),
                   scope.name, Language::kFortran)
              .empty();
}

// Gives the directive to each procedure and interface body of the name that has
// none. Returns whether one of those is inside another scope.
bool MoveInto(FortranContext& context, const std::string& name,
              const Statement& statement) {
  Directive directive = *statement.directive;
  directive.routine_name.clear();
  bool is_contained = false;
  for (size_t i = 0; i < context.structure.scopes.size(); ++i) {
    const Scope& scope = context.structure.scopes[i];
    if (scope.name != name || scope.kind < Scope::Kind::kProcedure) continue;
    is_contained |= scope.parent != kNone;
    if (context.routines.insert(i).second) {
      context.statements[scope.first].after.push_back(
          ForGcc(directive, statement.position));
    }
  }
  return is_contained;
}

void RewriteNamed(FortranContext& context, Statement& statement) {
  const Directive& directive = *statement.directive;
  const bool is_contained =
      MoveInto(context, Squeeze(directive.routine_name), statement);
  // GCC takes any procedure that it has not been told of for a `seq` one.
  statement.replacement.emplace();
  if (!is_contained && directive.Find("gang worker vector") != nullptr) {
    statement.replacement = {ForGcc(directive, statement.position)};
  }
}

void RenameCalls(const Bindings& bindings, Statement& statement) {
  for (const auto& [name, target] : bindings) {
    std::string text = absl::AsciiStrToLower(statement.text);
    // In fixed form, no blank follows CALL.
    const size_t call = text.find("call" + name);
    if (call != kNone && (call == 0 || text[call - 1] == ')')) {
      text[call + 3] = ' ';
    }
    std::vector<size_t> places = FindName(text, name, Language::kFortran);
    if (places.empty()) continue;
    std::ranges::reverse(places);
    for (const size_t at : places) {
      statement.text.replace(at, name.size(), target);
    }
    statement.code = Squeeze(statement.text);
    statement.replacement = {
        {statement.LabelPrefix() + statement.text, statement.position}};
  }
}

bool IsExecutableCall(const Statement& statement) {
  const std::string outline = Outline(statement.code, Language::kFortran);
  if (outline.find("::") != kNone) return false;
  return outline.find('=') != kNone || outline.starts_with("call") ||
         outline.starts_with("if(") || outline.starts_with("elseif(");
}

void BindCalls(FortranContext& context, const Bindings& bindings) {
  size_t end_of_loop = 0;
  bool in_construct = false;
  for (size_t i = 0; i < context.statements.size(); ++i) {
    Statement& statement = context.statements[i];
    if (statement.directive && statement.directive->is_compute()) {
      const Directive& directive = *statement.directive;
      in_construct = !directive.is_end && !directive.is_combined;
      const auto loop = context.structure.loops.find(i + 1);
      if (directive.is_combined && !directive.is_end &&
          loop != context.structure.loops.end()) {
        end_of_loop = loop->second.last + 1;
      }
    }
    const bool in_routine =
        context.routines.contains(context.structure.scope_of[i]) &&
        !bindings.contains(context.ScopeOf(i).name);
    if ((in_construct || i < end_of_loop || in_routine) &&
        IsExecutableCall(statement)) {
      RenameCalls(bindings, statement);
    }
  }
}

// A string names a procedure as well, with or without gfortran's underscore.
std::string BoundName(const Clause& bind) {
  std::string name = bind.argument;
  if (std::erase(name, '"') + std::erase(name, '\'') > 0 &&
      name.ends_with('_')) {
    name.pop_back();
  }
  return name;
}

}  // namespace

void RewriteRoutines(FortranContext& context) {
  Bindings bindings;
  std::vector<size_t> named;
  for (size_t i = 0; i < context.statements.size(); ++i) {
    Statement& statement = context.statements[i];
    if (!statement.Is(Kind::kRoutine)) continue;
    Directive& directive = *statement.directive;
    const Scope& scope = context.ScopeOf(i);
    const bool is_own = AppliesToOwnScope(directive, scope);
    if (const Clause* bind = directive.Find("bind")) {
      bindings[is_own ? scope.name : Squeeze(directive.routine_name)] =
          BoundName(*bind);
    }
    if (!is_own) {
      named.push_back(i);
      continue;
    }
    if (IsDummyProcedure(context, scope)) {
      statement.replacement.emplace();
      continue;
    }
    directive.routine_name.clear();
    // GCC lets a pure procedure be only a `seq` routine.
    if (scope.is_pure) directive.Remove("gang worker vector");
    context.routines.insert(context.structure.scope_of[i]);
    statement.replacement = {ForGcc(directive, statement.position)};
  }
  for (const size_t i : named) RewriteNamed(context, context.statements[i]);
  for (const Statement& statement : context.statements) {
    if (!statement.Is(Kind::kRoutine)) continue;
    if (const Clause* bind = statement.directive->Find("bind")) {
      MoveInto(context, Squeeze(BoundName(*bind)), statement);
    }
  }
  bindings.erase("");
  if (!bindings.empty()) BindCalls(context, bindings);
}

}  // namespace libacc::source
