#include "runtime/base/settings_table.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "runtime/base/byte_size.h"

namespace libacc {
namespace {

bool IsOneOf(std::string_view text,
             std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [text](std::string_view word) {
    return absl::EqualsIgnoreCase(text, word);
  });
}

bool IsOn(std::string_view text) {
  return IsOneOf(text, {"1", "on", "true", "yes"});
}
bool IsOff(std::string_view text) {
  return IsOneOf(text, {"0", "off", "false", "no"});
}

template <bool Settings::*kField>
constexpr SettingSyntax kSwitch = {
    "", "on, off, 1, 0, true, false, yes or no",
    [](std::string_view text, Settings& settings) {
      settings.*kField = IsOn(text);
      return IsOn(text) || IsOff(text);
    },
    [](const Settings& settings) -> std::string {
      return settings.*kField ? "on" : "off";
    }};

template <int Settings::*kField, int kLeast, int kMost>
constexpr SettingSyntax Number(std::string_view accepted) {
  return {
      "N", accepted,
      [](std::string_view text, Settings& settings) {
        int& number = settings.*kField;
        return absl::SimpleAtoi(text, &number) && number >= kLeast &&
               number <= kMost;
      },
      [](const Settings& settings) { return absl::StrCat(settings.*kField); }};
}

template <size_t Settings::*kField>
constexpr SettingSyntax kSize = {
    "SIZE", "a size such as 65536, 512M or 2GiB",
    [](std::string_view text, Settings& settings) {
      const std::optional<size_t> size = ParseByteSize(text);
      settings.*kField = size.value_or(0);
      return size.has_value();
    },
    [](const Settings& settings) { return FormatByteSize(settings.*kField); }};

template <std::string Settings::*kField>
constexpr SettingSyntax kPath = {
    "FILE", "a file name",
    [](std::string_view text, Settings& settings) {
      settings.*kField = text;
      return true;
    },
    [](const Settings& settings) { return settings.*kField; }};

constexpr SettingSyntax kDeviceType = {
    "TYPE", "nvidia (or nvptx, or not_host), host, emulated or default",
    [](std::string_view text, Settings& settings) {
      settings.device_type.reset();
      if (IsOneOf(text, {"nvptx", "not_host"})) text = "nvidia";
      for (const DeviceType type :
           {DeviceType::kNvidia, DeviceType::kHost, DeviceType::kEmulated}) {
        if (IsOneOf(text, {Name(type)})) settings.device_type = type;
      }
      return settings.device_type.has_value() || IsOneOf(text, {"default"});
    },
    [](const Settings& settings) -> std::string {
      return settings.device_type ? Name(*settings.device_type) : "default";
    }};

// The vector length is read and dropped: GCC fixes it when it compiles.
bool ParseDimensions(std::string_view text, Settings& settings) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, ':');
  int sizes[3] = {};
  if (parts.size() > std::size(sizes)) return false;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (absl::StripAsciiWhitespace(parts[i]).empty()) continue;
    if (!absl::SimpleAtoi(parts[i], &sizes[i]) || sizes[i] < 0) return false;
  }
  settings.default_gangs = sizes[0];
  settings.default_workers = sizes[1];
  return true;
}

constexpr SettingSyntax kDimensions = {
    "G:W", "gangs:workers:vector_length, each a number or empty, as in 1024:4",
    ParseDimensions, [](const Settings& settings) {
      return absl::StrCat(settings.default_gangs, ":",
                          settings.default_workers);
    }};

// In the order of CheckMode.
constexpr std::string_view kCheckModes[] = {"off", "on", "fail", "pedantic"};

bool ParseCheckMode(std::string_view text, Settings& settings) {
  if (IsOn(text) || IsOff(text)) text = IsOn(text) ? "on" : "off";
  for (size_t mode = 0; mode < std::size(kCheckModes); ++mode) {
    if (!IsOneOf(text, {kCheckModes[mode]})) continue;
    settings.check = static_cast<CheckMode>(mode);
    return true;
  }
  return false;
}

constexpr SettingSyntax kCheckMode = {
    "", "on, off, fail or pedantic", ParseCheckMode,
    [](const Settings& settings) {
      return std::string(kCheckModes[static_cast<size_t>(settings.check)]);
    }};

constexpr Setting kSettings[] = {
    {"ACC_DEVICE_TYPE", "device-type", kDeviceType,
     "nvidia, host or emulated; by default a GPU if there is one"},
    {"ACC_DEVICE_NUM", "device-num",
     Number<&Settings::device_number, 0, 65535>("a number from 0 to 65535"),
     "which device of that type"},

    {"LIBACC_LOG", "log", kSwitch<&Settings::log>,
     "print each transfer, launch, allocation, attach and wait"},
    {"LIBACC_PROFILE", "profile", kSwitch<&Settings::profile>,
     "at exit, print calls, bytes and time by source line"},
    {"LIBACC_TRACE", "trace", kPath<&Settings::trace_file>,
     "write a timeline for Perfetto; %r is the MPI rank"},
    {"LIBACC_NVTX", "nvtx", kSwitch<&Settings::nvtx>,
     "mark each directive as an NVTX range for Nsight"},
    {"LIBACC_CHECK", "check", kCheckMode,
     "check data movement; =fail or =pedantic can fail the run"},
    {"LIBACC_OUTPUT", "output", kPath<&Settings::output_file>,
     "where log, profile and findings go; %r is the MPI rank"},
    {"LIBACC_SYNC", "sync", kSwitch<&Settings::sync>,
     "run every operation at once, to find the one that faults"},
    {"ACC_PROFLIB", "proflib", kPath<&Settings::profilers>,
     "acc_prof libraries to load, separated by semicolons"},

    {"LIBACC_STRICT", "strict", kSwitch<&Settings::strict>,
     "refuse what other runtimes would not accept"},

    {"LIBACC_FAST_PATHS", "fast-paths", kSwitch<&Settings::fast_paths>,
     "pool, stage, batch and tune"},
    {"LIBACC_PINNED_MEMORY", "pinned-memory", kSize<&Settings::pinned_memory>,
     "most host memory to pin for staging"},
    {"LIBACC_COPY_THREADS", "copy-threads",
     Number<&Settings::copy_threads, 0, 256>("a number from 0 to 256"),
     "threads that stage a copy; 0 goes by the affinity mask"},
    {"GOMP_OPENACC_DIM", "dim", kDimensions,
     "gangs and workers where the program leaves them open"},
    {"LIBACC_STACK_SIZE", "stack-size", kSize<&Settings::stack_size>,
     "stack of each GPU thread; 0 keeps the driver's limit"},
    {"LIBACC_HEAP_SIZE", "heap-size", kSize<&Settings::heap_size>,
     "heap for malloc in kernels; 0 lets libacc choose"},

    {"LIBACC_EMULATED_DEVICES", "emulated-devices",
     Number<&Settings::emulated_devices, 1, 64>("a number from 1 to 64"),
     "how many emulated devices there are"},
    {"LIBACC_EMULATED_MEMORY", "emulated-memory",
     kSize<&Settings::emulated_memory>, "memory of each emulated device"},
};

}  // namespace

std::span<const Setting> AllSettings() { return kSettings; }

absl::Status Assign(const Setting& setting, std::string_view text,
                    Settings& settings) {
  text = absl::StripAsciiWhitespace(text);
  if (text.empty() || setting.syntax.parse(text, settings)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat(setting.variable, " is \"", absl::Utf8SafeCHexEscape(text),
                   "\", but must be ", setting.syntax.accepted));
}

}  // namespace libacc
