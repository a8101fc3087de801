// Operations that several threads carry out together. A thread that reaches
// one only stops; these functions complete it once the others have come.
// Threads that have exited are never waited for.

#ifndef TESTS_STAND_IN_PTX_SYNCHRONISATION_H_
#define TESTS_STAND_IN_PTX_SYNCHRONISATION_H_

#include <span>

#include "tests/stand_in/ptx/thread.h"

namespace libacc::stand_in::ptx {

// Shuffles, votes and bar.warp.sync. Returns whether any thread may go on.
bool CompleteWarpOperations(std::span<Thread> warp);

// The block's 16 barriers. Returns whether any thread may go on.
bool CompleteBarriers(std::span<Thread> block);

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_SYNCHRONISATION_H_
