// When cc1 compiles, `#pragma GCC target("avx2")` defines __AVX2__. Before GCC
// 14 it doesn't when cc1 only preprocesses, so the source pass would be given
// the wrong branch of an #ifdef.

#ifndef TOOLS_INSTALLED_COMPILER_DRIVER_TARGET_MACROS_H_
#define TOOLS_INSTALLED_COMPILER_DRIVER_TARGET_MACROS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "tools/installed/compiler/driver/command_line.h"

namespace libacc::driver {

// `output` is what `preprocessor` wrote. If its input file has such pragmas,
// returns that file's text with the definitions that they imply.
absl::StatusOr<std::optional<std::string>> DefineTargetMacros(
    const CommandLine& preprocessor, std::string_view output);

}  // namespace libacc::driver

#endif  // TOOLS_INSTALLED_COMPILER_DRIVER_TARGET_MACROS_H_
