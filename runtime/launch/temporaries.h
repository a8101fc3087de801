// Most of what a compute construct maps are scalars that leave again with it.
// Those never enter the present table: they travel with the launch.

#ifndef RUNTIME_LAUNCH_TEMPORARIES_H_
#define RUNTIME_LAUNCH_TEMPORARIES_H_

#include "absl/container/inlined_vector.h"
#include "runtime/clause/compute.h"
#include "runtime/data/transaction.h"

namespace libacc {

struct DividedClauses {
  absl::InlinedVector<DataClause, 16> mapped;
  absl::InlinedVector<DataClause, 16> temporary;
};

// A temporary is small, absent and copied in, and nothing else in the construct
// or the environment refers to its bytes.
void FindTemporaries(LockedEnvironment& locked,
                     const ComputeConstruct& construct,
                     DividedClauses& divided);

}  // namespace libacc

#endif  // RUNTIME_LAUNCH_TEMPORARIES_H_
