#include "tools/installed/compiler/driver/plugin.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "runtime/base/status.h"

namespace libacc::driver {
namespace {

using Path = std::filesystem::path;

constexpr char kPluginFile[] = "libacc_plugin.so";

// FNV-1a, which is the same in every process.
std::string Digest(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return absl::StrCat(absl::Hex(hash >> 32, absl::kZeroPad8));
}

bool Exists(const Path& path) { return access(path.c_str(), R_OK) == 0; }

Words FilesUnder(const Path& folder) {
  Words files;
  std::error_code error;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(folder, error)) {
    if (entry.is_regular_file(error)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

absl::StatusOr<std::string> DigestOfFiles(const Words& files) {
  std::string all;
  for (const std::string& file : files) {
    ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
    all += text;
  }
  return Digest(all);
}

Path CacheFolder() {
  const std::string home = Setting("HOME");
  const std::string cache =
      Setting("XDG_CACHE_HOME", home.empty() ? "" : home + "/.cache");
  return Setting("LIBACC_CACHE", cache.empty() ? "" : cache + "/libacc/plugin");
}

// `x86_64-linux-gnu-gfortran-14` gives `x86_64-linux-gnu-g++-14`, if that runs.
std::string CxxCompilerBeside(const Path& compiler) {
  std::string name = compiler.filename();
  for (const std::string_view driver : {"gfortran", "gcc", "g++"}) {
    const size_t at = name.rfind(driver);
    if (at == std::string::npos) continue;
    const std::string sibling =
        compiler.parent_path() / name.replace(at, driver.size(), "g++");
    return Run({sibling, "-dumpversion"}).ok() ? sibling : "g++";
  }
  return "g++";
}

absl::StatusOr<Path> FindHeaders(const std::string& compiler,
                                 const std::string& build_id) {
  ASSIGN_OR_RETURN(const Outcome outcome,
                   Run({compiler, "-print-file-name=plugin"}));
  const Path headers =
      Path(absl::StripAsciiWhitespace(outcome.output)) / "include";
  if (headers.is_absolute() && Exists(headers / "gcc-plugin.h")) return headers;
  return absl::UnavailableError(absl::StrCat(
      "libacc's plugin must be built for ", compiler,
      ", whose plugin headers are missing. Install gcc-",
      build_id.substr(0, build_id.find_first_of(".-")),
      "-plugin-dev (Debian, Ubuntu) or gcc-plugin-devel (Fedora, RHEL)"));
}

absl::Status RunToSuccess(const Words& command) {
  ASSIGN_OR_RETURN(const Outcome outcome, Run(command));
  if (outcome.exit_code == 0) return absl::OkStatus();
  return absl::InternalError("cannot build libacc's plugin:\n" +
                             outcome.errors);
}

// The build that waits for these leaves its processors idle.
absl::Status RunInParallel(const std::vector<Words>& commands) {
  constexpr unsigned kMostJobs = 8;
  std::vector<absl::Status> results(commands.size());
  std::atomic<size_t> next = 0;
  std::vector<std::thread> workers(
      std::clamp(std::thread::hardware_concurrency(), 1U, kMostJobs));
  for (std::thread& worker : workers) {
    worker = std::thread([&] {
      for (size_t i = next++; i < commands.size(); i = next++) {
        results[i] = RunToSuccess(commands[i]);
        if (!results[i].ok()) next = commands.size();
      }
    });
  }
  for (std::thread& worker : workers) worker.join();
  for (const absl::Status& result : results) RETURN_IF_ERROR(result);
  return absl::OkStatus();
}

// The plugin appears whole or not at all. What a killed build leaves in
// `scratch`, the next one removes.
absl::Status Compile(const std::string& compiler, const Path& headers,
                     const Path& root, const Path& plugin) {
  std::fprintf(stderr, "libacc: building the plugin for %s, once, into %s\n",
               compiler.c_str(), plugin.parent_path().c_str());
  const Path scratch = plugin.parent_path() / "scratch";
  std::error_code error;
  create_directory(scratch, error);
  const absl::Cleanup remove_scratch = [&] { remove_all(scratch, error); };

  const std::string cxx = CxxCompilerBeside(compiler);
  std::vector<Words> compilations;
  Words link = {cxx, "-shared", "-o", scratch / kPluginFile};
  for (const std::string& file : FilesUnder(root)) {
    if (!file.ends_with(".cc")) continue;
    link.push_back(scratch / absl::StrCat(compilations.size(), ".o"));
    compilations.push_back({cxx, "-std=c++20", "-O1", "-w", "-fno-rtti",
                            "-fPIC", "-pipe", "-I", root, "-isystem", headers,
                            "-c", file, "-o", link.back()});
  }
  RETURN_IF_ERROR(RunInParallel(compilations));
  RETURN_IF_ERROR(RunToSuccess(link));
  rename(scratch / kPluginFile, plugin, error);
  if (!error) return absl::OkStatus();
  return absl::InternalError("cannot create " + plugin.string());
}

absl::Status BuildOnce(const std::string& compiler, const Path& headers,
                       const Path& root, const Path& plugin) {
  const Path folder = plugin.parent_path();
  std::error_code error;
  create_directories(folder, error);
  const int lock =
      open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock < 0) {
    return absl::InternalError(absl::StrCat(
        "cannot write libacc's plugin into ", folder.string(), ": ",
        std::strerror(errno), ". Set LIBACC_CACHE to another folder"));
  }
  const absl::Cleanup unlock = [lock] { close(lock); };
  flock(lock, LOCK_EX);
  return Exists(plugin) ? absl::OkStatus()
                        : Compile(compiler, headers, root, plugin);
}

}  // namespace

absl::StatusOr<std::string> BuildIdOf(Words compiler) {
  compiler.emplace_back("-v");
  // The labels that are looked for must not be translated.
  const char* const locale = std::getenv("LC_ALL");
  const std::string old_locale = locale != nullptr ? locale : "";
  setenv("LC_ALL", "C", 1);
  const absl::StatusOr<Outcome> outcome = Run(compiler);
  locale != nullptr ? setenv("LC_ALL", old_locale.c_str(), 1)
                    : unsetenv("LC_ALL");
  RETURN_IF_ERROR(outcome.status());

  std::string version;
  std::string description;
  for (std::string_view line : absl::StrSplit(outcome->errors, '\n')) {
    if (absl::ConsumePrefix(&line, "gcc version ")) {
      version = line.substr(0, line.find(' '));
    } else if (!line.starts_with("Configured with:")) {
      continue;
    }
    description += line;
  }
  if (version.empty()) {
    return absl::InvalidArgumentError(compiler.front() + " is not GCC");
  }
  return absl::StrCat(version, "-", Digest(description));
}

absl::StatusOr<std::string> FindPlugin(const std::string& prefix,
                                       const std::string& compiler) {
  ASSIGN_OR_RETURN(const std::string build_id, BuildIdOf({compiler}));
  const Path installed =
      Path(prefix) / "lib/libacc/plugin" / build_id / kPluginFile;
  if (Exists(installed)) return installed;

  const Path root = Path(prefix) / "share/libacc/plugin";
  const Words sources = FilesUnder(root);
  if (sources.empty()) {
    return absl::NotFoundError(absl::StrCat(
        "there is neither ", installed.string(), " nor its sources in ",
        root.string(), ". Is LIBACC_PREFIX right?"));
  }
  if (CacheFolder().empty()) {
    return absl::NotFoundError(
        "libacc's plugin must be built for this GCC; set HOME or "
        "LIBACC_CACHE to say where it may go");
  }
  ASSIGN_OR_RETURN(const std::string digest, DigestOfFiles(sources));
  const Path cached = CacheFolder() / (build_id + "-" + digest) / kPluginFile;
  if (!Exists(cached)) {
    ASSIGN_OR_RETURN(const Path headers, FindHeaders(compiler, build_id));
    RETURN_IF_ERROR(BuildOnce(compiler, headers, root, cached));
  }
  return cached;
}

}  // namespace libacc::driver
