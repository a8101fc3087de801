// Lets all lanes run the start of a kernel.
//
// Ahead of a vector loop, GCC lets the first lane run alone, and then shuffles
// each of its registers to the others. Where that code only loads and computes,
// every lane can get the same values by itself. That is no more work for a
// warp, and the driver's compiler then sees which values are constants.
//
//   @%other_lane bra $L1;
//   ld.u32 %r1,[%r2];                 =>   ld.u32 %r1,[%r2];
//   $L1: shfl.sync.idx %r1,%r1,0;

#ifndef RUNTIME_PTX_UNIFORM_START_H_
#define RUNTIME_PTX_UNIFORM_START_H_

#include <vector>

#include "absl/types/span.h"
#include "runtime/ptx/pointers.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {

// For each statement, whether it can be dropped.
std::vector<bool> FindNeedlessBroadcasts(absl::Span<const Statement> kernel,
                                         const PointerAnalysis& pointers);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_UNIFORM_START_H_
