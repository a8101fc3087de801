// The wrapper's first role: the command that it makes of the user's.

#ifndef TOOLS_WRAPPERS_DRIVER_H_
#define TOOLS_WRAPPERS_DRIVER_H_

#include <string>

#include "tools/wrappers/outline.h"
#include "tools/wrappers/system.h"

namespace libacc {

// The first argument when GCC's driver calls the wrapper back for a step.
inline constexpr char kStepFlag[] = "--acc-step";

struct DriverOptions {
  Language language = Language::kC;
  std::string prefix;
  std::string lowering_program;  // Empty to lower nothing.
  bool offloads_to_nvptx = false;
};

// Whether the driver's `command` ends in a link of a program or shared library.
bool Links(const Words& command);

// The user's options come after most of those added, and so override them.
Words AddFlags(const Words& command, const DriverOptions& options);

// The command as it would be typed into a shell.
std::string ForShell(const Words& command);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_DRIVER_H_
