// The source pass for Fortran.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_SOURCE_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_SOURCE_H_

#include "absl/status/statusor.h"
#include "tools/installed/compiler/source/fortran_program.h"
#include "tools/installed/compiler/source/rewritten.h"

namespace libacc::source {

struct FortranOptions {
  SourceForm form;
  // Then BLOCK is used only if the source has polymorphic variables.
  bool predates_blocks = false;
  bool offloads_do_concurrent = false;
};

// `file` has been through the preprocessor, if it needs that.
absl::StatusOr<Rewritten> RewriteFortran(const SourceFile& file,
                                         const FortranOptions& options,
                                         const IncludeFinder& find_include);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_SOURCE_H_
