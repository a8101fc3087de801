// The wrapper's first role: the command that it makes of the user's.

#ifndef TOOLS_INSTALLED_COMPILER_DRIVER_DRIVER_H_
#define TOOLS_INSTALLED_COMPILER_DRIVER_DRIVER_H_

#include <string>

#include "tools/installed/compiler/driver/system.h"
#include "tools/installed/compiler/source/text.h"

namespace libacc::driver {

struct DriverOptions {
  source::Language language = source::Language::kC;
  std::string prefix;
  std::string step;  // The value of -wrapper, or empty for plain GCC.
  bool offloads_to_nvptx = false;
};

// Whether the driver's `command` ends in a link of a program or shared library.
bool Links(const Words& command);

// The user's options come after most of those added, and so override them.
Words AddFlags(const Words& command, const DriverOptions& options);

// The command as it would be typed into a shell.
std::string ForShell(const Words& command);

}  // namespace libacc::driver

#endif  // TOOLS_INSTALLED_COMPILER_DRIVER_DRIVER_H_
