#include "tools/wrappers/fortran_update.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "include/accx.h"
#include "include/openacc.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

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
  const bool may_be_objects = !last.name.empty() && rank > 0;
  if (guess.objects && may_be_objects) {
    statements.insert(statements.end(),
                      {"block",
                       "use, intrinsic :: iso_fortran_env, only: "
                       "accx_lowered_version => compiler_version"});
    std::ranges::move(DeclareAddObjects(rank), std::back_inserter(statements));
    statements.push_back(
        "call accx_lowered_compiler(accx_lowered_update, "
        "accx_lowered_version()//accx_lowered_nul)");
    statements.push_back(call("accx_f_lowered_add_objects", item.text));
    statements.push_back("end block");
    return;
  }
  if (NeedsAssociate(item)) {
    statements.push_back(Associate(item.text));
    statements.push_back(call("accx_lowered_add", kAssociateName));
    statements.push_back("end associate");
  } else {
    statements.push_back(call("accx_lowered_add", item.text));
  }
  // From release 13, type(*) does take a polymorphic array, but not its size.
  if (may_be_objects) {
    statements.push_back(
        absl::StrCat("if (accx_lowered_lacks_size(accx_lowered_update)) call "
                     "accx_lowered_set_size(accx_lowered_update, storage_size(",
                     item.text, ", accx_lowered_size))"));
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

}  // namespace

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
