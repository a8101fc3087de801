#include "tools/compiler/source/fortran_context.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "runtime/base/status.h"

namespace libacc::source {
namespace {

struct Call {
  std::string name;
  std::string arguments;
};

std::vector<Call> CallsOf(const Marking& marking) {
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
    if (role == Operand::Role::kRoot) calls.push_back({"accx_root", text});
  }
  calls.push_back({"accx_end", ""});
  return calls;
}

std::vector<std::string> InBlock(const std::vector<Call>& calls) {
  std::set<std::string> names;
  for (const Call& call : calls) names.insert(call.name);
  std::vector<std::string> texts = {
      "block",
      "type accx_calls",
      "sequence",
      "procedure(), pointer, nopass :: " + absl::StrJoin(names, ","),
      "end type",
      "type(accx_calls) :: accx_call"};
  for (const auto& [name, arguments] : calls) {
    texts.push_back(absl::StrCat("call accx_call%", name, "(", arguments, ")"));
  }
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

NewStatements FortranContext::Write(const Marking& marking) {
  const Position position =
      Generated({marking.marker.file, marking.marker.line});
  const std::vector<Call> calls = CallsOf(marking);
  NewStatements written;
  if (may_use_blocks) {
    for (std::string& text : InBlock(calls)) {
      written.push_back({std::move(text), position});
    }
    return written;
  }
  // gfortran compares the calls of an external procedure with each other.
  for (const auto& [name, arguments] : calls) {
    written.push_back(
        {absl::StrCat("call ", name, "_", NextNumber(), "(", arguments, ")"),
         position});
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
  return Write(marking);
}

}  // namespace libacc::source
