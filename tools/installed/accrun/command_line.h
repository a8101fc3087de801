#ifndef TOOLS_INSTALLED_ACCRUN_COMMAND_LINE_H_
#define TOOLS_INSTALLED_ACCRUN_COMMAND_LINE_H_

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace libacc {

struct CommandLine {
  enum class Request { kRun, kHelp, kVersion };

  Request request = Request::kRun;
  bool bind = false;
  // The environment variables that the flags stand for, with checked values.
  std::vector<std::pair<std::string, std::string>> variables;
  std::vector<std::string> program;  // With its arguments.
};

// `arguments` are those after accrun's own name. Flags end at the first word
// that is not one, or at "--".
absl::StatusOr<CommandLine> ParseCommandLine(
    std::span<const std::string> arguments);

std::string Help();

}  // namespace libacc

#endif  // TOOLS_INSTALLED_ACCRUN_COMMAND_LINE_H_
