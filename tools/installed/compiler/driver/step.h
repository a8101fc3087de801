// The wrapper's second role. Given `-wrapper acc-gcc,--acc-step`, GCC's driver
// starts each of its programs through it. Where that is a compiler proper, the
// step runs the source pass and loads the plugin.

#ifndef TOOLS_INSTALLED_COMPILER_DRIVER_STEP_H_
#define TOOLS_INSTALLED_COMPILER_DRIVER_STEP_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/installed/compiler/driver/command_line.h"
#include "tools/installed/compiler/source/text.h"

namespace libacc::driver {

// The first argument of a step. Any of the others follow it.
inline constexpr char kStepFlag[] = "--acc-step";
inline constexpr char kReportFlag[] = "--acc-report";
inline constexpr char kConcurrentFlag[] = "--acc-do-concurrent";
inline constexpr char kPluginFlag[] =
    "--acc-plugin=";  // Where there is no prefix.

// One run of cc1, cc1plus or f951.
struct Compilation {
  // Runs `compiler` with the plugin, in the place of this process.
  absl::Status Become(const CommandLine& compiler,
                      const Words& last = {}) const;
  // Prints the source pass's warnings, unless the command wants none.
  void Warn(const std::string& warnings) const;

  CommandLine command;
  source::Language language;
  Words first_options;     // Those that load the plugin, and find modules.
  bool is_stream = false;  // The input can be read only once.
  bool offloads_do_concurrent = false;
};

// Runs `preprocessor` on `text`, as if that were what its input holds.
absl::StatusOr<Outcome> PreprocessInstead(const CommandLine& preprocessor,
                                          std::string_view text);

// `words` follow kStepFlag. Each of these returns an exit code, if it returns.
absl::StatusOr<int> RunStep(const Words& words, const std::string& prefix);
absl::StatusOr<int> CompileC(const Compilation& compilation);
absl::StatusOr<int> CompileFortran(const Compilation& compilation);

}  // namespace libacc::driver

#endif  // TOOLS_INSTALLED_COMPILER_DRIVER_STEP_H_
