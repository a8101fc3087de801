// Two lifetimes of `declare` data whose end GCC never tells the runtime about.
// They are watched, and ended by the first directive after them.

#ifndef RUNTIME_GCC_UNANNOUNCED_H_
#define RUNTIME_GCC_UNANNOUNCED_H_

#include "runtime/base/address.h"
#include "runtime/data/leftovers.h"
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
// the host's values until then, and released once its descriptor has changed.
void CreateDeclaredArrays(ThreadState& thread, const MapEntries& entries);
// The same for the array that holds `address`. Slow if that is absent.
void CreateIfDeclared(ThreadState& thread, HostAddress address);

// The first step of every directive.
inline ThreadState& BeginDirective() {
  ReleaseEndedData();
  return ThreadState::Get();
}

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_UNANNOUNCED_H_
