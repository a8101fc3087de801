// The exit of a directive: detaches, then copies, then frees.

#ifndef RUNTIME_DATA_EXIT_H_
#define RUNTIME_DATA_EXIT_H_

#include "absl/status/status.h"
#include "runtime/data/region.h"
#include "runtime/data/transaction.h"

namespace libacc {

absl::Status ExitData(DataEnvironment& environment, const Directive& directive);
absl::Status EndRegion(DataEnvironment& environment, Region& region,
                       QueueId queue, Construct construct);

// Takes a mapping out of the table and copies nothing. A region may still hold
// it.
void Unmap(Transaction& transaction, Mapping& mapping);

}  // namespace libacc

#endif  // RUNTIME_DATA_EXIT_H_
