#include "runtime/device/emulated/stream.h"

#include <utility>

#include "runtime/base/status.h"
#include "runtime/device/cpu/strided_copy.h"

namespace libacc {
namespace {

// The stream whose kernel this thread is running.
constinit thread_local EmulatedStream* running = nullptr;

// The copy with pointers to the bytes in place of its device addresses.
absl::StatusOr<KernelCopy> Resolve(EmulatedMemory& memory, Direction direction,
                                   KernelCopy copy) {
  ASSIGN_OR_RETURN(const CopyHulls hulls, MeasureHulls(copy));
  if (hulls.to.empty()) return KernelCopy();
  if (direction != Direction::kToHost) {
    ASSIGN_OR_RETURN(const uintptr_t by, memory.Displacement(hulls.to));
    copy.to = copy.to + by;
  }
  if (direction != Direction::kToDevice) {
    ASSIGN_OR_RETURN(const uintptr_t by, memory.Displacement(hulls.from));
    copy.from = copy.from + by;
  }
  return copy;
}

absl::Status RunCopy(EmulatedMemory& memory, Direction direction,
                     const KernelCopy& copy) {
  ASSIGN_OR_RETURN(const KernelCopy resolved, Resolve(memory, direction, copy));
  CopyStrided(resolved);
  return absl::OkStatus();
}

// Backwards, so that whoever counts on the order of pieces finds out.
absl::Status RunPieces(EmulatedMemory& memory, DeviceAddress pieces,
                       size_t count) {
  while (count-- > 0) {
    Piece piece;
    RETURN_IF_ERROR(RunCopy(memory, Direction::kToHost,
                            {.to = DeviceAddress(&piece),
                             .from = pieces + count * sizeof(Piece),
                             .row_bytes = sizeof(Piece)}));
    RETURN_IF_ERROR(RunCopy(
        memory, Direction::kWithinDevice,
        {.to = piece.to, .from = piece.from, .row_bytes = piece.bytes}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> EmulatedMarker::Passed() {
  RETURN_IF_ERROR(Synchronize());
  return true;
}

absl::Status EmulatedMarker::Synchronize() {
  return scheduler_.RunThrough(point());
}

Scheduler::Point EmulatedMarker::point() {
  const std::lock_guard lock(mutex_);
  return point_;
}

void EmulatedMarker::set_point(Scheduler::Point point) {
  const std::lock_guard lock(mutex_);
  point_ = point;
}

absl::Status EmulatedStream::Upload(DeviceAddress to, HostAddress from,
                                    size_t bytes) {
  return PushCopy(
      Direction::kToDevice,
      {.to = to, .from = DeviceAddress(from.value()), .row_bytes = bytes});
}

absl::Status EmulatedStream::Download(HostAddress to, DeviceAddress from,
                                      size_t bytes) {
  return PushCopy(
      Direction::kToHost,
      {.to = DeviceAddress(to.value()), .from = from, .row_bytes = bytes});
}

absl::Status EmulatedStream::CopyWithin(DeviceAddress to, DeviceAddress from,
                                        size_t bytes) {
  return CopyByKernel({.to = to, .from = from, .row_bytes = bytes});
}

absl::Status EmulatedStream::CopyBox(const BoxCopy& box) {
  ASSIGN_OR_RETURN(const KernelCopy copy, ToKernelCopy(box));
  return PushCopy(box.direction, copy);
}

absl::Status EmulatedStream::CopyByKernel(const KernelCopy& copy) {
  return PushCopy(Direction::kWithinDevice, copy);
}

absl::Status EmulatedStream::CopyPieces(DeviceAddress pieces, size_t count) {
  return Push([&memory = memory_, pieces, count] {
    return RunPieces(memory, pieces, count);
  });
}

absl::Status EmulatedStream::CopyToPeer(EmulatedMemory& peer, DeviceAddress to,
                                        DeviceRange from) {
  return Push([&memory = memory_, &peer, to, from]() -> absl::Status {
    ASSIGN_OR_RETURN(const uintptr_t by, peer.Displacement({to, from.size}));
    return RunCopy(memory, Direction::kToHost,
                   {.to = to + by, .from = from.begin, .row_bytes = from.size});
  });
}

absl::Status EmulatedStream::Call(HostFunction function, DeviceAddress block) {
  return Push([this, function, block] {
    memory_.BeginKernel();
    running = this;
    absl::Status status = CallWithTraps(function, block.pointer());
    running = nullptr;
    memory_.EndKernel();
    return status;
  });
}

absl::Status EmulatedStream::Record(Marker& marker) {
  ASSIGN_OR_RETURN(const Scheduler::Point point,
                   scheduler_.Push(lane_, nullptr, {}));
  static_cast<EmulatedMarker&>(marker).set_point(point);
  return absl::OkStatus();
}

absl::Status EmulatedStream::WaitFor(Marker& marker) {
  const Scheduler::Point awaited = static_cast<EmulatedMarker&>(marker).point();
  return scheduler_.Push(lane_, nullptr, awaited).status();
}

absl::StatusOr<bool> EmulatedStream::IsIdle() {
  RETURN_IF_ERROR(Synchronize());
  return true;
}

absl::Status EmulatedStream::Synchronize() {
  ASSIGN_OR_RETURN(const Scheduler::Point end,
                   scheduler_.Push(lane_, nullptr, {}));
  return scheduler_.RunThrough(end);
}

bool EmulatedStream::InKernel() { return running != nullptr; }

void EmulatedStream::AbandonKernel() {
  if (EmulatedStream* const stream = std::exchange(running, nullptr)) {
    stream->memory_.EndKernel();
    stream->scheduler_.AbandonTask();
  }
}

absl::Status EmulatedStream::PushCopy(Direction direction,
                                      const KernelCopy& copy) {
  RETURN_IF_ERROR(Resolve(memory_, direction, copy).status());
  return Push([&memory = memory_, direction, copy] {
    return RunCopy(memory, direction, copy);
  });
}

absl::Status EmulatedStream::Push(Scheduler::Task task) {
  return scheduler_.Push(lane_, std::move(task), {}).status();
}

}  // namespace libacc
