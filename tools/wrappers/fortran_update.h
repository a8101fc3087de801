// Translates a Fortran `update` directive into a BLOCK that calls the module
// accx_lowered. The block has its own USE, so the program unit stays as it is.

#ifndef TOOLS_WRAPPERS_FORTRAN_UPDATE_H_
#define TOOLS_WRAPPERS_FORTRAN_UPDATE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/wrappers/source_line.h"
#include "tools/wrappers/update_directive.h"

namespace libacc {

using Statements = std::vector<std::string>;

// What the text of a directive doesn't tell. The usual case is tried first, and
// the next guess when gfortran rejects the result.
struct TypeGuess {
  // In `a%b`, `a` is an array, which gfortran itself can't update.
  bool component_of_array = false;
  // A section is polymorphic, or its type has bound or final procedures.
  bool objects = false;
};

inline constexpr TypeGuess kTypeGuesses[] = {
    {false, false}, {true, false}, {false, true}, {true, true}};

// Returns the statements that replace the directive, or none to keep it. Items
// that gfortran handles exactly stay in a directive at the end of the block.
absl::StatusOr<Statements> LowerFortranUpdate(const UpdateDirective& directive,
                                              const Position& position,
                                              TypeGuess guess);

// Whether it may be like `grid%x`, a component of every element of a whole
// array. That reaches a bind(c) procedure intact only by way of ASSOCIATE:
// gfortran 12 moves an allocatable or pointer `grid`'s own data pointer to `x`.
bool NeedsAssociate(const Item& item);

// The statement that makes kAssociateName stand for `variable`.
inline constexpr char kAssociateName[] = "accx_lowered_section";
std::string Associate(const std::string& variable);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_FORTRAN_UPDATE_H_
