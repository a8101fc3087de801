// Places in source text, and the line markers (`# 12 "ocean.c" 1`) by which GCC
// knows them.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_POSITION_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_POSITION_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace libacc::source {

struct Position {
  // The line marker that gives the next line this position, with its newline.
  std::string LineMarker() const;
  // Steps over `text`, which is the line at this position.
  void Advance(std::string_view text);

  // Messages in the compiler's manner. The code of an error is
  // kFailedPrecondition, which says that it starts with its position.
  absl::Status Error(std::string_view message) const;
  std::string Warning(std::string_view message) const;

  bool operator==(const Position&) const = default;

  std::string file;
  int line = 1;
  bool in_system_header = false;
};

std::optional<Position> ParseLineMarker(std::string_view line);

// Removes the first line from `text` and returns it without its newline.
std::string_view TakeLine(std::string_view& text);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_POSITION_H_
