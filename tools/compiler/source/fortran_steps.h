// The steps of the source pass for Fortran, in the order in which they run.
// Each has a file of its own, which tells what it does.

#ifndef TOOLS_COMPILER_SOURCE_FORTRAN_STEPS_H_
#define TOOLS_COMPILER_SOURCE_FORTRAN_STEPS_H_

#include "absl/status/status.h"
#include "tools/compiler/source/fortran_context.h"

namespace libacc::source {

// What becomes of a `do concurrent` outside any compute construct.
enum class BareConcurrent { kStaysOnHost, kIsOffloaded };

// fortran_routines.cc
void RewriteRoutines(FortranContext& context);
// fortran_calls.cc
void RewriteCalls(FortranContext& context);
// fortran_declare.cc
absl::Status RewriteDeclares(FortranContext& context);
// fortran_constructs.cc
absl::Status RewriteConstructs(FortranContext& context, BareConcurrent bare);

}  // namespace libacc::source

#endif  // TOOLS_COMPILER_SOURCE_FORTRAN_STEPS_H_
