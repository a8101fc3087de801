#ifndef RUNTIME_DEVICE_EMULATED_STREAM_H_
#define RUNTIME_DEVICE_EMULATED_STREAM_H_

#include <cstddef>
#include <mutex>

#include "absl/status/statusor.h"
#include "runtime/device/cpu/kernel.h"
#include "runtime/device/emulated/memory.h"
#include "runtime/device/emulated/scheduler.h"

namespace libacc {

class EmulatedMarker final : public Marker {
 public:
  explicit EmulatedMarker(Scheduler& scheduler) : scheduler_(scheduler) {}

  absl::StatusOr<bool> Passed() override;
  absl::Status Synchronize() override;

  Scheduler::Point point();
  void set_point(Scheduler::Point point);

 private:
  Scheduler& scheduler_;
  std::mutex mutex_;
  Scheduler::Point point_;
};

// A copy outside the device's memory is refused when it is submitted. Its
// addresses are looked up again when it runs, so memory that was freed too
// early gives an error and not a crash. Work that has not run when the stream
// is destroyed never does.
class EmulatedStream final : public CpuStream {
 public:
  EmulatedStream(Scheduler& scheduler, EmulatedMemory& memory,
                 Scheduler::Lane lane)
      : scheduler_(scheduler), memory_(memory), lane_(lane) {}
  ~EmulatedStream() override { scheduler_.RemoveLane(lane_); }

  absl::Status Upload(DeviceAddress to, HostAddress from,
                      size_t bytes) override;
  absl::Status Download(HostAddress to, DeviceAddress from,
                        size_t bytes) override;
  absl::Status CopyWithin(DeviceAddress to, DeviceAddress from,
                          size_t bytes) override;
  absl::Status CopyBox(const BoxCopy& box) override;
  absl::Status CopyByKernel(const KernelCopy& copy) override;
  absl::Status CopyPieces(DeviceAddress pieces, size_t count) override;
  absl::Status CopyToPeer(EmulatedMemory& peer, DeviceAddress to,
                          DeviceRange from);
  absl::Status Call(HostFunction function, DeviceAddress block) override;

  absl::Status Record(Marker& marker) override;
  absl::Status WaitFor(Marker& marker) override;
  absl::StatusOr<bool> IsIdle() override;
  absl::Status Synchronize() override;

  // Whether the calling thread is inside Call's function.
  static bool InKernel();
  // If so, gives up what that function holds: it will never return.
  static void AbandonKernel();

 private:
  absl::Status PushCopy(Direction direction, const KernelCopy& copy);
  absl::Status Push(Scheduler::Task task);

  Scheduler& scheduler_;
  EmulatedMemory& memory_;
  const Scheduler::Lane lane_;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_EMULATED_STREAM_H_
