// Device data that follows the life of host memory, where the compiler tells of
// that: `declare` allocatables (2.13.2), and memory that ends while it is
// mapped.

#ifndef RUNTIME_DATA_HOST_LIFETIME_H_
#define RUNTIME_DATA_HOST_LIFETIME_H_

#include "absl/status/status.h"
#include "runtime/clause/clause.h"
#include "runtime/data/environment.h"

namespace libacc {

// A `declare` allocatable or pointer may have changed. The directive's data is
// present from now until its memory ends, and the device copies of its pointers
// follow the host's. Saying so again changes nothing.
absl::Status FollowDeclared(DataEnvironment& environment,
                            const Directive& directive);

// A structured count for `declare` data that no region holds, since its end
// comes by a call of its own. The end copies out like that of a region.
absl::Status EnterDeclared(DataEnvironment& environment,
                           const Directive& directive);
absl::Status ExitDeclared(DataEnvironment& environment,
                          const Directive& directive);

// The host memory is about to end. What is mapped there leaves, with no copy.
// A mapping from acc_map_data stays, since acc_unmap_data must still find it.
absl::Status EndHostMemory(DataEnvironment& environment, HostRange memory);

}  // namespace libacc

#endif  // RUNTIME_DATA_HOST_LIFETIME_H_
