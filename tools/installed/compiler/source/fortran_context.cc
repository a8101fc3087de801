#include "tools/installed/compiler/source/fortran_context.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "runtime/base/status.h"

namespace libacc::source {
namespace {

struct Call {
  std::string name;
  std::string arguments;
};

std::vector<Call> CallsOf(const Marking& marking,
                          const std::set<std::string>& substrings) {
  std::vector<Call> calls = {
      {"accx_marker", absl::StrCat("'", marker::Encode(marking.marker), "'")}};
  std::vector<std::string> integers;
  for (const auto& [role, text] : marking.operands) {
    const std::string value = absl::StrCat("(", text, ")");
    if (role == Operand::Role::kInteger) integers.push_back(value);
    if (role == Operand::Role::kCondition) {
      calls.push_back({"accx_condition", value});
    }
  }
  if (!integers.empty()) {
    calls.push_back({"accx_operands", absl::StrJoin(integers, ",")});
  }
  for (const auto& [role, text] : marking.operands) {
    if (role != Operand::Role::kRoot) continue;
    if (!substrings.contains(Squeeze(text))) {
      calls.push_back({"accx_root", text});
      continue;
    }
    // gfortran 12 crashes if it has to pass an array of substrings by an
    // associate name, and its descriptor has the whole strings' length.
    calls.push_back({"accx_root", absl::StrCat(text, "==", text)});
    calls.push_back({"accx_length", absl::StrCat("len(", text, ")")});
  }
  calls.push_back({"accx_end", ""});
  return calls;
}

// The innermost scope that declares an assumed-size array of this name.
const Scope* ScopeOfAssumedSize(const FortranStructure& structure, size_t scope,
                                const std::string& name) {
  for (; scope != kNone; scope = structure.scopes[scope].parent) {
    if (structure.scopes[scope].assumed_size.contains(name)) {
      return &structure.scopes[scope];
    }
  }
  return nullptr;
}

// gfortran compares the calls of an external procedure with each other, so each
// has a name of its own.
std::vector<std::string> AsExternalCalls(const std::vector<Call>& calls,
                                         FortranContext& context) {
  std::vector<std::string> texts;
  texts.reserve(calls.size());
  for (const auto& [name, arguments] : calls) {
    texts.push_back(absl::StrCat("call ", name, "_", context.NextNumber(), "(",
                                 arguments, ")"));
  }
  return texts;
}

// A procedure component takes every variable but an assumed-size array, which
// goes to an external procedure.
std::vector<std::string> InBlock(const std::vector<Call>& calls, size_t scope,
                                 FortranContext& context) {
  std::set<std::string> components;
  std::vector<std::string> declarations;
  std::vector<std::string> statements;
  for (auto [name, arguments] : calls) {
    const std::string root = name == "accx_root" ? Squeeze(arguments) : "";
    const Scope* owner = ScopeOfAssumedSize(context.structure, scope, root);
    if (owner == nullptr || root.empty()) {
      components.insert(name);
      name.insert(0, "accx_call%");
    } else {
      absl::StrAppend(&name, "_", context.NextNumber());
      declarations.push_back(
          owner->assumed_type.contains(root)
              ? absl::StrCat("interface; subroutine ", name,
                             "(a); type(*) :: a(*); end; end interface")
              : "external " + name);
    }
    statements.push_back(absl::StrCat("call ", name, "(", arguments, ")"));
    if (name.ends_with("accx_length")) {
      statements.back() = absl::StrCat("block; intrinsic len; ",
                                       statements.back(), "; end block");
    }
  }
  std::vector<std::string> texts = {
      "block",
      "type accx_calls",
      "sequence",
      "procedure(), pointer, nopass :: " + absl::StrJoin(components, ","),
      "end type",
      "type(accx_calls) :: accx_call"};
  texts.insert(texts.end(), declarations.begin(), declarations.end());
  texts.insert(texts.end(), statements.begin(), statements.end());
  texts.emplace_back("end block");
  return texts;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> FortranContext::VariablesOf(
    const Clause& clause, size_t statement) const {
  std::vector<std::string> variables;
  for (std::string& item : source::VariablesOf(clause, Language::kFortran)) {
    if (!item.starts_with('/') || !item.ends_with('/')) {
      variables.push_back(std::move(item));
      continue;
    }
    const std::vector<std::string>* members =
        structure.FindCommonBlock(structure.scope_of[statement], item);
    if (members == nullptr) {
      return statements[statement].position.Error(absl::StrCat(
          "no COMMON statement here declares ", item, "; list its variables"));
    }
    variables.insert(variables.end(), members->begin(), members->end());
  }
  return variables;
}

NewStatements FortranContext::Write(const Marking& marking, size_t statement) {
  const Position position =
      Generated({marking.marker.file, marking.marker.line});
  const auto substrings = structure.substrings.find(statement);
  const std::vector<Call> calls =
      CallsOf(marking, substrings != structure.substrings.end()
                           ? substrings->second
                           : std::set<std::string>());
  NewStatements written;
  for (std::string& text :
       may_use_blocks ? InBlock(calls, structure.scope_of[statement], *this)
                      : AsExternalCalls(calls, *this)) {
    written.push_back({std::move(text), position});
  }
  return written;
}

absl::StatusOr<NewStatements> FortranContext::WriteMarker(Directive directive,
                                                          size_t statement) {
  for (Clause& clause : directive.clauses) {
    const std::vector<std::string> items =
        source::VariablesOf(clause, Language::kFortran);
    const size_t list = clause.argument.find(items.front());
    if (std::ranges::none_of(items, [](const std::string& item) {
          return item.starts_with('/');
        })) {
      continue;
    }
    ASSIGN_OR_RETURN(const auto variables, VariablesOf(clause, statement));
    clause.argument.replace(list, kNone, absl::StrJoin(variables, ","));
  }
  ASSIGN_OR_RETURN(
      const Marking marking,
      Mark(directive, statements[statement].position, Language::kFortran));
  return Write(marking, statement);
}

}  // namespace libacc::source
