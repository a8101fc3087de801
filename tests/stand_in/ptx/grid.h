#ifndef TESTS_STAND_IN_PTX_GRID_H_
#define TESTS_STAND_IN_PTX_GRID_H_

#include <cuda.h>

#include "tests/stand_in/ptx/launch.h"

namespace libacc::stand_in::ptx {

// Runs a kernel to its end, on this thread and in the same order every time.
// After a fault, a deadlock or an unsupported instruction it says so on stderr
// and returns the error that poisons the context.
//
// Blocks start in order, but two take turns and the younger goes first: a block
// that needs an older one's result must really wait for it. More are started
// when none finishes, up to the number that the device could hold.
CUresult RunGrid(const Launch& launch);

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_GRID_H_
