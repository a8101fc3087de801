// The members of a PartialStruct that no clause names. 2.6.2 has them copied in
// and out, but where the struct ends is unknown. So all bytes that the kernel
// may reach are sent, and only those that it has changed come back.

#ifndef RUNTIME_LAUNCH_UNNAMED_MEMBERS_H_
#define RUNTIME_LAUNCH_UNNAMED_MEMBERS_H_

#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "runtime/data/environment.h"
#include "runtime/data/region.h"

namespace libacc {

// No lock may be held.
class UnnamedMembers {
 public:
  UnnamedMembers(const DeviceServices& services, QueueId queue,
                 absl::Span<const UnnamedBytes> parts)
      : services_(services), queue_(queue), parts_(parts) {}

  absl::Status Send();
  // After the launch. It waits for the kernel if that may have changed any.
  absl::Status FetchChanges();

 private:
  const DeviceServices& services_;
  const QueueId queue_;
  const absl::Span<const UnnamedBytes> parts_;
  std::vector<std::vector<std::byte>> sent_;  // For each part.
};

}  // namespace libacc

#endif  // RUNTIME_LAUNCH_UNNAMED_MEMBERS_H_
