#include "tools/installed/accinfo/compilers.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace libacc {
namespace {

using Path = std::filesystem::path;

struct Answer {
  bool ok = false;
  std::string first_line;
};

Answer Ask(const Path& wrapper, const std::string& options) {
  const std::string quoted =
      absl::StrReplaceAll(wrapper.string(), {{"'", "'\\''"}});
  const std::string command =
      absl::StrCat("'", quoted, "' ", options, " 2>&1 </dev/null");
  // NOLINTNEXTLINE(cert-env33-c): the only word from outside is quoted.
  FILE* const pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) return {false, "no process can be started"};
  std::string text;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) {
    text += static_cast<char>(c);
  }
  return {pclose(pipe) == 0, text.substr(0, text.find('\n'))};
}

bool Exists(const Path& path) { return access(path.c_str(), R_OK) == 0; }

std::string Variable(const char* name, const std::string& otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

std::string DescribePlugin(const Path& wrapper, const char* language,
                           const std::string& build_id) {
  const Path prefix =
      Variable("LIBACC_PREFIX", wrapper.parent_path().parent_path());
  const Path installed =
      prefix / "lib/libacc/plugin" / build_id / "libacc_plugin.so";
  if (Exists(installed) || !Variable("LIBACC_PLUGIN", "").empty()) {
    const Answer trial =
        Ask(wrapper, absl::StrCat("-w -fsyntax-only -x ", language, " -"));
    return trial.ok ? "the plugin fits"
                    : "the plugin does not fit: " + trial.first_line;
  }
  if (!Exists(prefix / "share/libacc/plugin")) {
    return "there is no plugin under " + prefix.string();
  }
  const Path headers = Ask(wrapper, "-print-file-name=plugin").first_line;
  return absl::StrCat(
      "the installed plugin is for another GCC; ",
      Exists(headers / "include/gcc-plugin.h")
          ? "the wrapper builds its own at the first use"
          : "install this one's plugin headers, so that the wrapper can build "
            "its own");
}

std::string Describe(const Path& wrapper, const char* language) {
  if (!Exists(wrapper)) return "not installed beside accinfo";
  const Answer id = Ask(wrapper, "--acc-build-id");
  if (!id.ok) return id.first_line;
  return absl::StrCat("GCC ", id.first_line.substr(0, id.first_line.rfind('-')),
                      ", ", DescribePlugin(wrapper, language, id.first_line));
}

}  // namespace

void PrintCompilers() {
  constexpr std::pair<const char*, const char*> kWrappers[] = {
      {"acc-gcc", "c"},
      {"acc-g++", "c++"},
      {"acc-gfortran", "f95 -ffree-form"}};
  std::error_code error;
  const Path folder =
      std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  absl::PrintF("Compilers\n");
  for (const auto& [name, language] : kWrappers) {
    absl::PrintF("  %-12s %s\n", name, Describe(folder / name, language));
  }
}

}  // namespace libacc
