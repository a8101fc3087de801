// Translates a Fortran `update` directive into a BLOCK that calls the module
// accx_lowered. The block has its own USE, so the program unit stays as it is.

#ifndef TOOLS_WRAPPERS_FORTRAN_UPDATE_H_
#define TOOLS_WRAPPERS_FORTRAN_UPDATE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/wrappers/source_line.h"
#include "tools/wrappers/update_directive.h"

namespace libacc {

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
absl::StatusOr<std::vector<std::string>> LowerFortranUpdate(
    const UpdateDirective& directive, const Position& position,
    TypeGuess guess);

// gfortran 12 miscompiles `call acc_update_self(grid%x)` if `grid` is a whole
// allocatable or pointer array: it moves the array's own data pointer to `x`.
// Returns the statements of `line` with such calls made safe, if it has any.
std::optional<std::string> GuardUpdateCalls(const std::string& line);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_FORTRAN_UPDATE_H_
