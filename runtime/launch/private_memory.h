// Device memory that one launch has to itself: the copies of its firstprivate
// data, and the scratch of its gangs, workers and lanes.

#ifndef RUNTIME_LAUNCH_PRIVATE_MEMORY_H_
#define RUNTIME_LAUNCH_PRIVATE_MEMORY_H_

#include <cstddef>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "runtime/clause/compute.h"
#include "runtime/data/environment.h"
#include "runtime/data/messages.h"
#include "runtime/device/module.h"
#include "runtime/launch/argument_builder.h"

namespace libacc {

// What the scratch needs for one gang; SIZE_MAX if that overflows.
size_t BytesPerGang(const Scratch& scratch, Geometry geometry);

class PrivateMemory {
 public:
  PrivateMemory(DataEnvironment& environment, QueueId queue,
                ArgumentBuilder& builder)
      : environment_(environment), queue_(queue), builder_(builder) {}
  ~PrivateMemory();  // Comes after the kernel is on its queue.
  PrivateMemory(const PrivateMemory&) = delete;
  PrivateMemory& operator=(const PrivateMemory&) = delete;

  absl::Status Add(const FirstPrivate& copy);
  absl::Status Add(const Scratch& scratch, Geometry geometry);

  // Fewer gangs than the geometry has, if their scratch would be excessive.
  int AffordableGangs(absl::Span<const Scratch> all, Geometry geometry) const;

 private:
  absl::StatusOr<DeviceAddress> Allocate(size_t bytes, size_t alignment,
                                         const Request& request);

  DataEnvironment& environment_;
  const QueueId queue_;
  ArgumentBuilder& builder_;
  absl::InlinedVector<DeviceRange, 2> blocks_;
};

}  // namespace libacc

#endif  // RUNTIME_LAUNCH_PRIVATE_MEMORY_H_
