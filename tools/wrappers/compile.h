// The wrapper's second role. GCC's driver starts each of its steps through it
// (`-wrapper`), so it sees one source at a time, with the language known, and
// need not imitate the driver.

#ifndef TOOLS_WRAPPERS_COMPILE_H_
#define TOOLS_WRAPPERS_COMPILE_H_

#include "absl/status/statusor.h"
#include "tools/wrappers/system.h"

namespace libacc {

// Runs one step: a compiler proper on lowered source if that is needed, and
// anything else as it stands. Returns the exit code, if it returns.
absl::StatusOr<int> RunStep(const Words& command);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_COMPILE_H_
