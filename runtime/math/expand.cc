#include "runtime/math/expand.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "runtime/ptx/syntax.h"

namespace libacc::math {
namespace {

using ptx::Edit;
using ptx::Statement;

// The same statement for a parameter that is a register. Nothing if it does not
// declare, store or load a whole parameter.
std::optional<Edit> WithRegister(const Statement& s) {
  if (s.Is(".param")) return Edit{s.opcode, ".reg"};
  const bool stores = s.Is("st.param");
  if ((!stores && !s.Is("ld.param")) || !s.guard.empty()) return std::nullopt;
  const auto parameter = ptx::ParseMemoryOperand(s.operand(stores ? 0 : 1));
  if (!parameter || parameter->offset != 0) return std::nullopt;
  return Edit{s.text,
              absl::StrCat("mov.", s.type(), " ",
                           stores ? parameter->base : s.operand(0), ",",
                           stores ? s.operand(1) : parameter->base, ";")};
}

// The edits for the call at `index`; none if it is not in GCC's form, in which
// the statements around it mention each of its parameters twice.
std::vector<Edit> Expand(absl::Span<const Statement> body, size_t index,
                         const FunctionText& function) {
  const Statement& call = body[index];
  if (!EqualButForSpaces(call.text, function.call)) return {};
  const size_t results = absl::StrContains(call.text, "%value_in") ? 1 : 0;
  const size_t arguments = ptx::NamesIn(call.operands.back()).size();
  const size_t before = results + 2 * arguments;
  if (index < before || index + results >= body.size()) return {};

  std::vector<Edit> edits = {{call.text, function.block}};
  for (const Statement& s :
       body.subspan(index - before, before + 1 + results)) {
    if (&s == &call) continue;
    std::optional<Edit> edit = WithRegister(s);
    if (!edit) return {};
    edits.push_back(*std::move(edit));
  }
  return edits;
}

void ExpandCallsIn(absl::Span<const Statement> body,
                   const FunctionsByName& functions, std::vector<Edit>& edits) {
  size_t growth = 0;
  for (size_t i = 0; i < body.size() && growth < kMostGrowth; ++i) {
    if (!body[i].Is("call")) continue;
    const bool has_result = body[i].operand(0).starts_with('(');
    const auto callee = functions.find(body[i].operand(has_result ? 1 : 0));
    if (callee == functions.end()) continue;
    for (Edit& edit : Expand(body, i, callee->second)) {
      growth += edit.new_text.size();
      edits.push_back(std::move(edit));
    }
  }
}

std::string WithoutSpaces(std::string_view text) {
  std::string result(text);
  std::erase_if(result, absl::ascii_isspace);
  return result;
}

}  // namespace

std::string ExpandCalls(std::string_view object,
                        const FunctionsByName& functions) {
  std::vector<Edit> edits;
  const ptx::Object parsed = ptx::ParseObject(object).value_or(ptx::Object());
  for (const ptx::Function& caller : parsed.functions) {
    if (!caller.body || !absl::StrContains(*caller.body, "call")) continue;
    if (const auto body = ptx::ParseBody(*caller.body))
      ExpandCallsIn(*body, functions, edits);
  }
  return ptx::ApplyEdits(object, std::move(edits));
}

bool EqualButForSpaces(std::string_view a, std::string_view b) {
  return WithoutSpaces(a) == WithoutSpaces(b);
}

}  // namespace libacc::math
