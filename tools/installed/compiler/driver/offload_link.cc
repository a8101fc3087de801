#include "tools/installed/compiler/driver/offload_link.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tools/installed/compiler/driver/command_line.h"

namespace libacc::driver {
namespace {

constexpr char kMkoffload[] = "/accel/nvptx-none/mkoffload";
// Where GCC's driver tells its programs to look for each other.
constexpr char kSearchPath[] = "COMPILER_PATH";
// Hands GCC's mkoffload to the stand-in.
constexpr char kRealProgram[] = "ACCX_MKOFFLOAD";
// Set if the program links gfortran's library, which kernels may then call too.
constexpr char kHasFortran[] = "ACCX_LINKS_FORTRAN";

}  // namespace

void InterposeOnOffloadLink(const std::string& prefix, const Words& step) {
  if (CommandLine(step, CommandLine::Program::kDriver).Has({"-lgfortran"})) {
    setenv(kHasFortran, "1", 1);
  }
  const std::string path = Setting(kSearchPath);
  const std::string own_folder = prefix + "/lib/libacc";
  if (path.starts_with(own_folder + ":")) return;
  for (const std::string_view folder : absl::StrSplit(path, ':')) {
    const std::string program = absl::StrCat(folder, kMkoffload);
    if (access(program.c_str(), X_OK) != 0) continue;
    setenv(kRealProgram, program.c_str(), 1);
    setenv(kSearchPath, absl::StrCat(own_folder, ":", path).c_str(), 1);
    return;
  }
}

absl::Status StandInForMkoffload(const Words& words) {
  Words real = words;
  real.front() = Setting(kRealProgram);
  if (real.front().empty()) {
    return absl::InvalidArgumentError("only a link by GCC may start this");
  }
  const std::string folder = std::filesystem::path(words.front()).parent_path();
  if (!Setting(kHasFortran).empty()) real.emplace_back("-lgfortran");
  Append(real, {"-lm", "-latomic", "-L" + folder, "-lacc_device"});
  // GCC passes the host's options on. The GPU's compiler refuses the first, and
  // under -fPIC makes aliases that it can't write.
  Append(real, {"-fcf-protection=none", "-fno-PIC"});
  const CommandLine command(real, CommandLine::Program::kDriver);
  if (!command.Has({"-fopenacc"}) || !command.Has({"-fopenmp"})) {
    return Become(real);
  }
  return Become(command.Without({"-fopenmp"}).ToWords());
}

}  // namespace libacc::driver
