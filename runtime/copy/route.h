#ifndef RUNTIME_COPY_ROUTE_H_
#define RUNTIME_COPY_ROUTE_H_

#include "runtime/base/queue_id.h"

namespace libacc {

// Who can see the device memory of a copy.
enum class SeenBy {
  kLibacc,   // libacc alone, so the copy may be deferred, batched or foreseen.
  kProgram,  // The program has its address, and may hand it to CUDA or MPI.
};

struct CopyRoute {
  QueueId queue = QueueId::kSync;
  SeenBy seen_by = SeenBy::kProgram;
  bool is_for_libacc = false;  // A download that the program will not see.

  bool is_sync() const { return queue == QueueId::kSync; }
  bool is_private() const { return seen_by == SeenBy::kLibacc; }
};

}  // namespace libacc

#endif  // RUNTIME_COPY_ROUTE_H_
