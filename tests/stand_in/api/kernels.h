// The two halves of a launch, which a graph takes apart.

#ifndef TESTS_STAND_IN_API_KERNELS_H_
#define TESTS_STAND_IN_API_KERNELS_H_

#include <cuda.h>

#include "tests/stand_in/api/driver.h"

namespace libacc::stand_in {

// Checks the launch, and gives it to `graph` with a copy of its parameters.
CUresult Prepare(Driver& driver, const CUDA_KERNEL_NODE_PARAMS& node,
                 Graph& graph);
CUresult Start(Driver& driver, const Graph& graph, CUstream stream);

}  // namespace libacc::stand_in

#endif  // TESTS_STAND_IN_API_KERNELS_H_
