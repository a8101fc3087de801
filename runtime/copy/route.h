#ifndef RUNTIME_COPY_ROUTE_H_
#define RUNTIME_COPY_ROUTE_H_

#include "runtime/base/queue_id.h"

namespace libacc {

// Who can see the device memory of a copy.
enum class Visibility {
  kPrivate,  // libacc alone, so the copy may be deferred, batched or foreseen.
  kExposed,  // The program has its address, and may hand it to CUDA or MPI.
};

struct CopyRoute {
  QueueId queue = QueueId::kSync;
  Visibility visibility = Visibility::kExposed;

  bool is_sync() const { return queue == QueueId::kSync; }
  bool is_private() const { return visibility == Visibility::kPrivate; }
};

}  // namespace libacc

#endif  // RUNTIME_COPY_ROUTE_H_
