// Translates a Fortran `update` directive into a BLOCK that calls the module
// accx_lowered. The block has its own USE, so the program unit stays as it is.

#ifndef TOOLS_WRAPPERS_FORTRAN_UPDATE_H_
#define TOOLS_WRAPPERS_FORTRAN_UPDATE_H_

#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "tools/wrappers/fortran_translation.h"
#include "tools/wrappers/source_line.h"
#include "tools/wrappers/update_directive.h"

namespace libacc {

// Items that can't be lowered stay in a directive at the end of the block.
// `optional_names` are those, in lower case, that may be optional arguments.
absl::StatusOr<Translator> LowerFortranUpdate(
    const UpdateDirective& directive, const Position& position,
    const std::set<std::string>& optional_names, Ambition ambition);

// Whether it may be like `grid%x`, a component of every element of a whole
// array. That reaches a bind(c) procedure intact only by way of ASSOCIATE:
// gfortran 12 moves an allocatable or pointer `grid`'s own data pointer to `x`.
bool NeedsAssociate(const Item& item);

// The statement that makes kAssociateName stand for `variable`.
inline constexpr char kAssociateName[] = "accx_lowered_section";
std::string Associate(const std::string& variable);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_FORTRAN_UPDATE_H_
