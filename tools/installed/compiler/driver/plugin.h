// A plugin fits only one build of GCC. The prefix has the plugin for the GCC
// that built libacc, and its sources for any other.

#ifndef TOOLS_INSTALLED_COMPILER_DRIVER_PLUGIN_H_
#define TOOLS_INSTALLED_COMPILER_DRIVER_PLUGIN_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/installed/compiler/driver/system.h"

namespace libacc::driver {

// Names the build of GCC that `compiler` drives, as in "12.2.0-5c1e3a0f". It is
// the same for gcc, g++ and gfortran.
absl::StatusOr<std::string> BuildIdOf(Words compiler);

// The plugin's path. The first call for another GCC builds it into the user's
// cache, while any others wait.
absl::StatusOr<std::string> FindPlugin(const std::string& prefix,
                                       const std::string& compiler);

}  // namespace libacc::driver

#endif  // TOOLS_INSTALLED_COMPILER_DRIVER_PLUGIN_H_
