#include "tools/wrappers/fortran_update.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "include/accx.h"
#include "include/openacc.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

using Statements = std::vector<std::string>;

constexpr char kAssociateName[] = "accx_lowered_section";

// Whether gfortran would reject the item or move other bytes than it names.
bool NeedsLowering(const Item& item, TypeGuess guess) {
  for (const Part& part : item.parts) {
    if (std::ranges::none_of(part.subscripts, &Subscript::is_range)) continue;
    if (part.subscripts.size() > 1 || part.subscripts[0].has_step() ||
        &part != &item.parts.back()) {
      return true;
    }
  }
  return guess.component_of_array && item.text.find('%') != std::string::npos;
}

// Whether it may be like `grid%x`, a component of every element of a whole
// array. That reaches a bind(c) procedure intact only by way of ASSOCIATE.
bool NeedsAssociate(const Item& item) {
  if (item.text.find('%') == std::string::npos) return false;
  for (const Part& part : item.parts) {
    if (std::ranges::none_of(part.subscripts, &Subscript::is_range)) continue;
    // A single range at the end may be a substring's.
    return &part == &item.parts.back() && part.subscripts.size() == 1;
  }
  return true;
}

std::string Associate(const std::string& variable) {
  return absl::StrCat("associate (", kAssociateName, " => ", variable, ")");
}

// A C string. -fbackslash would change the meaning of a backslash.
std::string Quoted(const std::string& text) {
  std::string literal = "'";
  for (const char c : text) {
    if (c == '\\' || absl::ascii_iscntrl(c)) {
      absl::StrAppend(&literal, "'//achar(", static_cast<int>(c), ")//'");
    } else {
      literal.append(c == '\'' ? 2 : 1, c);
    }
  }
  return literal + "'//accx_lowered_nul";
}

std::string Integer(int value) { return absl::StrCat(value, "_4"); }

// A vector subscript would make the section a temporary copy. Only the compiler
// can tell one, so give it an assignment that needs a scalar.
void RequireScalarSubscripts(const Item& item, Statements& statements) {
  for (const Part& part : item.parts) {
    for (const Subscript& subscript : part.subscripts) {
      if (subscript.is_range()) continue;
      statements.push_back("if (.false.) accx_lowered_scalar_subscript = " +
                           subscript.fields[0]);
    }
  }
}

// type(*) takes neither polymorphic arrays nor types with bindings. class(*)
// does, but gfortran 12 fills in its strides only if the rank is declared.
Statements DeclareAddObjects(size_t rank) {
  return {"interface",
          "subroutine accx_f_lowered_add_objects(u, action, flags, s, name)",
          "use accx_lowered",
          "type(accx_lowered_handle), value :: u",
          "integer(4), value :: action, flags",
          absl::StrCat("class(*), target, intent(in) :: s(",
                       absl::StrJoin(Statements(rank, ":"), ","), ")"),
          "character, intent(in) :: name(*)",
          "end subroutine",
          "end interface"};
}

void AddSection(const Item& item, unsigned flags, TypeGuess guess,
                Statements& statements) {
  const auto call = [&](const char* procedure, const std::string& section) {
    return absl::Substitute(
        "call $0(accx_lowered_update, $1, $2, $3, $4)", procedure,
        Integer(item.direction == Item::Direction::kSelf ? accx_self
                                                         : accx_device),
        Integer(flags), section, Quoted(item.text));
  };
  // As class(*), a component or substring of every element would be a copy.
  const Part& last = item.parts.back();
  const size_t rank =
      std::ranges::count_if(last.subscripts, &Subscript::is_range);
  if (guess.objects && !last.name.empty() && rank > 0) {
    statements.push_back("block");
    std::ranges::move(DeclareAddObjects(rank), std::back_inserter(statements));
    statements.push_back(call("accx_f_lowered_add_objects", item.text));
    statements.push_back("end block");
  } else if (NeedsAssociate(item)) {
    statements.push_back(Associate(item.text));
    statements.push_back(call("accx_lowered_add", kAssociateName));
    statements.push_back("end associate");
  } else {
    statements.push_back(call("accx_lowered_add", item.text));
  }
}

// Returns the clauses for the items that are left to gfortran.
std::string AddItems(const UpdateDirective& directive, TypeGuess guess,
                     Statements& statements) {
  std::string left;
  for (const Item& item : directive.items) {
    if (item.HasRange() || NeedsLowering(item, guess)) {
      RequireScalarSubscripts(item, statements);
      AddSection(item, directive.if_present ? accx_if_present : 0, guess,
                 statements);
    } else {
      absl::StrAppend(
          &left,
          item.direction == Item::Direction::kSelf ? " self(" : " device(",
          item.text, ")");
    }
  }
  return left;
}

// `outline` is that of `statement`, in lower case.
std::optional<std::string> GuardUpdateCall(const std::string& statement,
                                           const std::string& outline) {
  constexpr size_t kNone = std::string::npos;
  const size_t name = std::min(outline.find("acc_update_self"),
                               outline.find("acc_update_device"));
  if (name == kNone) return std::nullopt;
  const size_t call = outline.rfind("call", name);
  const size_t open = outline.find('(', name);
  if (call == kNone || open == kNone ||
      outline.find_first_not_of(" \t", call + 4) != name) {
    return std::nullopt;
  }
  // An argument list reads like a clause's.
  const auto list =
      ParseUpdate("self" + statement.substr(open), Language::kFortran);
  if (!list.ok() || !list->obstacle.ok()) return std::nullopt;
  std::optional<std::string> variable;
  Statements arguments;
  for (const Item& item : list->items) {
    const size_t equals = item.parts.front().name.find('=');
    const bool is_data =
        equals == kNone ? arguments.empty()
                        : absl::StartsWithIgnoreCase(item.text, "data_arg");
    arguments.push_back(item.text);
    if (is_data && NeedsAssociate(item)) {
      const size_t start = equals == kNone ? 0 : equals + 1;
      variable = item.text.substr(start);
      arguments.back().replace(start, kNone, kAssociateName);
    }
  }
  if (!variable) return std::nullopt;
  // A label, an `if (...)`, both or neither may stand before the call.
  const bool has_if = outline.find('(') < call;
  return absl::StrCat(statement.substr(0, call), has_if ? "then; " : "",
                      Associate(*variable), "; ",
                      statement.substr(call, open - call), "(",
                      absl::StrJoin(arguments, ","), "); end associate",
                      has_if ? "; end if" : "");
}

}  // namespace

std::optional<std::string> GuardUpdateCalls(const std::string& line) {
  if (line.find('%') == std::string::npos) return std::nullopt;
  absl::StatusOr<std::string> outline = Outline(line, Language::kFortran);
  if (!outline.ok()) return std::nullopt;
  absl::AsciiStrToLower(&*outline);
  Statements statements;
  bool changed = false;
  for (size_t begin = 0; begin < line.size();) {
    const size_t length =
        std::min(outline->find(';', begin), line.size()) - begin;
    const std::string statement = line.substr(begin, length);
    const auto guarded =
        GuardUpdateCall(statement, outline->substr(begin, length));
    changed |= guarded.has_value();
    statements.push_back(guarded.value_or(statement));
    begin += length + 1;
  }
  if (!changed) return std::nullopt;
  return absl::StrJoin(statements, ";");
}

absl::StatusOr<Statements> LowerFortranUpdate(const UpdateDirective& directive,
                                              const Position& position,
                                              TypeGuess guess) {
  if (std::ranges::none_of(directive.items, [&](const Item& item) {
        return NeedsLowering(item, guess);
      })) {
    return Statements{};
  }
  RETURN_IF_ERROR(directive.obstacle);
  Statements statements = {
      "block", "use accx_lowered",
      "type(accx_lowered_handle) :: accx_lowered_update",
      "integer(4) :: accx_lowered_queue",
      "integer(8) :: accx_lowered_scalar_subscript",
      // Or it might draw a warning for being unused.
      "accx_lowered_scalar_subscript = 0",
      absl::StrCat("if (", directive.condition.value_or(".true."), ") then"),
      "accx_lowered_queue = " + (!directive.async ? Integer(acc_async_sync)
                                 : directive.async->empty()
                                     ? Integer(acc_async_noval)
                                     : *directive.async),
      absl::Substitute("call accx_lowered_begin(accx_lowered_update, $0, $1)",
                       Quoted(position.file), Integer(position.line))};
  const std::string left = AddItems(directive, guess, statements);
  const char* async = directive.async ? " async(accx_lowered_queue)" : "";
  for (const std::string& wait : directive.waits) {
    statements.push_back(absl::StrCat(
        "!$acc wait", wait.empty() ? "" : "(" + wait + ")", async));
  }
  statements.push_back(
      "call accx_lowered_run(accx_lowered_update, accx_lowered_queue)");
  if (!left.empty()) {
    statements.push_back(
        absl::StrCat("!$acc update", left, async,
                     directive.if_present ? " if_present" : ""));
  }
  statements.insert(statements.end(), {"end if", "end block"});
  return statements;
}

}  // namespace libacc
