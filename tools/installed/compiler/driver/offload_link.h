// The wrapper's third role. A link compiles the kernels by way of GCC's
// mkoffload, which refuses a program that has both OpenMP and OpenACC, even if
// its OpenMP is only for the host. So the prefix has the wrapper under that
// name, ahead of GCC's, and there it drops -fopenmp. It also adds the
// device_library, which lies beside it, and GCC's libraries for the GPU.

#ifndef TOOLS_INSTALLED_COMPILER_DRIVER_OFFLOAD_LINK_H_
#define TOOLS_INSTALLED_COMPILER_DRIVER_OFFLOAD_LINK_H_

#include <string>

#include "absl/status/status.h"
#include "tools/installed/compiler/driver/system.h"

namespace libacc::driver {

// Makes the programs that `step` starts find the stand-in.
void InterposeOnOffloadLink(const std::string& prefix, const Words& step);

// Becomes GCC's mkoffload. Returns only on failure.
absl::Status StandInForMkoffload(const Words& words);

}  // namespace libacc::driver

#endif  // TOOLS_INSTALLED_COMPILER_DRIVER_OFFLOAD_LINK_H_
