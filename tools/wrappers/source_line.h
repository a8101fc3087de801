// Lines of source text, and the markers (`# 12 "ocean.c" 1`) by which GCC
// knows where each came from.

#ifndef TOOLS_WRAPPERS_SOURCE_LINE_H_
#define TOOLS_WRAPPERS_SOURCE_LINE_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace libacc {

struct Position {
  // The marker that gives the next line this position, with its newline.
  std::string Marker() const;
  // Steps over `text`, which is the line at this position.
  void Advance(std::string_view text);
  // `cause`, as a message about the directive here.
  absl::Status Blame(const absl::Status& cause) const;

  std::string file;
  int line = 1;
  bool in_system_header = false;
};

std::optional<Position> ParseMarker(std::string_view line);

// Removes the first line from `text` and returns it without its line ending.
std::string_view TakeLine(std::string_view& text);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_SOURCE_LINE_H_
