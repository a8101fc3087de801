#include "runtime/base/settings.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "runtime/base/settings_table.h"
#include "runtime/base/status.h"

namespace libacc {
namespace {

constexpr std::string_view kPrefix = "LIBACC_";

const Setting* Find(std::string_view name) {
  const auto found = std::ranges::find(AllSettings(), name, &Setting::variable);
  return found == AllSettings().end() ? nullptr : &*found;
}

// "LIBACC_Fast_Paths" and "ACC_FASTPATHS" are both "FASTPATHS".
std::string Stem(std::string_view name) {
  return absl::StrReplaceAll(
      absl::AsciiStrToUpper(name.substr(name.find('_') + 1)), {{"_", ""}});
}

// Whether so many slips turn `a` into `b`. A slip adds, drops or changes a
// letter, or swaps two neighbours.
bool IsWithin(int slips, std::string_view a, std::string_view b) {
  const auto same = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.empty() || b.empty()) {
    return std::cmp_less_equal(a.size() + b.size(), slips);
  }
  if (slips-- == 0) return false;
  const bool are_swapped =
      a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return IsWithin(slips, a.substr(1), b) || IsWithin(slips, a, b.substr(1)) ||
         IsWithin(slips, a.substr(1), b.substr(1)) ||
         (are_swapped && IsWithin(slips, a.substr(2), b.substr(2)));
}

// Two slips would make LIBACC_LOG of LIBACC_LIB, and LIBACC_SYNC of LIBACC_SRC.
const Setting* FindNearMiss(std::string_view name) {
  constexpr size_t kShortStem = 5;
  for (const Setting& setting : AllSettings()) {
    if (absl::StartsWith(setting.variable, "GOMP_")) continue;
    const std::string stem = Stem(setting.variable);
    if (IsWithin(stem.size() > kShortStem ? 2 : 1, Stem(name), stem)) {
      return &setting;
    }
  }
  return nullptr;
}

std::pair<std::string_view, std::string_view> SplitEntry(const char* entry) {
  return absl::StrSplit(entry, absl::MaxSplits('=', 1));
}

// Other runtimes' names for a setting. A later one overrides an earlier, and
// libacc's own name all of them.
constexpr std::pair<const char*, const char*> kAliases[] = {
    {"PGI_ACC_CUDA_HEAPSIZE", "LIBACC_HEAP_SIZE"},
    {"NV_ACC_CUDA_HEAPSIZE", "LIBACC_HEAP_SIZE"},
    {"NVCOMPILER_ACC_CUDA_HEAPSIZE", "LIBACC_HEAP_SIZE"},
    {"PGI_ACC_CUDA_STACKSIZE", "LIBACC_STACK_SIZE"},
    {"NV_ACC_CUDA_STACKSIZE", "LIBACC_STACK_SIZE"},
    {"NVCOMPILER_ACC_CUDA_STACKSIZE", "LIBACC_STACK_SIZE"},
    {"GOMP_NVPTX_NATIVE_GPU_THREAD_STACK_SIZE", "LIBACC_STACK_SIZE"},
};

absl::Status ReadAliases(const char* const* environment, Settings& settings) {
  for (const auto& [alias, own_name] : kAliases) {
    Setting setting = *Find(own_name);
    setting.variable = alias;
    for (const char* const* entry = environment; *entry != nullptr; ++entry) {
      const auto [name, value] = SplitEntry(*entry);
      if (name == alias) RETURN_IF_ERROR(Assign(setting, value, settings));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Settings> ParseSettings(const char* const* environment) {
  Settings settings;
  if (environment == nullptr) return settings;  // After clearenv.
  RETURN_IF_ERROR(ReadAliases(environment, settings));
  for (; *environment != nullptr; ++environment) {
    const auto [name, value] = SplitEntry(*environment);
    if (const Setting* setting = Find(name)) {
      RETURN_IF_ERROR(Assign(*setting, value, settings));
    }
  }
  return settings;
}

std::vector<std::string> DescribeNearMisses(const char* const* environment) {
  std::vector<std::string> lines;
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    const std::string_view name = SplitEntry(*environment).first;
    if (!absl::StartsWith(name, kPrefix) || Find(name) != nullptr) continue;
    if (const Setting* const meant = FindNearMiss(name)) {
      lines.push_back(
          absl::StrCat("warning: ", absl::Utf8SafeCHexEscape(name),
                       " is not a setting, and is ignored. Did you mean ",
                       meant->variable, "?"));
    }
  }
  return lines;
}

}  // namespace libacc
