// Files and child processes.

#ifndef TOOLS_INSTALLED_COMPILER_DRIVER_SYSTEM_H_
#define TOOLS_INSTALLED_COMPILER_DRIVER_SYSTEM_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace libacc::driver {

using Words = std::vector<std::string>;

// The path "-" is standard input to the first, standard output to the second.
absl::StatusOr<std::string> ReadFile(const std::string& path);
absl::Status WriteFile(const std::string& path, std::string_view text);

struct Outcome {
  int exit_code = 0;  // As a shell reports it: above 128 for a signal.
  std::string output;
  std::string errors;

  // Writes both texts where the command would have, and returns its exit code.
  int Replay() const;
};

// Runs a command to its end and keeps what it writes.
absl::StatusOr<Outcome> Run(const Words& command);

// Replaces this process by `command`. Returns only on failure.
absl::Status Become(const Words& command);

// Returns a path by which this process and its children reach `text`. The file
// has no name on any disk, so it can't be left over.
absl::StatusOr<std::string> MakeFileInMemory(std::string_view text);

// The environment variable, unless that is unset or empty.
std::string Setting(const char* name, const std::string& otherwise = "");

void Append(Words& words, const Words& more);

}  // namespace libacc::driver

#endif  // TOOLS_INSTALLED_COMPILER_DRIVER_SYSTEM_H_
