#include "tools/compiler/source/c_routines.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "tools/compiler/source/marking.h"

namespace libacc::source {
namespace {

using Declarations = std::vector<const CDeclaration*>;

// `ns::f` gives `f`.
std::string_view Unqualified(std::string_view name) {
  return Trim(name.substr(name.rfind(':') + 1));
}

class RoutineRewriter {
 public:
  explicit RoutineRewriter(CSource& source) : source_(source) {
    for (const CDeclaration& declaration : source.declarations) {
      if (declaration.function.empty()) continue;
      functions_[declaration.function].push_back(&declaration);
    }
  }

  std::set<size_t> Run() {
    for (const auto& [token, directive] : source_.directives) {
      if (directive.kind != Directive::Kind::kRoutine) continue;
      if (directive.routine_name.empty()) {
        RewriteNameless(token, directive);
      } else {
        RewriteNamed(token, directive);
      }
    }
    if (!bound_names_.empty()) BindCalls();
    return definitions_;
  }

 private:
  void Keep(size_t token, const Directive& directive) {
    source_.replacements[token] = "#pragma acc " + RemainderForGcc(directive);
  }

  // Inside a function, as before a lambda, GCC takes none. The plugin makes a
  // routine of whatever a kernel calls.
  void RewriteNameless(size_t token, const Directive& directive) {
    source_.replacements[token] = "";
    const CDeclaration* next = source_.DeclarationAt(token + 1);
    if (next == nullptr) return Keep(token, directive);
    if (next->first != token + 1 || next->function.empty()) return;
    Keep(token, directive);
    definitions_.insert(next->first);
    if (functions_[next->function].size() == 2) NoteRoutine(next->function);
    NoteBinding(next->function, directive);
  }

  // GCC takes a name only at file scope, between the declaration of its one
  // function and that function's definition. Otherwise each declaration gets a
  // directive of its own.
  void RewriteNamed(size_t token, const Directive& directive) {
    const std::string_view name = Unqualified(directive.routine_name);
    const Declarations& all = functions_[name];
    NoteRoutine(name);
    NoteBinding(name, directive);
    const auto earlier = std::ranges::count_if(
        all, [&](const CDeclaration* each) { return each->first < token; });
    const bool is_plain =
        earlier == 1 && !all[0]->has_body && !all[0]->is_template;
    if (source_.DeclarationAt(token) == nullptr && (is_plain || all.empty())) {
      return Keep(token, directive);
    }
    source_.replacements[token] = "";
    Directive nameless = directive;
    nameless.routine_name.clear();
    for (const CDeclaration* declaration : all) {
      if (declaration->is_member && name == directive.routine_name) continue;
      InsertBefore(*declaration, nameless);
    }
  }

  void InsertBefore(const CDeclaration& declaration,
                    const Directive& directive) {
    const CTokens& tokens = source_.tokens;
    const Position position = tokens.PositionOf(declaration.first);
    if (position.in_system_header || !DeclaresOne(declaration) ||
        tokens.IsDirective(declaration.first - 1)) {
      return;
    }
    source_.replacements[declaration.first] = absl::StrCat(
        "\n", position.LineMarker(), "#pragma acc ", RemainderForGcc(directive),
        "\n", position.LineMarker(), tokens[declaration.first]);
  }

  bool DeclaresOne(const CDeclaration& declaration) const {
    const CTokens& tokens = source_.tokens;
    if (declaration.has_body || declaration.is_template) return true;
    for (size_t i = declaration.first; i < declaration.end;
         i = tokens.Next(i)) {
      if (tokens[i] == ",") return false;
    }
    return true;
  }

  void NoteRoutine(std::string_view name) {
    for (const CDeclaration* declaration : functions_[name]) {
      definitions_.insert(declaration->first);
    }
  }

  void NoteBinding(std::string_view name, const Directive& directive) {
    const Clause* bind = directive.Find("bind");
    if (bind != nullptr) bound_names_[name] = bind->argument;
  }

  // The name to call in place of the function `name`. A string that names no
  // function of this source is a symbol, which gets a declaration.
  std::string BoundName(std::string_view name, std::string& declarations) {
    const std::string_view target = bound_names_[name];
    if (!target.starts_with('"')) return std::string(target);
    const std::string_view symbol = target.substr(1, target.size() - 2);
    if (!functions_[symbol].empty()) return std::string(symbol);
    const std::string alias = absl::StrCat("__accx_bound_", name);
    if (aliases_.insert(alias).second) {
      absl::StrAppend(&declarations, "extern __typeof__(", name, ") ", alias,
                      " __asm__(", target, "); ");
    }
    return alias;
  }

  void BindCallsIn(size_t begin, size_t end) {
    const CTokens& tokens = source_.tokens;
    const CDeclaration* caller = source_.DeclarationAt(begin);
    if (caller == nullptr) return;
    std::string declarations;
    for (size_t i = begin; i < end; ++i) {
      if (tokens[i + 1] == "(" && bound_names_.contains(tokens[i]) &&
          tokens[i] != caller->function) {
        source_.replacements[i] = BoundName(tokens[i], declarations);
      }
    }
    if (declarations.empty()) return;
    // Ahead of the caller, and of its directive if it has one.
    const size_t first =
        caller->first - (tokens.IsDirective(caller->first - 1) ? 1 : 0);
    source_.replacements.try_emplace(first, tokens[first])
        .first->second.insert(
            0, declarations + "\n" + tokens.PositionOf(first).LineMarker());
  }

  void BindCalls() {
    for (const CDeclaration& declaration : source_.declarations) {
      if (definitions_.contains(declaration.first)) {
        BindCallsIn(declaration.first, declaration.end);
      }
      for (auto each = source_.directives.lower_bound(declaration.first);
           each != source_.directives.end() && each->first < declaration.end;
           ++each) {
        if (!each->second.is_compute()) continue;
        BindCallsIn(each->first, source_.tokens.EndOfStatement(each->first));
      }
    }
  }

  CSource& source_;
  std::map<std::string_view, Declarations> functions_;
  std::map<std::string_view, std::string_view> bound_names_;
  std::set<std::string> aliases_;
  std::set<size_t> definitions_;
};

}  // namespace

const CDeclaration* CSource::DeclarationAt(size_t token) const {
  const auto found =
      std::ranges::upper_bound(declarations, token, {}, &CDeclaration::end);
  return found != declarations.end() && found->first <= token ? &*found
                                                              : nullptr;
}

std::set<size_t> RewriteRoutines(CSource& source) {
  return RoutineRewriter(source).Run();
}

}  // namespace libacc::source
