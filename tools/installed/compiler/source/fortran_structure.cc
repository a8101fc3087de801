#include "tools/installed/compiler/source/fortran_structure.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tools/installed/compiler/source/designator.h"

namespace libacc::source {
namespace {

constexpr Language kFortran = Language::kFortran;

// Statements are squeezed, so a keyword is only a prefix. Removes the first of
// `keywords` that `code` starts with, and returns it.
std::string_view TakeKeyword(std::string_view& code,
                             std::string_view keywords) {
  for (const std::string_view keyword : absl::StrSplit(keywords, ' ')) {
    if (absl::ConsumePrefix(&code, keyword)) return keyword;
  }
  return {};
}

bool StartsWithKeyword(std::string_view code, std::string_view keywords) {
  return !TakeKeyword(code, keywords).empty();
}

// No keyword is reserved, so this is asked first.
bool IsAssignment(std::string_view code) {
  const std::string outline = Outline(code, kFortran);
  const size_t equals = outline.find('=');
  return equals != kNone && outline.find(',') == kNone &&
         outline.find(':') > equals;
}

std::string_view TakeConstructName(std::string_view& code) {
  const std::string_view name = LeadingName(code);
  const std::string_view rest = code.substr(name.size());
  if (!rest.starts_with(':') || rest.starts_with("::")) return {};
  code = rest.substr(1);
  return name;
}

// Removes `real(8)`, `character*(n)` or their like.
bool TakeType(std::string_view& code) {
  if (TakeKeyword(code,
                  "integer real doubleprecision doublecomplex complex logical "
                  "character byte")
          .empty()) {
    if (!StartsWithKeyword(code, "type( class(")) return false;
    TakeKeyword(code, "type class");
  }
  if (absl::ConsumePrefix(&code, "*")) {
    code.remove_prefix(
        std::min(code.find_first_not_of("0123456789"), code.size()));
  }
  TakeParentheses(code, kFortran);
  return true;
}

std::optional<Scope> ParseProcedureHeading(std::string_view code) {
  std::set<std::string_view> prefixes;
  while (true) {
    const std::string_view prefix = TakeKeyword(
        code, "pure impure elemental recursive non_recursive module");
    if (prefix.empty() && !TakeType(code)) break;
    prefixes.insert(prefix);
  }
  const std::string_view kind = TakeKeyword(code, "subroutine function");
  const std::string_view name = LeadingName(code);
  if (kind.empty() || name.empty()) return std::nullopt;
  if (kind == "function" && !code.substr(name.size()).starts_with('(')) {
    return std::nullopt;
  }
  return Scope{
      .kind = Scope::Kind::kProcedure,
      .name = std::string(name),
      .is_pure = prefixes.contains("pure") || (prefixes.contains("elemental") &&
                                               !prefixes.contains("impure")),
      .is_separate = prefixes.contains("module")};
}

std::optional<DoLoop> ParseDo(std::string_view code) {
  DoLoop loop = {std::string(TakeConstructName(code))};
  if (IsAssignment(code) || !absl::ConsumePrefix(&code, "do")) {
    return std::nullopt;
  }
  code = {std::from_chars(code.begin(), code.end(), loop.label).ptr,
          code.end()};
  absl::ConsumePrefix(&code, ",");
  const std::string_view name = LeadingName(code);
  const std::string_view rest = code.substr(name.size());
  if (rest.starts_with('=') && !name.starts_with("ubleprecision")) {
    loop.index = name;
  } else if (name == "concurrent" && rest.starts_with('(')) {
    loop.concurrent = rest;
  } else if (!code.empty() && name != "while") {
    return std::nullopt;
  }
  return loop;
}

bool StartsTypeDefinition(std::string_view code) {
  return absl::ConsumePrefix(&code, "type") &&
         !StartsWithKeyword(code, "( is( *");
}

void AddNames(std::string_view list, std::set<std::string>& names) {
  absl::ConsumePrefix(&list, "::");
  for (const std::string& entity : Split(list, ',', kFortran)) {
    names.emplace(LeadingName(entity));
  }
}

// `/a/ x, y(3), /b/ z`
void NoteCommon(std::string_view code, Scope& scope) {
  const std::vector<std::string> parts = Split(code, '/', kFortran);
  for (size_t i = 0; i < parts.size(); i += 2) {
    for (const std::string& member : Split(parts[i], ',', kFortran)) {
      if (member.empty()) continue;
      scope.common_blocks[i == 0 ? "" : parts[i - 1]].emplace_back(
          LeadingName(member));
    }
  }
}

// `a(n, *)`
bool IsAssumedSize(std::string_view entity) {
  entity.remove_prefix(LeadingName(entity).size());
  return TakeParentheses(entity, kFortran).value_or("").ends_with('*');
}

// `, save :: a, b = 1`, which follows a type.
void NoteEntities(std::string_view code, bool has_assumed_type, Scope& scope) {
  const size_t colons = Outline(code, kFortran).find("::");
  const std::string_view attributes =
      code.substr(0, colons == kNone ? 0 : colons);
  const std::string_view entities =
      code.substr(colons == kNone ? 0 : colons + 2);
  if (has_assumed_type) AddNames(entities, scope.assumed_type);
  for (const std::string& name : Split(attributes, ',', kFortran)) {
    if (name.starts_with("dimension") && IsAssumedSize(name))
      AddNames(entities, scope.assumed_size);
    if (name == "parameter") AddNames(entities, scope.constants);
    if (name == "save") AddNames(entities, scope.saved);
    if (name == "external") AddNames(entities, scope.externals);
  }
  for (const std::string& entity : Split(entities, ',', kFortran)) {
    if (IsAssumedSize(entity)) scope.assumed_size.emplace(LeadingName(entity));
    if (absl::StrContains(Outline(entity, kFortran), '=')) {
      scope.saved.emplace(LeadingName(entity));
    }
  }
}

void NoteDeclaration(std::string_view code, Scope& scope) {
  const bool has_assumed_type = code.starts_with("type(*)");
  if (TakeType(code) || absl::ConsumePrefix(&code, "dimension")) {
    return NoteEntities(code, has_assumed_type, scope);
  }
  const std::string_view keyword =
      TakeKeyword(code, "parameter save external common data");
  if (keyword == "parameter") {
    AddNames(TakeParentheses(code, kFortran).value_or(""), scope.constants);
  } else if (keyword == "save") {
    scope.saves_all |= code.empty();
    AddNames(code, scope.saved);
  } else if (keyword == "external") {
    AddNames(code, scope.externals);
  } else if (keyword == "common") {
    NoteCommon(code, scope);
  } else if (keyword == "data") {
    const std::vector<std::string> parts = Split(code, '/', kFortran);
    for (size_t i = 0; i < parts.size(); i += 2) {
      AddNames(parts[i], scope.saved);
    }
  }
}

// `words(2:n)(1:3)`, where only a substring's range can follow another; or an
// array that is all or part of one of the `known` names.
bool IsArrayOfSubstrings(std::string_view selector,
                         const std::set<std::string>& known) {
  const auto designator = ParseDesignator(selector, kFortran);
  if (!designator.ok()) return false;
  const auto has_range = [](const marker::Step& step) {
    return std::ranges::any_of(step.subscripts, &marker::Subscript::is_range);
  };
  const std::vector<marker::Step>& path = designator->path;
  if (known.contains(designator->root)) {
    return path.empty() || has_range(path.front());
  }
  return std::ranges::count_if(path, has_range) > 1;
}

class StructureFinder {
 public:
  void Add(const Statement& statement) {
    const std::string& code = statement.code;
    const bool is_plain = statement.directive || IsAssignment(code);
    const bool opens = !is_plain && TryOpen(code);
    if (open_.empty()) Open({});  // A main program needs no PROGRAM statement.
    structure_.scope_of.push_back(open_.back().scope);
    structure_.is_in_block.push_back(open_.back().blocks > 0);
    if (!substrings_.back().empty()) {
      structure_.substrings[index_] = substrings_.back();
    }
    if (!is_plain && !opens) AddToScope(code);
    CloseLoops(statement);
    ++index_;
  }

  FortranStructure Finish() { return std::move(structure_); }

 private:
  struct OpenScope {
    size_t scope;
    int interfaces = 0;
    int blocks = 0;
    bool in_type = false;
  };

  Scope& scope() { return structure_.scopes[open_.back().scope]; }

  void Open(Scope scope) {
    scope.parent = open_.empty() ? kNone : open_.back().scope;
    scope.first = scope.end_of_preamble = index_;
    open_.push_back({structure_.scopes.size()});
    structure_.scopes.push_back(std::move(scope));
  }

  bool TryOpen(std::string_view code) {
    if (open_.empty()) {
      const std::string_view unit =
          TakeKeyword(code, "program module submodule blockdata");
      if (!unit.empty()) {
        Open({unit == "program" ? Scope::Kind::kProgram : Scope::Kind::kModule,
              std::string(code)});
        scope().is_module = unit == "module";
        return true;
      }
    }
    const bool in_interface = !open_.empty() && open_.back().interfaces > 0;
    if (!open_.empty() && !in_interface && scope().end_of_body == kNone) {
      return false;
    }
    if (absl::ConsumePrefix(&code, "moduleprocedure")) {
      if (!in_interface) OpenSeparateProcedure(std::string(code));
      return true;
    }
    std::optional<Scope> procedure = ParseProcedureHeading(code);
    if (!procedure) return false;
    if (in_interface) procedure->kind = Scope::Kind::kInterfaceBody;
    Open(*std::move(procedure));
    return true;
  }

  void OpenSeparateProcedure(const std::string& name) {
    const bool is_pure =
        std::ranges::any_of(structure_.scopes, [&](const Scope& interface) {
          return interface.name == name && interface.is_pure;
        });
    Open({.kind = Scope::Kind::kProcedure,
          .name = name,
          .is_pure = is_pure,
          .is_separate = true});
  }

  bool EndsScope(std::string_view code) const {
    return code == "end" ||
           StartsWithKeyword(code,
                             "endsubroutine endfunction endprogram endmodule "
                             "endsubmodule endprocedure") ||
           (code.starts_with("endblockdata") && open_.back().blocks == 0);
  }

  void AddToScope(std::string_view code) {
    OpenScope& open = open_.back();
    // A construct's name may start like any keyword.
    const std::string_view whole = code;
    TakeConstructName(code);
    if (EndsScope(code)) {
      scope().end_of_body = std::min(scope().end_of_body, index_);
      open_.pop_back();
      open_loops_.clear();
    } else if (open.in_type) {
      open.in_type = !code.starts_with("endtype");
    } else if (StartsTypeDefinition(code)) {
      open.in_type = true;
    } else if (code == "contains") {
      scope().end_of_body = index_;
    } else if (std::optional<DoLoop> loop = ParseDo(whole)) {
      open_loops_.push_back(index_);
      structure_.loops[index_] = *std::move(loop);
    } else if (StartsWithKeyword(code, "use import implicit")) {
      if (open.blocks == 0) scope().end_of_preamble = index_ + 1;
    } else {
      if (code == "block") ++open.blocks;
      if (code.starts_with("endblock")) --open.blocks;
      if (StartsWithKeyword(code, "interface abstractinterface")) {
        ++open.interfaces;
      }
      if (code.starts_with("endinterface")) --open.interfaces;
      NoteAssociate(code);
      NoteDeclaration(code, scope());
    }
  }

  void NoteAssociate(std::string_view code) {
    if (code.starts_with("endassociate") && substrings_.size() > 1) {
      substrings_.pop_back();
    }
    if (!absl::ConsumePrefix(&code, "associate")) return;
    std::set<std::string> names = substrings_.back();
    for (const std::string& association :
         Split(TakeParentheses(code, kFortran).value_or(""), ',', kFortran)) {
      const std::string name(LeadingName(association));
      names.erase(name);
      const size_t arrow = association.find("=>");
      if (arrow != kNone && IsArrayOfSubstrings(association.substr(arrow + 2),
                                                substrings_.back())) {
        names.insert(name);
      }
    }
    substrings_.push_back(std::move(names));
  }

  // One labelled statement may end several loops.
  void CloseLoops(const Statement& statement) {
    bool is_end_do =
        statement.code.starts_with("enddo") && !IsAssignment(statement.code);
    while (!open_loops_.empty()) {
      DoLoop& loop = structure_.loops[open_loops_.back()];
      if (loop.label != 0 ? loop.label != statement.label : !is_end_do) return;
      loop.last = index_;
      open_loops_.pop_back();
      is_end_do = false;
    }
  }

  FortranStructure structure_;
  size_t index_ = 0;
  std::vector<OpenScope> open_;
  std::vector<size_t> open_loops_;
  // One for no ASSOCIATE construct, and one for each that is open.
  std::vector<std::set<std::string>> substrings_ = {{}};
};

}  // namespace

const std::vector<std::string>* FortranStructure::FindCommonBlock(
    size_t scope, std::string_view name) const {
  const std::string key = Squeeze(name.substr(1, name.size() - 2));
  for (; scope != kNone; scope = scopes[scope].parent) {
    const auto found = scopes[scope].common_blocks.find(key);
    if (found != scopes[scope].common_blocks.end()) return &found->second;
  }
  return nullptr;
}

FortranStructure FindStructure(std::span<const Statement> statements) {
  StructureFinder finder;
  for (const Statement& statement : statements) finder.Add(statement);
  return finder.Finish();
}

}  // namespace libacc::source
