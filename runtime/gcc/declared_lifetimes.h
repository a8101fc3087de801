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
// False if it has been released already.
bool UnwatchLocal(HostRange variable);
inline constinit std::atomic<bool> has_watched_locals = false;
inline bool HasWatchedLocals() {
  return has_watched_locals.load(std::memory_order_relaxed);
}
// Another function may have been called from the same place since. Ends the
// process if so, and an entry lies where such a variable did.
void RefuseReusedLocals(const MapEntries& entries);

// `allocate` of a module's `declare create` array makes no call. The array is
// copied in when a clause first needs it present, since kernels have worked on
// the host's values until then, and released once no such descriptor has it.
// If an earlier directive has lost values that it should hold, the process
// ends, unless this one sends new ones. This is for the array that holds
// `address`, and slow if that is absent.
void CreateIfDeclared(ThreadState& thread, HostAddress address,
                      Direction direction);

// Does both of the above for a region, a launch or an update.
void SettleDeclaredData(ThreadState& thread, const MapEntries& entries);

inline constinit std::atomic<bool> is_watching = false;
void ReleaseWatchedIfEnded();

// Comes before asking whether data is present, with no lock held.
inline void ReleaseEndedData() {
  if (is_watching.load(std::memory_order_relaxed)) [[unlikely]] {
    ReleaseWatchedIfEnded();
  }
}

// The first step of whatever may create data, or needs it present.
inline ThreadState& BeginDirective() {
  ReleaseEndedData();
  return ThreadState::Get();
}

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_DECLARED_LIFETIMES_H_
