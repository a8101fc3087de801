// Prints the devices and compilers that libacc can use, and its settings.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "runtime/base/byte_size.h"
#include "runtime/base/settings.h"
#include "runtime/base/settings_table.h"
#include "runtime/base/status.h"
#include "runtime/base/version.h"
#include "runtime/device/cuda/platform.h"
#include "runtime/device/emulated/platform.h"
#include "runtime/device/host/platform.h"
#include "tools/installed/accinfo/compilers.h"

namespace libacc {
namespace {

constexpr char kHelp[] =
    "Usage: accinfo [--help | --version]\n"
    "Prints the devices that libacc can use, the one that a program started\n"
    "from here would get, whether the plugin fits each compiler, and the\n"
    "settings in force. Exits with 1 if a setting is bad or names a device\n"
    "that cannot be used.\n";

std::unique_ptr<Platform> CreatePlatform(DeviceType type,
                                         const Settings& settings) {
  if (type == DeviceType::kNvidia) return CreateCudaPlatform(settings);
  if (type == DeviceType::kEmulated) return CreateEmulatedPlatform(settings);
  return CreateHostPlatform();
}

std::string Summary(const absl::StatusOr<DeviceProperties>& device) {
  if (!device.ok()) return std::string(device.status().message());
  std::string summary = device->name;
  if (device->memory > 0) {
    absl::StrAppend(&summary, ", ", FormatByteSize(device->memory));
  }
  if (!device->driver.empty()) {
    absl::StrAppend(&summary, ", driver ", device->driver);
  }
  return summary;
}

// Returns how many there are.
int PrintDevices(DeviceType type, const Settings& settings) {
  const std::unique_ptr<Platform> platform = CreatePlatform(type, settings);
  const absl::StatusOr<int> count = platform->CountDevices();
  if (!count.ok()) {
    absl::PrintF("  %-12s none: %s\n", Name(type), count.status().message());
    return 0;
  }
  for (int number = 0; number < *count; ++number) {
    absl::PrintF("  %-12s %s\n", absl::StrCat(Name(type), " ", number),
                 Summary(platform->GetProperties(number)));
  }
  return *count;
}

// A GPU that is listed may still be refused: another process may hold it.
absl::Status TryToOpen(DeviceType type, const Settings& settings) {
  const std::unique_ptr<Platform> platform = CreatePlatform(type, settings);
  ASSIGN_OR_RETURN(const int count, platform->CountDevices());
  if (settings.device_number >= count) {
    return absl::UnavailableError(absl::StrCat(
        "ACC_DEVICE_NUM must be below ", count, ", the number of devices"));
  }
  return platform->Open(settings.device_number).status();
}

// Returns whether the device that the settings choose can be used.
bool PrintChoice(const Settings& settings, int gpus) {
  const DeviceType type = settings.device_type.value_or(
      gpus > 0 ? DeviceType::kNvidia : DeviceType::kHost);
  const absl::Status status = TryToOpen(type, settings);
  if (!status.ok()) {
    absl::PrintF("Programs cannot use %s %d: %s\n", Name(type),
                 settings.device_number, status.message());
    return false;
  }
  absl::PrintF("Programs run on %s %d, because %s.\n", Name(type),
               settings.device_number,
               settings.device_type ? "ACC_DEVICE_TYPE says so"
               : gpus > 0           ? "there is a GPU"
                                    : "no GPU can be used (see above)");
  if (type == DeviceType::kNvidia) {
    absl::PrintF(
        "The exception is a program that has kernels but no GPU code for them: "
        "install\nGCC's nvptx compiler and build with -foffload=nvptx-none.\n");
  }
  return true;
}

void PrintSettings(const Settings& settings) {
  absl::PrintF("Settings (* differs from the default)\n");
  for (const Setting& setting : AllSettings()) {
    const std::string value = setting.syntax.print(settings);
    const bool is_default = value == setting.syntax.print(Settings());
    absl::PrintF("%s %-26s %s\n", is_default ? " " : "*", setting.variable,
                 value.empty() ? "none" : value);
  }
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    absl::PrintF("* %-26s \"%s\"\n", "CUDA_VISIBLE_DEVICES", visible);
  }
}

int PrintAll() {
  const absl::StatusOr<Settings> settings = ParseSettings(environ);
  if (!settings.ok()) {
    absl::FPrintF(stderr, "accinfo: %s\n", settings.status().message());
    return EXIT_FAILURE;
  }
  absl::PrintF("libacc %s\n\nDevices\n", kVersion);
  const int gpus = PrintDevices(DeviceType::kNvidia, *settings);
  PrintDevices(DeviceType::kEmulated, *settings);
  PrintDevices(DeviceType::kHost, *settings);
  absl::PrintF("\n");
  const bool usable = PrintChoice(*settings, gpus);
  absl::PrintF("\n");
  PrintCompilers();
  absl::PrintF("\n");
  PrintSettings(*settings);
  for (const std::string& warning : DescribeNearMisses(environ)) {
    absl::FPrintF(stderr, "accinfo: %s\n", warning);
  }
  return usable ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace libacc

int main(int argc, char** argv) {
  if (argc == 1) return libacc::PrintAll();
  const std::string_view option = argv[1];
  if (option == "--help" || option == "-h") {
    std::fputs(libacc::kHelp, stdout);
    return EXIT_SUCCESS;
  }
  if (option == "--version") {
    std::printf("accinfo (libacc) %s\n", libacc::kVersion);
    return EXIT_SUCCESS;
  }
  std::fprintf(stderr, "accinfo: unknown option %s\n%s", argv[1],
               libacc::kHelp);
  return 2;
}
