// A Fortran source as a list of statements, with the changes to make in it.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_PROGRAM_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_PROGRAM_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/installed/compiler/source/directive.h"
#include "tools/installed/compiler/source/fortran_form.h"
#include "tools/installed/compiler/source/position.h"

namespace libacc::source {

struct SourceFile {
  std::string path;
  std::string text;
};

// Finds the file that an INCLUDE line names.
using IncludeFinder =
    std::function<std::optional<SourceFile>(const std::string& name)>;

// A statement or directive to write, in the way of WriteStatement.
struct NewStatement {
  std::string text;
  Position position;
};
using NewStatements = std::vector<NewStatement>;

void Append(NewStatements& statements, const NewStatements& more);

// At these positions the plugin silences the optimiser's warnings.
Position Generated(const Position& position);

// In lower case and without blanks, but for what is in literals.
std::string Squeeze(std::string_view text);

// A statement, or a directive.
struct Statement {
  // Its label and a blank, or nothing.
  std::string LabelPrefix() const;
  bool Is(Directive::Kind kind) const {
    return directive && directive->kind == kind;
  }

  Position position;
  size_t first_line = 0;  // Statements that semicolons part share their lines.
  size_t line_count = 0;
  int label = 0;
  std::string text;  // Without the label. Empty for a directive.
  std::string code;  // The text, squeezed.
  std::optional<Directive> directive;
  bool follows_openmp_directive = false;

  NewStatements before;
  std::optional<NewStatements> replacement;
  NewStatements after;
};

class FortranProgram {
 public:
  // Reads included files in place. A malformed directive is an error.
  static absl::StatusOr<FortranProgram> Read(const SourceFile& file,
                                             const SourceForm& form,
                                             const IncludeFinder& find_include);

  std::vector<Statement>& statements() { return statements_; }
  const std::vector<std::string>& files() const { return files_; }

  bool is_changed() const;
  // All that has not changed keeps its lines, and their positions.
  std::string Write() const;

 private:
  class Reader;

  struct Line {
    std::string text;
    Position position;
  };

  SourceForm form_;
  std::vector<Line> lines_;
  std::vector<Statement> statements_;
  std::vector<std::string> files_;
};

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_PROGRAM_H_
