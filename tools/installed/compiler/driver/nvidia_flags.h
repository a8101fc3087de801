// The options of NVIDIA's nvc, nvc++ and nvfortran, in GCC's terms.

#ifndef TOOLS_INSTALLED_COMPILER_DRIVER_NVIDIA_FLAGS_H_
#define TOOLS_INSTALLED_COMPILER_DRIVER_NVIDIA_FLAGS_H_

#include "absl/status/statusor.h"
#include "tools/installed/compiler/driver/system.h"
#include "tools/installed/compiler/source/text.h"

namespace libacc::driver {

// Some become options of the wrapper's own. Those that only tune are dropped,
// and one that changes the meaning and has no translation is an error.
absl::StatusOr<Words> TranslateNvidiaFlags(const Words& arguments,
                                           source::Language language);

}  // namespace libacc::driver

#endif  // TOOLS_INSTALLED_COMPILER_DRIVER_NVIDIA_FLAGS_H_
