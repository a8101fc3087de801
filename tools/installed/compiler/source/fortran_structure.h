// The program units and DO loops of a Fortran source, and the little that the
// source pass needs of its declarations. Statements and scopes are known by
// their index, and names are in lower case.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_STRUCTURE_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_STRUCTURE_H_

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tools/installed/compiler/source/fortran_program.h"

namespace libacc::source {

struct Scope {
  enum class Kind { kProgram, kModule, kProcedure, kInterfaceBody };

  Kind kind = Kind::kProgram;
  std::string name;
  size_t parent = kNone;
  size_t first = 0;
  size_t end_of_preamble = 0;  // Past its last USE, IMPORT or IMPLICIT.
  size_t end_of_body = kNone;  // Its CONTAINS, or else its END.
  bool is_module = false;      // Rather than a submodule or BLOCK DATA.
  bool is_pure = false;
  bool is_separate = false;  // A procedure with MODULE in its heading.
  bool saves_all = false;
  std::set<std::string> saved;
  std::set<std::string> constants;
  std::set<std::string> externals;
  std::set<std::string> assumed_size;
  std::set<std::string> assumed_type;
  std::map<std::string, std::vector<std::string>> common_blocks;
};

struct DoLoop {
  std::string construct_name;
  int label = 0;
  std::string index;       // If it has one, and only one.
  std::string concurrent;  // What follows that keyword, squeezed.
  size_t last = kNone;     // The statement that ends it.
};

struct FortranStructure {
  // The members of the block `/name/`, as seen from a scope.
  const std::vector<std::string>* FindCommonBlock(size_t scope,
                                                  std::string_view name) const;

  std::vector<Scope> scopes;
  std::vector<size_t> scope_of;   // For each statement.
  std::vector<bool> is_in_block;  // Likewise: in a BLOCK construct.
  std::map<size_t, DoLoop> loops;
  // The associate names of arrays of substrings, for each statement that sees
  // any.
  std::map<size_t, std::set<std::string>> substrings;
};

FortranStructure FindStructure(std::span<const Statement> statements);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_STRUCTURE_H_
