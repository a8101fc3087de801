// Every environment variable that libacc reads.

#ifndef RUNTIME_BASE_SETTINGS_H_
#define RUNTIME_BASE_SETTINGS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/base/device_type.h"

namespace libacc {

enum class CheckMode : uint8_t {
  kOff,
  kReport,
  kFail,      // Also makes the run fail if the checker finds an error.
  kPedantic,  // Or if it has advice.
};

struct Settings {
  // ACC_DEVICE_TYPE; none for "default".
  std::optional<DeviceType> device_type;
  int device_number = 0;  // ACC_DEVICE_NUM
  // GOMP_OPENACC_DIM; 0 leaves the choice to libacc.
  int default_gangs = 0;
  int default_workers = 0;

  bool fast_paths = true;  // LIBACC_FAST_PATHS
  bool strict = false;     // LIBACC_STRICT
  bool sync = false;       // LIBACC_SYNC

  size_t pinned_memory = size_t{128} << 20;  // LIBACC_PINNED_MEMORY
  int copy_threads = 0;   // LIBACC_COPY_THREADS; 0 goes by the affinity mask.
  size_t stack_size = 0;  // LIBACC_STACK_SIZE; 0 keeps the driver's limit.
  size_t heap_size = 0;   // LIBACC_HEAP_SIZE; likewise.

  int emulated_devices = 1;                   // LIBACC_EMULATED_DEVICES
  size_t emulated_memory = size_t{16} << 30;  // LIBACC_EMULATED_MEMORY

  bool log = false;                   // LIBACC_LOG
  bool profile = false;               // LIBACC_PROFILE
  std::string trace_file;             // LIBACC_TRACE
  bool nvtx = false;                  // LIBACC_NVTX
  CheckMode check = CheckMode::kOff;  // LIBACC_CHECK
  std::string output_file;            // LIBACC_OUTPUT; empty for stderr.
  std::string profilers;              // ACC_PROFLIB
};

// Reads a null-terminated array of "NAME=value", such as `environ`.
absl::StatusOr<Settings> ParseSettings(const char* const* environment);

// A warning for each LIBACC_* variable that looks like a misspelt setting. The
// others belong to the tools, or to the user's own scripts.
std::vector<std::string> DescribeNearMisses(const char* const* environment);

}  // namespace libacc

#endif  // RUNTIME_BASE_SETTINGS_H_
