#ifndef TOOLS_WRAPPERS_COMPILE_FORTRAN_H_
#define TOOLS_WRAPPERS_COMPILE_FORTRAN_H_

#include "absl/status/statusor.h"
#include "tools/wrappers/command_line.h"

namespace libacc {

// A stream can be read only once, so the original command can't follow a look
// at the source.
enum class Input { kFile, kStream };

// Runs a command of f951, on lowered source if that is needed. Returns the exit
// code, if it returns.
absl::StatusOr<int> CompileFortran(const CommandLine& command, Input input);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_COMPILE_FORTRAN_H_
