// Runs a program with libacc preloaded.

#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "runtime/base/rank.h"
#include "runtime/base/settings.h"
#include "runtime/base/status.h"
#include "runtime/base/version.h"
#include "runtime/device/cuda/platform.h"
#include "tools/installed/accrun/command_line.h"

namespace libacc {
namespace {

// As env(1) has them.
constexpr int kFailed = 125;
constexpr int kCannotRun = 126;
constexpr int kNotFound = 127;

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void AppendToList(const char* name, const std::string& entry) {
  const std::string list = Variable(name);
  setenv(name, (list.empty() ? entry : list + ":" + entry).c_str(), 1);
}

// Empty if there is no such file.
std::string RealPath(const std::string& path) {
  char resolved[PATH_MAX];
  return realpath(path.c_str(), resolved) != nullptr ? resolved : "";
}

std::string LibraryFolder() {
  std::string prefix = Variable("LIBACC_PREFIX");
  if (prefix.empty()) {
    const std::string self = RealPath("/proc/self/exe");
    prefix = self.substr(0, self.rfind('/')) + "/..";
  }
  // Absolute, since the program may change folder and start another.
  const std::string resolved = RealPath(prefix + "/lib");
  return resolved.empty() ? prefix + "/lib" : resolved;
}

// The loader only warns about a library that it cannot preload, and the program
// would then run on libgomp.
absl::Status Preload(const std::string& name) {
  const std::string folder = LibraryFolder();
  const std::string path = folder + "/" + name;
  if (access(path.c_str(), R_OK) != 0) {
    return absl::NotFoundError(
        absl::StrCat(path, ": ", std::strerror(errno),
                     "; set LIBACC_PREFIX to where libacc is installed"));
  }
  // LD_PRELOAD has no way to quote a space, but LD_LIBRARY_PATH needs none.
  const bool has_space = absl::StrContains(folder, ' ');
  if (folder.find_first_of(has_space ? ":;" : ":") != std::string::npos) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the loader cannot use ", folder, ": its name holds a list separator"));
  }
  if (has_space) AppendToList("LD_LIBRARY_PATH", folder);
  AppendToList("LD_PRELOAD", has_space ? name : path);
  return absl::OkStatus();
}

int CountDevices(const Settings& settings) {
  switch (settings.device_type.value_or(DeviceType::kNvidia)) {
    case DeviceType::kEmulated:
      return settings.emulated_devices;
    case DeviceType::kNvidia:
      // Without a GPU, the program says so itself or runs on the host.
      return CreateCudaPlatform(settings)->CountDevices().value_or(1);
    case DeviceType::kHost:
      break;
  }
  return 1;
}

void BindToDevice(const Settings& settings) {
  const std::optional<int> rank = LocalRank();
  if (!rank) {
    std::fputs(
        "accrun: --bind does nothing: no MPI launcher has set a local rank\n",
        stderr);
    return;
  }
  setenv("ACC_DEVICE_NUM", absl::StrCat(*rank % CountDevices(settings)).c_str(),
         1);
}

absl::Status PrepareEnvironment(const CommandLine& line) {
  for (const auto& [name, value] : line.variables) {
    setenv(name.c_str(), value.c_str(), 1);
  }
  ASSIGN_OR_RETURN(const Settings settings, ParseSettings(environ));
  if (line.bind) BindToDevice(settings);
  RETURN_IF_ERROR(Preload("libacc.so.1"));
  if (settings.check == CheckMode::kOff) return absl::OkStatus();
  return Preload("libacc_check.so");
}

int Fail(const absl::Status& status) {
  std::fprintf(stderr, "accrun: %s\n", std::string(status.message()).c_str());
  return kFailed;
}

// Returns only if the program cannot be started.
int Execute(std::vector<std::string> words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  const int error = errno;
  std::fprintf(stderr, "accrun: cannot run %s: %s\n", arguments[0],
               std::strerror(error));
  return error == ENOENT ? kNotFound : kCannotRun;
}

int Main(const std::vector<std::string>& arguments) {
  const absl::StatusOr<CommandLine> line = ParseCommandLine(arguments);
  if (!line.ok()) return Fail(line.status());
  switch (line->request) {
    case CommandLine::Request::kHelp:
      std::fputs(Help().c_str(), stdout);
      return EXIT_SUCCESS;
    case CommandLine::Request::kVersion:
      std::printf("accrun (libacc) %s\n", kVersion);
      return EXIT_SUCCESS;
    case CommandLine::Request::kRun:
      break;
  }
  const absl::Status status = PrepareEnvironment(*line);
  return status.ok() ? Execute(line->program) : Fail(status);
}

}  // namespace
}  // namespace libacc

int main(int argc, char** argv) {
  return libacc::Main({argv + 1, argv + argc});
}
