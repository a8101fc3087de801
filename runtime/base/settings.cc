#include "runtime/base/settings.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "runtime/base/settings_table.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

constexpr std::string_view kPrefix = "LIBACC_";

// Read by the build, the compiler wrappers, accrun and the tests, from which a
// program inherits them.
bool IsForTools(std::string_view name) {
  constexpr std::string_view kNames[] = {"LIBACC_ABSL", "LIBACC_CC",
                                         "LIBACC_CXX",  "LIBACC_DEPS",
                                         "LIBACC_FC",   "LIBACC_PREFIX"};
  return std::ranges::find(kNames, name) != std::end(kNames) ||
         absl::StartsWith(name, "LIBACC_TEST_");
}

const Setting* Find(std::string_view name) {
  const auto found = std::ranges::find(AllSettings(), name, &Setting::variable);
  return found == AllSettings().end() ? nullptr : &*found;
}

absl::Status UnknownName(std::string_view name) {
  std::string message = absl::StrCat(absl::Utf8SafeCHexEscape(name),
                                     " is not a setting. The settings are:");
  for (const Setting& setting : AllSettings()) {
    absl::StrAppend(&message, "\n  ", setting.variable);
  }
  return absl::InvalidArgumentError(message);
}

std::pair<std::string_view, std::string_view> SplitEntry(const char* entry) {
  return absl::StrSplit(entry, absl::MaxSplits('=', 1));
}

// libgomp's name for the stack size, which libacc's own overrides.
absl::Status ReadGompStackSize(const char* const* environment,
                               Settings& settings) {
  Setting alias = *Find("LIBACC_STACK_SIZE");
  alias.variable = "GOMP_NVPTX_NATIVE_GPU_THREAD_STACK_SIZE";
  for (; *environment != nullptr; ++environment) {
    const auto [name, value] = SplitEntry(*environment);
    if (name == alias.variable) return Assign(alias, value, settings);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Settings> ParseSettings(const char* const* environment) {
  Settings settings;
  if (environment == nullptr) return settings;  // After clearenv.
  RETURN_IF_ERROR(ReadGompStackSize(environment, settings));
  for (; *environment != nullptr; ++environment) {
    const auto [name, value] = SplitEntry(*environment);
    if (const Setting* setting = Find(name)) {
      RETURN_IF_ERROR(Assign(*setting, value, settings));
    } else if (absl::StartsWith(name, kPrefix) && !IsForTools(name)) {
      return UnknownName(name);
    }
  }
  return settings;
}

}  // namespace libacc
