#include "tools/installed/compiler/source/fortran_source.h"

#include <algorithm>

#include "runtime/base/status.h"
#include "tools/installed/compiler/source/fortran_calls.h"
#include "tools/installed/compiler/source/fortran_constructs.h"
#include "tools/installed/compiler/source/fortran_declare.h"
#include "tools/installed/compiler/source/fortran_routines.h"

namespace libacc::source {

absl::StatusOr<Rewritten> RewriteFortran(const SourceFile& file,
                                         const FortranOptions& options,
                                         const IncludeFinder& find_include) {
  ASSIGN_OR_RETURN(FortranProgram program,
                   FortranProgram::Read(file, options.form, find_include));
  std::vector<Statement>& statements = program.statements();
  FortranContext context = {statements, FindStructure(statements)};
  context.may_use_blocks =
      !options.predates_blocks ||
      std::ranges::any_of(statements, [](const Statement& statement) {
        return statement.code.starts_with("class(");
      });

  RewriteRoutines(context);
  RewriteCalls(context);
  RETURN_IF_ERROR(RewriteDeclares(context));
  RETURN_IF_ERROR(RewriteConstructs(
      context, options.offloads_do_concurrent ? BareConcurrent::kIsOffloaded
                                              : BareConcurrent::kStaysOnHost));
  Rewritten rewritten = {.warnings = context.warnings,
                         .files = program.files()};
  if (program.is_changed()) {
    rewritten.text = program.Write();
    rewritten.has_blocks = context.may_use_blocks;
  }
  return rewritten;
}

}  // namespace libacc::source
