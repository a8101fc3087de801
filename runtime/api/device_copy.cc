#include "runtime/api/device_copy.h"

#include <cstring>

#include "absl/strings/str_cat.h"
#include "runtime/base/status_details.h"
#include "runtime/data/user_memory.h"
#include "runtime/process/error.h"
#include "runtime/shape/runs.h"

namespace libacc {
namespace {

enum class Memory { kHost, kDevice };

void CheckSide(DeviceRuntime& device, Memory memory, const void* first,
               Span span) {
  const HostRange range = {HostAddress(first) + span.lowest, span.size};
  if (first == nullptr || range.wraps()) {
    Fail(first == nullptr ? acc_error_invalid_null_pointer
                          : acc_error_invalid_data_section,
         absl::InvalidArgumentError(absl::StrCat(
             ToString(range), " is not a valid ",
             memory == Memory::kHost ? "host" : "device", " range")));
  }
  if (memory == Memory::kHost || device.shares_memory()) return;
  const absl::Status status = CheckDeviceRange(
      device.environment(), {DeviceAddress(range.begin.value()), range.size});
  if (!status.ok()) Fail(acc_error_invalid_argument, status);
}

Event EventOf(Direction direction, const void* to, const void* from) {
  switch (direction) {
    case Direction::kToDevice:
      return {.kind = EventKind::kUpload,
              .host = HostAddress(from),
              .device = DeviceAddress(to)};
    case Direction::kToHost:
      return {.kind = EventKind::kDownload,
              .host = HostAddress(to),
              .device = DeviceAddress(from)};
    default:
      return {.kind = EventKind::kDeviceCopy, .device = DeviceAddress(to)};
  }
}

absl::Status Copy(Copier& copier, Direction direction, void* to,
                  const void* from, const Shape& shape, QueueId queue) {
  const Copier::Route route = {queue, SeenBy::kProgram};
  switch (direction) {
    case Direction::kToDevice:
      return copier.Upload(DeviceAddress(to), HostAddress(from), shape, route);
    case Direction::kToHost:
      return copier.Download(HostAddress(to), DeviceAddress(from), shape,
                             route);
    default:
      return copier.CopyWithin(DeviceAddress(to), DeviceAddress(from), shape,
                               route);
  }
}

}  // namespace

void CopyByAddress(DeviceRuntime& device, Direction direction, void* to,
                   const void* from, const Shape& shape, QueueId queue) {
  const Footprint footprint = OrFail(Measure(shape));
  if (footprint.bytes == 0) return;
  CheckSide(device,
            direction == Direction::kToHost ? Memory::kHost : Memory::kDevice,
            to, footprint.to);
  CheckSide(device,
            direction == Direction::kToDevice ? Memory::kHost : Memory::kDevice,
            from, footprint.from);

  const EventScope scope([&] {
    Event event = EventOf(direction, to, from);
    event.device_id = device.id();
    event.queue = queue;
    event.bytes = footprint.bytes;
    event.strided = !shape.dimensions.empty();
    return event;
  });
  if (!device.shares_memory()) {
    const absl::Status status =
        Copy(device.copier(), direction, to, from, shape, queue);
    if (status.ok()) return;
    // Only the driver can judge an address that libacc did not hand out.
    Fail(WithDetailsOf(
        status, absl::Status(status.code(),
                             absl::StrCat(status.message(), "\n  asked for: ",
                                          footprint.bytes, " bytes from ",
                                          ToString(HostAddress(from)), " to ",
                                          ToString(HostAddress(to))))));
  }
  ForEachRun(
      shape, [&](ptrdiff_t to_offset, ptrdiff_t from_offset, size_t bytes) {
        std::memmove(static_cast<std::byte*>(to) + to_offset,
                     static_cast<const std::byte*>(from) + from_offset, bytes);
      });
}

void CopyToPeer(DeviceRuntime& source, DeviceRange from,
                std::shared_ptr<DeviceRuntime> target, DeviceAddress to,
                QueueId queue) {
  const EventScope scope([&] {
    return Event{.kind = EventKind::kDeviceCopy,
                 .device_id = source.id(),
                 .queue = queue,
                 .device = to,
                 .bytes = from.size};
  });
  if (queue == QueueId::kSync) OrFail(target->queues().WaitForBusy());
  const auto copy = [&](Submission& submission) {
    submission.OnCompletion({}, [target] {});  // In case it is shut down.
    return source.device().CopyToPeer(submission.stream(), target->device(), to,
                                                                          from);
  };
  OrFail(source.queues().Enqueue(queue, Effect::kKeepsEpoch, copy));
  if (queue == QueueId::kSync) OrFail(source.queues().Wait(queue));
}

}  // namespace libacc
