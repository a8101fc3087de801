// Fortran's fixed and free source forms: from lines to statements, and back.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_FORM_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_FORM_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tools/installed/compiler/source/position.h"

namespace libacc::source {

struct SourceForm {
  bool fixed = false;
  size_t line_length = 132;  // 0 for no limit.
  bool openmp = false;       // A line that starts with `!$ ` is code.
  bool d_lines_are_code = false;
  bool continued_includes = false;
};

// Without comments, and in fixed form without blanks.
struct JoinedLine {
  std::string text;
  size_t line_count = 0;
};

// Each joins the first of `lines` with its continuation lines, if that starts
// such a thing. A directive comes without its sentinel.
std::optional<JoinedLine> JoinDirective(std::span<const std::string> lines,
                                        const SourceForm& form);
std::optional<JoinedLine> JoinStatements(std::span<const std::string> lines,
                                         const SourceForm& form);

bool IsOpenMpDirective(std::string_view line, const SourceForm& form);

// The file that `statement` includes, if it is an INCLUDE line.
std::optional<std::string> IncludedName(std::string_view statement);

// Lays out a statement, with any label, or a directive with its sentinel.
// Every line claims `position`.
std::string WriteStatement(std::string_view statement, const Position& position,
                           const SourceForm& form);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_FORTRAN_FORM_H_
