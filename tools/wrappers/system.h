// Files and child processes.

#ifndef TOOLS_WRAPPERS_SYSTEM_H_
#define TOOLS_WRAPPERS_SYSTEM_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace libacc {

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

// Replaces this process by `command`, which reads `input` if there is one.
// Returns only on failure.
absl::Status Become(const Words& command,
                    std::optional<std::string_view> input = std::nullopt);

absl::StatusOr<std::string> MakeTemporaryFolder();

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_SYSTEM_H_
