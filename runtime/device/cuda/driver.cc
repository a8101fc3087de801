#include "runtime/device/cuda/driver.h"

#include <dlfcn.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "runtime/base/status_details.h"

namespace libacc {
namespace {

constexpr char kLibrary[] = "libcuda.so.1";

absl::Status Unavailable(std::string_view reason, std::string_view remedy) {
  return absl::UnavailableError(
      absl::StrCat(reason, "; ", remedy,
                   ", or set ACC_DEVICE_TYPE=emulated to run without a GPU"));
}

absl::Status TooOld(const char* function) {
  return Unavailable(absl::StrCat("the NVIDIA driver lacks ", function),
                     "install one for CUDA 11.3 or later");
}

// The errors after which a context is of no more use. Older headers lack the
// names of those that are given as numbers.
constexpr int kStickyErrors[] = {
    226,  // CUDA_ERROR_CONTAINED
    721,  // CUDA_ERROR_TENSOR_MEMORY_LEAK
    810,  // CUDA_ERROR_MPS_CLIENT_TERMINATED
    911,  // CUDA_ERROR_EXTERNAL_DEVICE
    CUDA_ERROR_ASSERT,
    CUDA_ERROR_ECC_UNCORRECTABLE,
    CUDA_ERROR_HARDWARE_STACK_ERROR,
    CUDA_ERROR_ILLEGAL_ADDRESS,
    CUDA_ERROR_ILLEGAL_INSTRUCTION,
    CUDA_ERROR_INVALID_ADDRESS_SPACE,
    CUDA_ERROR_INVALID_PC,
    CUDA_ERROR_LAUNCH_FAILED,
    CUDA_ERROR_LAUNCH_TIMEOUT,
    CUDA_ERROR_MISALIGNED_ADDRESS,
};

absl::StatusCode Classify(CUresult result) {
  if (std::ranges::count(kStickyErrors, static_cast<int>(result)) != 0) {
    return absl::StatusCode::kAborted;
  }
  switch (result) {
    case CUDA_ERROR_DEINITIALIZED:
      return absl::StatusCode::kOk;
    case CUDA_ERROR_OUT_OF_MEMORY:
      return absl::StatusCode::kResourceExhausted;
    case CUDA_ERROR_INVALID_VALUE:
      return absl::StatusCode::kInvalidArgument;
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_INVALID_DEVICE:
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
      return absl::StatusCode::kUnavailable;
    default:
      return absl::StatusCode::kInternal;
  }
}

// Dropping any other call at exit loses nothing that the program could see.
bool MayProduceResults(std::string_view function) {
  return function == "cuLaunchKernel" || function == "cuGraphLaunch" ||
         (function.starts_with("cuMemcpy") &&
          !function.starts_with("cuMemcpyHtoD"));
}

// Finds functions through cuGetProcAddress, whose own signature changed
// in 12.0.
class FunctionFinder {
 public:
  explicit FunctionFinder(void* library)
      : since_12_(reinterpret_cast<PFN_cuGetProcAddress_v12000>(
            dlsym(library, "cuGetProcAddress_v2"))),
        since_11_(reinterpret_cast<PFN_cuGetProcAddress_v11030>(
            dlsym(library, "cuGetProcAddress"))) {}

  bool usable() const { return since_12_ != nullptr || since_11_ != nullptr; }

  // The driver may report success and still give null.
  template <typename Function>
  bool Find(const char* name, int version, Function& function) const {
    constexpr cuuint64_t kFlags = CU_GET_PROC_ADDRESS_LEGACY_STREAM;
    void* address = nullptr;
    const CUresult result =
        since_12_ != nullptr
            ? since_12_(name, &address, version, kFlags, nullptr)
            : since_11_(name, &address, version, kFlags);
    if (result == CUDA_SUCCESS) function = reinterpret_cast<Function>(address);
    return function != nullptr;
  }

 private:
  const PFN_cuGetProcAddress_v12000 since_12_;
  const PFN_cuGetProcAddress_v11030 since_11_;
};

absl::Status FindFunctions(void* library, Driver& driver) {
  const FunctionFinder finder(library);
  if (!finder.usable()) return TooOld("cuGetProcAddress");
#define LIBACC_REQUIRE(function, version)                \
  if (!finder.Find(#function, version, driver.function)) \
    return TooOld(#function);
#define LIBACC_TRY(function, version) \
  finder.Find(#function, version, driver.function);
#define LIBACC_AND(function, version) \
  &&finder.Find(#function, version, driver.function)
  LIBACC_CUDA_REQUIRED_FUNCTIONS(LIBACC_REQUIRE)
  LIBACC_CUDA_OPTIONAL_FUNCTIONS(LIBACC_TRY)
  driver.has_graphs = true LIBACC_CUDA_GRAPH_FUNCTIONS(LIBACC_AND);
#undef LIBACC_AND
#undef LIBACC_TRY
#undef LIBACC_REQUIRE
  return absl::OkStatus();
}

absl::Status Initialize(Driver& driver) {
  RETURN_IF_ERROR(CUDA_CALL(driver, cuInit, 0));
  RETURN_IF_ERROR(CUDA_CALL(driver, cuDriverGetVersion, &driver.version));
  RETURN_IF_ERROR(CUDA_CALL(driver, cuDeviceGetCount, &driver.device_count));
  if (driver.device_count > 0) return absl::OkStatus();
  return absl::UnavailableError("the NVIDIA driver finds no GPU");
}

}  // namespace

absl::StatusOr<Driver> Driver::Load() {
  void* const library = dlopen(kLibrary, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    return Unavailable(absl::StrCat("no NVIDIA driver (", dlerror(), ")"),
                       "install it or add its folder to LD_LIBRARY_PATH");
  }
  Driver driver;
  RETURN_IF_ERROR(FindFunctions(library, driver));
  if (const absl::Status status = Initialize(driver); !status.ok()) {
    return WithDetailsOf(
        status, Unavailable(status.message(),
                            "check nvidia-smi and CUDA_VISIBLE_DEVICES"));
  }
  return driver;
}

absl::Status Driver::DescribeFailure(CUresult result,
                                     const char* function) const {
  if (result == CUDA_ERROR_DEINITIALIZED && MayProduceResults(function)) {
    return absl::UnavailableError(
        "the process is exiting and the CUDA driver has already shut down\n"
        "  It does so before the destructors and exit handlers that were "
        "registered before the first OpenACC call. Fetch results earlier.");
  }
  const absl::StatusCode code = Classify(result);
  if (code == absl::StatusCode::kOk) return absl::OkStatus();
  const char* name = nullptr;
  const char* meaning = nullptr;
  const bool known = cuGetErrorName(result, &name) == CUDA_SUCCESS &&
                     cuGetErrorString(result, &meaning) == CUDA_SUCCESS;
  const std::string error = known ? absl::StrCat(meaning, " (", name, ")")
                                  : absl::StrCat("CUDA error ", result);
  // A fault surfaces in whichever call comes next, so that call isn't to blame.
  const std::string message =
      code == absl::StatusCode::kAborted
          ? absl::StrCat("a kernel faulted: ", error, ", noticed by ", function)
          : absl::StrCat(function, " failed: ", error);
  return WithDriverCode(static_cast<int>(result), {code, message});
}

}  // namespace libacc
