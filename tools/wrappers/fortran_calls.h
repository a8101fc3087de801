// Rewrites the calls of OpenACC's routines whose argument gfortran would
// otherwise replace by a temporary copy, or damage.

#ifndef TOOLS_WRAPPERS_FORTRAN_CALLS_H_
#define TOOLS_WRAPPERS_FORTRAN_CALLS_H_

#include <string>
#include <vector>

#include "tools/wrappers/fortran_translation.h"

namespace libacc {

// Returns what may stand for the statements of `line`, in the order in which to
// offer it to gfortran. The last resort, the line as it is, is not among them.
std::vector<Statements> RewriteCalls(const std::string& line,
                                     Ambition ambition = Ambition::kAll);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_FORTRAN_CALLS_H_
