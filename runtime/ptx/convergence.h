// Makes the lanes of a warp meet where GCC's code expects them to.
//
// GCC lets one lane run ahead, and then has all lanes meet at a bar.warp.sync
// or a shuffle. Below sm_70 those wait for nobody, and the driver's compiler is
// trusted to bring the lanes together. It fails to in a loop that has several
// entries, and the kernel then hangs or goes wrong. From sm_70 on they do wait.

#ifndef RUNTIME_PTX_CONVERGENCE_H_
#define RUNTIME_PTX_CONVERGENCE_H_

#include <string>
#include <vector>

#include "absl/types/span.h"

namespace libacc::ptx {

// Adds a barrier after each vector loop, and raises the target to sm_70 if the
// GPU's compute capability allows that.
std::vector<std::string> KeepLanesTogether(
    absl::Span<const std::string> objects, int compute_major);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_CONVERGENCE_H_
