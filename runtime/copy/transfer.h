#ifndef RUNTIME_COPY_TRANSFER_H_
#define RUNTIME_COPY_TRANSFER_H_

#include "absl/status/status.h"
#include "runtime/base/settings.h"
#include "runtime/copy/kernel_gate.h"
#include "runtime/copy/route.h"
#include "runtime/copy/stream_copy.h"
#include "runtime/copy/thread_team.h"
#include "runtime/copy/tuning.h"
#include "runtime/device/device.h"
#include "runtime/memory/staging.h"
#include "runtime/queue/queues.h"
#include "runtime/shape/layout.h"
#include "runtime/shape/plan.h"

namespace libacc {

// Plans a copy of any size and shape, and submits it at once.
//
// A staged copy is a pipeline of slices, each with a buffer of its own. The
// calling thread makes every driver call; the team only packs and unpacks. A
// download is unpacked by the completions of its slices, so a queued one
// differs from a synchronous one only in who waits for them.
class Transfers {
 public:
  Transfers(Device& device, Queues& queues, Staging& staging, KernelGate& gate,
            const Settings& settings, const CopyTuning& tuning);

  // `layout` is canonical.
  absl::Status Copy(Ends ends, const Layout& layout, CopyRoute route);

 private:
  // What all the slices of a staged copy have in common.
  struct Pipeline;
  // How the host's half of a slice is shared among threads.
  struct Packing;

  absl::Status CopyNested(Ends ends, const Layout& layout, CopyRoute route);
  Conditions ConditionsOf(Ends ends, const Layout& layout, CopyRoute route);
  Strategy Choose(const Layout& layout, Conditions conditions);
  Packing PlanPacking(const Layout& layout, Direction direction) const;
  size_t SliceBytes(size_t staged_bytes, int threads) const;

  absl::Status CopyDirectly(Method method, Ends ends, const Layout& layout,
                            QueueId queue);
  absl::Status CopyStaged(Method method, Ends ends, const Layout& layout,
                          CopyRoute route);
  absl::Status CopySlice(Pipeline& pipeline, const Layout& slice);
  absl::StatusOr<Staging::Buffer> LeaseFor(Pipeline& pipeline, size_t bytes);
  absl::StatusOr<Ticket> UploadSlice(const Pipeline& pipeline,
                                     const Layout& slice,
                                     Staging::Buffer buffer);
  absl::StatusOr<Ticket> DownloadSlice(const Pipeline& pipeline,
                                       const Layout& slice,
                                       Staging::Buffer buffer);
  void Pack(HostAddress to, HostAddress from, const Layout& layout,
            const Packing& packing);

  Device& device_;
  Queues& queues_;
  Staging& staging_;
  KernelGate& gate_;
  const bool fast_paths_;
  const CopyTuning tuning_;
  const CopyLimits limits_;
  ThreadTeam team_;
};

}  // namespace libacc

#endif  // RUNTIME_COPY_TRANSFER_H_
