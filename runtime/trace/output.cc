#include "runtime/trace/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "runtime/base/rank.h"

namespace libacc {
namespace {

constinit std::atomic<int> report_descriptor = STDERR_FILENO;

}  // namespace

std::string ExpandFileName(std::string_view pattern, int rank, int process_id) {
  std::string name =
      absl::StrReplaceAll(pattern, {{"%%", "%"},
                                    {"%r", absl::StrCat(rank)},
                                    {"%p", absl::StrCat(process_id)}});
  const bool is_shared = name == absl::StrReplaceAll(pattern, {{"%%", "%"}});
  if (!is_shared || rank == 0 || name.starts_with("/dev/")) return name;
  const size_t stem = name.rfind('/') + 1;
  const size_t dot = name.rfind('.');
  const bool has_extension = dot != std::string::npos && dot > stem;
  return name.insert(has_extension ? dot : name.size(),
                     absl::StrCat(".", rank));
}

absl::StatusOr<int> CreateOutputFile(std::string_view setting,
                                     std::string_view pattern) {
  const std::string name =
      ExpandFileName(pattern, WorldRank().value_or(0), getpid());
  const int descriptor = open(
      name.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        setting, ": cannot write \"", name, "\": ", std::strerror(errno)));
  }
  return descriptor;
}

bool WriteAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(written);
  }
  return true;
}

void RedirectReports(int descriptor) { report_descriptor = descriptor; }

void Report(std::string_view text) {
  static const std::optional<int> rank = WorldRank();
  const std::string line =
      rank ? absl::StrCat("libacc[", *rank, "]: ", text, "\n")
           : absl::StrCat("libacc: ", text, "\n");
  if (!WriteAll(report_descriptor, line)) WriteAll(STDERR_FILENO, line);
}

}  // namespace libacc
