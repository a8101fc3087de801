// Two lifetimes of `declare` data whose end GCC never tells the runtime about.
// They are watched, and ended by the first directive after them.

#ifndef RUNTIME_GCC_DECLARED_LIFETIMES_H_
#define RUNTIME_GCC_DECLARED_LIFETIMES_H_

#include <atomic>

#include "runtime/base/address.h"
#include "runtime/gcc/map_entries.h"
#include "runtime/process/thread_state.h"

namespace libacc::gcc {

// A `declare` inside a function has no exit for `copyin` and `device_resident`.
// The variable is released once the calling function has returned, or when the
// same variable is declared again.
void WatchLocal(ThreadState& thread, HostRange variable);
void UnwatchLocal(HostRange variable);

// `allocate` of a module's `declare create` array makes no call. The array is
// copied in when a clause first needs it present, since kernels have worked on
// the host's values until then, and released once no such descriptor has it.
void CreateDeclaredArrays(ThreadState& thread, const MapEntries& entries);
// The same for the array that holds `address`. Slow if that is absent.
void CreateIfDeclared(ThreadState& thread, HostAddress address);

inline constinit std::atomic<bool> is_watching = false;
void ReleaseWatchedIfEnded();

// Comes before asking whether data is present, with no lock held.
inline void ReleaseEndedData() {
  if (is_watching.load(std::memory_order_relaxed)) [[unlikely]] {
    ReleaseWatchedIfEnded();
  }
}

// The first step of every directive.
inline ThreadState& BeginDirective() {
  ReleaseEndedData();
  return ThreadState::Get();
}

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_DECLARED_LIFETIMES_H_
