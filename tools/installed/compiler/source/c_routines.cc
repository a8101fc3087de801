#include "tools/installed/compiler/source/c_routines.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "tools/installed/compiler/source/marking.h"

namespace libacc::source {
namespace {

using Declarations = std::vector<const CDeclaration*>;

// `ns::f` gives `f`.
std::string_view Unqualified(std::string_view name) {
  return Trim(name.substr(name.rfind(':') + 1));
}

std::string_view Unquoted(std::string_view text) {
  return text.starts_with('"') ? text.substr(1, text.size() - 2) : text;
}

std::string NamelessPragma(Directive directive) {
  directive.routine_name.clear();
  return "#pragma acc " + RemainderForGcc(directive);
}

class RoutineRewriter {
 public:
  explicit RoutineRewriter(CSource& source)
      : source_(source), tokens_(source.tokens) {
    for (const CDeclaration& declaration : source.declarations) {
      if (declaration.function.empty()) continue;
      functions_[declaration.function].push_back(&declaration);
    }
    for (size_t i = 0; i < tokens_.size(); ++i) {
      if (NamesLambda(i)) lambdas_.insert(tokens_[i]);
    }
  }

  absl::StatusOr<CRoutines> Run() {
    for (const auto& [token, directive] : source_.directives) {
      if (directive.kind != Directive::Kind::kRoutine) continue;
      RETURN_IF_ERROR(Rewrite(token, directive));
    }
    for (const auto& [name, directive] : bindings_) {
      const std::string_view target = Unqualified(TargetOf(*directive));
      if (!routines_.possible.contains(target)) Spread(target, *directive);
    }
    if (!bindings_.empty()) BindCalls();
    return routines_;
  }

 private:
  bool NamesLambda(size_t i) const {
    return tokens_[i + 1] == "=" && tokens_[i + 2] == "[";
  }

  // The function or lambda that a directive with no name stands before.
  std::string_view NameAfter(size_t token) const {
    for (size_t i = token + 1;
         i < tokens_.size() && !IsOneOf(tokens_[i], "; {");
         i = tokens_.Next(i)) {
      if (NamesLambda(i)) return tokens_[i];
    }
    const CDeclaration* next = source_.DeclarationAt(token + 1);
    return next != nullptr && next->first == token + 1 ? next->function : "";
  }

  // GCC takes no directive inside a function or for a lambda. But the plugin
  // makes a `seq` routine of whatever a kernel calls, which serves for any
  // level below `gang`. A function with `bind` isn't compiled for the device.
  absl::Status Rewrite(size_t token, const Directive& directive) {
    source_.replacements[token] = "";
    const std::string_view name = directive.routine_name.empty()
                                      ? NameAfter(token)
                                      : Unqualified(directive.routine_name);
    const bool is_function = !name.empty() && (!functions_[name].empty() ||
                                               !lambdas_.contains(name));
    const CDeclaration* next = source_.DeclarationAt(token + 1);
    if (directive.Find("bind") != nullptr && !name.empty()) {
      bindings_[name] = &directive;
    } else if (directive.routine_name.empty() && next != nullptr &&
               next->is_member() && next->first == token + 1) {
      MarkMember(*next, directive);
    } else if (!is_function) {
      if (directive.Find("gang") == nullptr) return absl::OkStatus();
      return tokens_.PositionOf(token).Error(
          "'routine gang' is supported only for a function; make this one");
    } else if (directive.routine_name.empty()) {
      source_.replacements[token] = NamelessPragma(directive);
      NoteRoutine(name, source_.DeclarationAt(token + 1));
    } else if (GccTakesName(name, token)) {
      source_.replacements[token] = "#pragma acc " + RemainderForGcc(directive);
      NoteRoutine(name, nullptr);
    } else {
      Spread(name, directive, IsInClass(token));
    }
    return absl::OkStatus();
  }

  // Only at file scope, between the declaration of its one function and that
  // function's definition. A name that is not declared is for GCC to report.
  bool GccTakesName(std::string_view name, size_t token) {
    const Declarations& all = functions_[name];
    const auto earlier = std::ranges::count_if(
        all, [&](const CDeclaration* each) { return each->first < token; });
    return source_.DeclarationAt(token) == nullptr && !IsInClass(token) &&
           (all.empty() ||
            (earlier == 1 && !all[0]->has_body && !all[0]->is_template));
  }

  bool IsInClass(size_t token) const {
    const auto next = std::ranges::upper_bound(source_.declarations, token, {},
                                               &CDeclaration::first);
    return next != source_.declarations.begin() &&
           std::prev(next)->end_of_class > token;
  }

  void MarkMember(const CDeclaration& member, const Directive& directive) {
    size_t at = member.first;
    if (tokens_[at] == "template") {
      for (int depth = 0; at == member.first || depth > 0;) {
        const std::string_view token = tokens_[at = tokens_.Next(at)];
        depth += (token == "<") - (token == ">");
        if (at >= member.end) return;
      }
      ++at;
    }
    const Clause* level = directive.Find("gang worker vector");
    const std::string attribute =
        absl::StrCat(marker::kRoutineAttribute, "(\"",
                     level != nullptr ? level->name : "seq", "\")");
    // The standard's attributes may not follow GNU's.
    Insert(at, tokens_[at] == "["
                   ? absl::StrCat("[[gnu::", attribute, "]] ")
                   : absl::StrCat("__attribute__((", attribute, ")) "));
    NoteRoutine(member.function, &member);
  }

  // Gives each declaration of the name a directive of its own.
  void Spread(std::string_view name, const Directive& directive,
              bool is_in_class = false) {
    const bool may_be_member =
        is_in_class || directive.routine_name.find(':') != kNone;
    for (const CDeclaration* declaration : functions_[name]) {
      const size_t first = declaration->first;
      if ((declaration->is_member() && !may_be_member) ||
          tokens_.PositionOf(first).in_system_header ||
          tokens_.IsDirective(first - 1) || !DeclaresOne(*declaration)) {
        continue;
      }
      if (declaration->is_member()) {
        MarkMember(*declaration, directive);
        continue;
      }
      InsertLine(first, NamelessPragma(directive));
      NoteRoutine(name, declaration);
    }
  }

  void InsertLine(size_t token, const std::string& line) {
    const std::string marker = tokens_.PositionOf(token).LineMarker();
    Insert(token, absl::StrCat("\n", marker, line, "\n", marker));
  }

  void Insert(size_t token, const std::string& text) {
    source_.replacements.try_emplace(token, tokens_[token])
        .first->second.insert(0, text);
  }

  bool DeclaresOne(const CDeclaration& declaration) const {
    if (declaration.has_body || declaration.is_template) return true;
    for (size_t i = declaration.first; i < declaration.end;
         i = tokens_.Next(i)) {
      if (tokens_[i] == ",") return false;
    }
    return true;
  }

  void NoteRoutine(std::string_view name, const CDeclaration* declaration) {
    routines_.possible.insert(name);
    if (declaration != nullptr) routines_.certain.insert(declaration);
    const Declarations& all = functions_[name];
    if (std::ranges::count(all, true, &CDeclaration::has_body) == 1 &&
        (source_.language == Language::kC || all.size() == 2)) {
      routines_.certain.insert(all.begin(), all.end());
    }
  }

  static std::string_view TargetOf(const Directive& directive) {
    return Unquoted(directive.Find("bind")->argument);
  }

  // What `caller` calls in place of the function `name`. A string that names
  // nothing in this source is a symbol, which gets a declaration.
  std::string BoundName(std::string_view name, const CDeclaration& caller) {
    const Directive& directive = *bindings_[name];
    const std::string_view target = TargetOf(directive);
    if (!directive.Find("bind")->argument.starts_with('"') ||
        !functions_[target].empty() || lambdas_.contains(target)) {
      return std::string(target);
    }
    std::string alias = absl::StrCat("__accx_bound_", name);
    if (aliased_.insert(name).second) {
      // Ahead of the caller's own directive, if it has one.
      InsertLine(
          caller.first - (tokens_.IsDirective(caller.first - 1) ? 1 : 0),
          absl::StrCat(NamelessPragma(directive), "\nextern __typeof__(", name,
                       ") ", alias, " __asm__(\"", target, "\");"));
    }
    return alias;
  }

  void BindCallsIn(const CDeclaration& caller, size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (tokens_[i + 1] == "(" && bindings_.contains(tokens_[i]) &&
          tokens_[i] != caller.function) {
        source_.replacements[i] = BoundName(tokens_[i], caller);
      }
    }
  }

  void BindCalls() {
    for (const CDeclaration& caller : source_.declarations) {
      if (routines_.certain.contains(&caller)) {
        BindCallsIn(caller, caller.first, caller.end);
      }
      for (auto each = source_.directives.lower_bound(caller.first);
           each != source_.directives.end() && each->first < caller.end;
           ++each) {
        if (!each->second.is_compute()) continue;
        BindCallsIn(caller, each->first, tokens_.EndOfStatement(each->first));
      }
    }
  }

  CSource& source_;
  const CTokens& tokens_;
  std::map<std::string_view, Declarations> functions_;
  std::set<std::string_view> lambdas_;
  std::map<std::string_view, const Directive*> bindings_;
  std::set<std::string_view> aliased_;
  CRoutines routines_;
};

}  // namespace

const CDeclaration* CSource::DeclarationAt(size_t token) const {
  const auto found =
      std::ranges::upper_bound(declarations, token, {}, &CDeclaration::end);
  return found != declarations.end() && found->first <= token ? &*found
                                                              : nullptr;
}

absl::StatusOr<CRoutines> RewriteRoutines(CSource& source) {
  const bool has_routines =
      std::ranges::any_of(source.directives, [](const auto& each) {
        return each.second.kind == Directive::Kind::kRoutine;
      });
  if (!has_routines) return CRoutines{};
  return RoutineRewriter(source).Run();
}

}  // namespace libacc::source
