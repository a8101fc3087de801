#include "tools/installed/compiler/source/fortran_declare.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "runtime/base/status.h"

namespace libacc::source {
namespace {

// Null if the variable is in none. Blank common has an empty name.
const std::string* CommonBlockOf(const Scope& scope, const std::string& name) {
  for (const auto& [block, members] : scope.common_blocks) {
    if (std::ranges::count(members, name) > 0) return &block;
  }
  return nullptr;
}

class DeclareRewriter {
 public:
  DeclareRewriter(FortranContext& context, size_t scope)
      : context_(context),
        scope_index_(scope),
        scope_(context.structure.scopes[scope]),
        runs_on_device_(scope_.is_pure || context.routines.contains(scope)) {}

  // `declares` are all the scope's.
  absl::Status Run(const std::vector<size_t>& declares) {
    for (const size_t index : declares) RETURN_IF_ERROR(Rewrite(index));
    if (marked_.clauses.empty() || scope_.end_of_body == kNone) {
      return absl::OkStatus();
    }
    const size_t first = declares.front();
    const Position position = Generated(context_.statements[first].position);
    const std::string name =
        absl::StrCat("accx_declared_", context_.NextNumber());
    Append(context_.statements[std::max(first + 1, scope_.end_of_preamble) - 1]
               .after,
           {{"integer :: " + name, position},
            {absl::StrCat("!$acc declare create(", name, ")"), position}});
    ASSIGN_OR_RETURN(const NewStatements marker,
                     context_.WriteMarker(marked_, first));
    Append(context_.statements[scope_.end_of_body].before, marker);
    return absl::OkStatus();
  }

 private:
  absl::Status Rewrite(size_t index) {
    Statement& statement = context_.statements[index];
    statement.replacement.emplace();
    if (scope_.kind == Scope::Kind::kInterfaceBody) return absl::OkStatus();
    if (context_.structure.is_in_block[index] && !runs_on_device_) {
      return statement.position.Error(
          "'declare' is not supported in a BLOCK construct; put a 'data' "
          "construct around its statements");
    }
    for (const Clause& clause : statement.directive->clauses) {
      ASSIGN_OR_RETURN(const auto variables,
                       context_.VariablesOf(clause, index));
      std::vector<std::string> globals;
      for (const std::string& variable : variables) {
        const std::string name(LeadingName(Squeeze(variable)));
        if (scope_.constants.contains(name)) continue;
        const std::string* const block = CommonBlockOf(scope_, name);
        if (block != nullptr &&
            IsOneOf(clause.name, "create copyin device_resident")) {
          DeclareBlock(*block, index);
        } else if (!name.empty() && StaysWithGcc(clause, name)) {
          if (given_to_gcc_.insert(name).second) globals.push_back(name);
        } else if (!runs_on_device_) {
          std::string_view list = clause.argument;
          marked_.clauses.push_back(
              {clause.name,
               (TakeModifier(list, "zero") ? "zero:" : "") + variable});
        }
      }
      if (globals.empty()) continue;
      statement.replacement->push_back(
          {absl::StrCat("!$acc declare ", clause.name, "(",
                        absl::StrJoin(globals, ","), ")"),
           statement.position});
    }
    return absl::OkStatus();
  }

  // GCC drops a `declare` of a common block. See marker::kCommonPrefix.
  void DeclareBlock(const std::string& block, size_t index) {
    if (!declared_blocks_.insert(block).second) return;
    const Position position = Generated(context_.statements[index].position);
    const std::string member =
        absl::StrCat("accx_member_", context_.NextNumber());
    Append(
        context_.statements[std::max(index + 1, scope_.end_of_preamble) - 1]
            .after,
        {{absl::StrCat(
              scope_.is_module ? "integer, private :: " : "integer :: ",
              member),
          position},
         {absl::StrCat("common /", marker::kCommonPrefix, block, "/ ", member),
          position}});
  }

  // Whether device code may reach the variable by its symbol.
  bool StaysWithGcc(const Clause& clause, const std::string& name) const {
    if (scope_.kind == Scope::Kind::kModule || clause.name == "link") {
      return true;
    }
    if (!IsOneOf(clause.name, "create copyin device_resident") ||
        scope_.is_pure) {
      return false;
    }
    const bool is_static = scope_.kind == Scope::Kind::kProgram ||
                           scope_.saves_all || scope_.saved.contains(name);
    return is_static && (runs_on_device_ || ContainedRoutineUses(name));
  }

  bool ContainedRoutineUses(const std::string& name) const {
    return std::ranges::any_of(context_.routines, [&](size_t routine) {
      const Scope& scope = context_.structure.scopes[routine];
      if (scope.parent != scope_index_) return false;
      const size_t end =
          std::min(scope.end_of_body, context_.statements.size());
      for (size_t i = scope.first; i < end; ++i) {
        const std::string& code = context_.statements[i].code;
        if (!FindName(code, name, Language::kFortran).empty()) return true;
      }
      return false;
    });
  }

  FortranContext& context_;
  const size_t scope_index_;
  const Scope& scope_;
  const bool runs_on_device_;
  std::set<std::string> given_to_gcc_;
  std::set<std::string> declared_blocks_;
  Directive marked_ = {Directive::Kind::kDeclare};
};

}  // namespace

absl::Status RewriteDeclares(FortranContext& context) {
  std::map<size_t, std::vector<size_t>> declares;
  for (size_t i = 0; i < context.statements.size(); ++i) {
    if (context.statements[i].Is(Directive::Kind::kDeclare)) {
      declares[context.structure.scope_of[i]].push_back(i);
    }
  }
  for (const auto& [scope, indices] : declares) {
    RETURN_IF_ERROR(DeclareRewriter(context, scope).Run(indices));
  }
  return absl::OkStatus();
}

}  // namespace libacc::source
