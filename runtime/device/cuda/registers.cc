#include "runtime/device/cuda/registers.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/device/cuda/geometry.h"
#include "runtime/device/cuda/jit.h"
#include "runtime/ptx/gang_size.h"

namespace libacc {
namespace {

// So many threads fit even with the most registers that one can have.
constexpr int kAlwaysFitting = 256;

// A kernel that the driver can't tell about is reported when it is launched.
bool Fits(const Driver& driver, CUmodule module, const std::string& kernel,
          int threads) {
  CUfunction function = nullptr;
  int most = 0;
  return threads <= kAlwaysFitting ||
         driver.cuModuleGetFunction(&function, module, kernel.c_str()) !=
             CUDA_SUCCESS ||
         driver.cuFuncGetAttribute(&most,
                                   CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                   function) != CUDA_SUCCESS ||
         threads <= most;
}

// Workers that are chosen at the launch give way instead: see FitWorkers.
ptx::GangSizes FindMisfits(const Driver& driver, CUmodule module,
                           const Image& image) {
  ptx::GangSizes misfits;
  for (const auto& [host, name, geometry] : image.functions) {
    const int threads = std::max(geometry.workers, 1) * geometry.vector_length;
    if (!Fits(driver, module, name, threads)) misfits[name] = threads;
  }
  return misfits;
}

int RegistersFor(const ptx::GangSizes& gangs) {
  int threads = 0;
  for (const auto& [name, size] : gangs) threads = std::max(threads, size);
  return RegistersPerThread(threads);
}

}  // namespace

absl::StatusOr<CUmodule> LinkToFitGangs(const Driver& driver,
                                        absl::Span<const std::string> objects,
                                        const Image& image) {
  ASSIGN_OR_RETURN(CUmodule unlimited, LinkModule(driver, objects));
  const ptx::GangSizes misfits = FindMisfits(driver, unlimited, image);
  if (misfits.empty()) return unlimited;

  // A gang's size limits its kernel alone. If a routine that the kernel calls
  // needs too many, only a limit for the whole image will do.
  const std::vector<std::string> sized =
      ptx::DeclareGangSizes(objects, misfits);
  for (const std::optional<int> registers :
       {std::optional<int>(), std::optional(RegistersFor(misfits))}) {
    absl::StatusOr<CUmodule> limited = LinkModule(driver, sized, registers);
    if (!limited.ok()) continue;
    const bool fits = FindMisfits(driver, *limited, image).empty();
    driver.cuModuleUnload(fits ? unlimited : *limited);
    if (fits) return limited;
  }
  return unlimited;  // Its other kernels can run.
}

}  // namespace libacc
