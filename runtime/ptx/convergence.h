// Makes the lanes of a warp meet where GCC's code expects them to.
//
// GCC lets one lane run ahead, and then has all lanes meet at a bar.warp.sync
// or a shuffle. Only from sm_70 on are those defined to wait. And for any
// target, CUDA 13's compiler can drop such a meeting ahead of a loop that has
// several entries, so that the kernel hangs or goes wrong.

#ifndef RUNTIME_PTX_CONVERGENCE_H_
#define RUNTIME_PTX_CONVERGENCE_H_

#include <string>
#include <vector>

#include "absl/types/span.h"

namespace libacc::ptx {

// Adds a barrier after each vector loop. If the GPU's compute capability
// allows, it also raises the target to sm_70, and gives each loop one entry.
std::vector<std::string> KeepLanesTogether(
    absl::Span<const std::string> objects, int compute_major);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_CONVERGENCE_H_
