#include "runtime/process/waits.h"

#include "runtime/process/error.h"
#include "runtime/prof/notices.h"

namespace libacc {
namespace {

Event WaitEvent(const DeviceRuntime& device, QueueId awaited, QueueId waiting) {
  return {.kind = EventKind::kWait,
          .device_id = device.id(),
          .queue = awaited,
          .waiting = waiting};
}

// Tools expect a pair of events for each queue (5.1.10).
void WaitForEachInTurn(DeviceRuntime& device) {
  for (const Ticket busy : device.queues().TakeFence()) {
    if (busy.queue == QueueId::kSyncStream) continue;  // The outer pair's.
    Event event = WaitEvent(device, busy.queue, QueueId::kSync);
    event.phase = Phase::kBegin;
    TellTools(event);
    OrFail(device.queues().Wait(busy.queue));
    event.phase = Phase::kEnd;
    TellTools(event);
  }
}

}  // namespace

void Wait(DeviceRuntime& device, QueueId awaited, QueueId waiting) {
  if (awaited == QueueId::kSync) {
    // Under LIBACC_SYNC it stands for any queue, whose stream may hold work of
    // the program's own.
    if (device.settings().sync) return WaitAll(device, waiting);
    awaited = QueueId::kSyncStream;
  }
  const EventScope scope([&] { return WaitEvent(device, awaited, waiting); });
  OrFail(device.queues().Order(awaited, waiting));
}

void WaitAll(DeviceRuntime& device, QueueId waiting) {
  const EventScope scope(
      [&] { return WaitEvent(device, QueueId::kSync, waiting); });
  if (waiting != QueueId::kSync) {
    return OrFail(device.queues().OrderAll(waiting));
  }
  if (HasTools()) WaitForEachInTurn(device);
  // Deferred synchronous copies are on no queue, and can stay deferred.
  OrFail(device.queues().WaitForBusy());
  device.program().NoteLaunchesEnded();
}

}  // namespace libacc
