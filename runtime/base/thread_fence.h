// A memory fence that one thread runs on all the others' processors, so that
// their frequent side of a handshake needs none.

#ifndef RUNTIME_BASE_THREAD_FENCE_H_
#define RUNTIME_BASE_THREAD_FENCE_H_

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace libacc {

inline bool CanFenceAllThreads() {
  const long commands = syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0);
  return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED) != 0;
}

inline void FenceAllThreads() {
  syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
  syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
}

}  // namespace libacc

#endif  // RUNTIME_BASE_THREAD_FENCE_H_
