// What the steps of the source pass for Fortran share.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_CONTEXT_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_CONTEXT_H_

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/installed/compiler/source/fortran_program.h"
#include "tools/installed/compiler/source/fortran_structure.h"
#include "tools/installed/compiler/source/marking.h"

namespace libacc::source {

struct FortranContext {
  const Scope& ScopeOf(size_t statement) const {
    return structure.scopes[structure.scope_of[statement]];
  }

  // For names that must be unique in the source.
  int NextNumber() { return ++last_number; }

  // The variables of a clause, with each common block as its members.
  absl::StatusOr<std::vector<std::string>> VariablesOf(const Clause& clause,
                                                       size_t statement) const;

  // The calls that stand for a marker, in the scope of `statement`.
  NewStatements Write(const Marking& marking, size_t statement);
  // The same for a directive, as if it stood there.
  absl::StatusOr<NewStatements> WriteMarker(Directive directive,
                                            size_t statement);

  std::vector<Statement>& statements;
  FortranStructure structure;
  bool may_use_blocks = true;
  // The scopes that have a `routine` directive.
  std::set<size_t> routines;
  std::string warnings;
  int last_number = 0;
};

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_CONTEXT_H_
