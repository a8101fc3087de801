#include "tests/stand_in/model/environment.h"

#include <cuda.h>

#include <cstdint>
#include <cstdlib>
#include <limits>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "tests/stand_in/model/complain.h"

namespace libacc::stand_in {
namespace {

template <typename T>
T Read(const char* name, T fallback) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return fallback;
  T value{};
  if (!absl::SimpleAtoi(text, &value)) {
    Complain(absl::StrCat(name, "=", text, " is not a number"));
    std::abort();
  }
  return value;
}

}  // namespace

StandInSettings SettingsFromEnvironment() {
  return {
      .device_count = Read("STAND_IN_DEVICES", 1),
      .compute_capability = Read("STAND_IN_COMPUTE_CAPABILITY", 90),
      .multiprocessors = Read("STAND_IN_MULTIPROCESSORS", 2),
      .driver_version = Read("STAND_IN_DRIVER_VERSION", 13000),
      .polls_per_step = Read("STAND_IN_POLLS_PER_STEP", 1),
      .device_memory = Read("STAND_IN_DEVICE_MEMORY", uint64_t{8} << 30),
      .pinned_memory =
          Read("STAND_IN_PINNED_MEMORY", std::numeric_limits<uint64_t>::max()),
      .registers = Read("STAND_IN_REGISTERS", 32),
  };
}

StandInFault FaultFromEnvironment() {
  return {
      .function = std::getenv("STAND_IN_FAIL_FUNCTION"),
      .call = Read<uint64_t>("STAND_IN_FAIL_CALL", 0),
      .times = Read<uint64_t>("STAND_IN_FAIL_TIMES", 1),
      .code = Read<int>("STAND_IN_FAIL_CODE", CUDA_ERROR_UNKNOWN),
  };
}

}  // namespace libacc::stand_in
