// Fortran's two source forms: how a line is continued, and what counts on it.

#ifndef TOOLS_WRAPPERS_FORTRAN_FORM_H_
#define TOOLS_WRAPPERS_FORTRAN_FORM_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/wrappers/source_line.h"

namespace libacc {

struct SourceForm {
  bool fixed = false;
  size_t fixed_line_length = 72;  // 0 means any.
  bool openmp = false;            // Lines that start with `!$ ` are code.
};

// A directive, or a line of statements, with its continuation lines.
struct JoinedLine {
  // Without `!$acc` or comments. In fixed form also without blanks, and after
  // a label.
  std::string text;
  // The indices of its lines. Comments and markers may lie between them.
  std::vector<size_t> lines;
};

// The OpenACC directive that starts at `lines[0]`, if a complete one does.
std::optional<JoinedLine> ReadDirective(std::span<const std::string_view> lines,
                                        const SourceForm& form);

// The statements that start at `lines[0]`, if complete ones do.
std::optional<JoinedLine> ReadStatements(
    std::span<const std::string_view> lines, const SourceForm& form);

// The file that `line` includes, if it is an INCLUDE line.
std::optional<std::string> IncludedName(std::string_view line,
                                        const SourceForm& form);

// Breaks a statement, perhaps labelled, or a directive that starts with `!$acc
// `, into lines and marks each with `position`.
std::string WriteStatement(std::string_view statement, const Position& position,
                           const SourceForm& form);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_FORTRAN_FORM_H_
