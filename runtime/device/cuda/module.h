#ifndef RUNTIME_DEVICE_CUDA_MODULE_H_
#define RUNTIME_DEVICE_CUDA_MODULE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "runtime/base/settings.h"
#include "runtime/device/cuda/context.h"
#include "runtime/device/cuda/graph.h"
#include "runtime/device/module.h"

namespace libacc {

// Compiles and loads the image's PTX, and runs its static constructors.
// `context`, `graphs` and `image` outlive the module.
absl::StatusOr<std::unique_ptr<Module>> LoadCudaModule(
    CudaContext& context, GraphQuota& graphs, const Image& image,
    const Settings& settings);

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_MODULE_H_
