#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_REWRITTEN_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_REWRITTEN_H_

#include <optional>
#include <string>
#include <vector>

namespace libacc::source {

// What the source pass makes of a source.
struct Rewritten {
  // With line markers. There is none if the source can be compiled as it is.
  std::optional<std::string> text;
  std::string warnings;
  // For Fortran: the files that `text` was read from, and whether it has BLOCK
  // constructs of the source pass's making.
  std::vector<std::string> files;
  bool has_blocks = false;
};

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_REWRITTEN_H_
