// Constructs and executable directives: each gets its marker, and GCC gets what
// remains. The `end` directives are matched here, so that GCC sees only those
// that it needs.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_CONSTRUCTS_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_CONSTRUCTS_H_

#include "absl/status/status.h"
#include "tools/installed/compiler/source/fortran_context.h"

namespace libacc::source {

// What becomes of a `do concurrent` outside any compute construct.
enum class BareConcurrent { kStaysOnHost, kIsOffloaded };

// This step comes last, since the others change directives.
absl::Status RewriteConstructs(FortranContext& context, BareConcurrent bare);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_CONSTRUCTS_H_
