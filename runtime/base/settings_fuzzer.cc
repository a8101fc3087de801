// Each line of the input is an environment entry. A first byte below the number
// of settings stands for that setting's "NAME=".

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "runtime/base/settings.h"
#include "runtime/base/settings_table.h"

namespace libacc {
namespace {

void Require(bool condition) {
  if (!condition) std::abort();
}

// What accinfo prints must be accepted again.
void CheckPrintedValues(const Settings& settings) {
  for (const Setting& setting : AllSettings()) {
    Settings again;
    Require(Assign(setting, setting.syntax.print(settings), again).ok());
  }
}

void Fuzz(std::string_view input) {
  std::vector<std::string> entries = absl::StrSplit(input, '\n');
  std::vector<const char*> environment;
  for (std::string& entry : entries) {
    const auto index = static_cast<uint8_t>(entry[0]);
    if (!entry.empty() && index < AllSettings().size()) {
      entry = absl::StrCat(AllSettings()[index].variable, "=", entry.substr(1));
    }
    environment.push_back(entry.c_str());
  }
  environment.push_back(nullptr);

  Require(DescribeNearMisses(environment.data()).size() <= entries.size());
  const absl::StatusOr<Settings> settings = ParseSettings(environment.data());
  if (settings.ok()) {
    Require(settings->device_number >= 0 && settings->emulated_devices >= 1);
    CheckPrintedValues(*settings);
  } else {
    Require(absl::IsInvalidArgument(settings.status()));
  }
}

}  // namespace
}  // namespace libacc

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  libacc::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
