#include "runtime/process/lifetime_events.h"

#include <algorithm>
#include <vector>

#include "runtime/data/transaction.h"
#include "runtime/prof/notices.h"

namespace libacc {
namespace {

Event EventOf(EventKind kind, DeviceId id, const Mapping& mapping) {
  return {.kind = kind,
          .device_id = id,
          .host = mapping.host.begin,
          .device = mapping.device,
          .bytes = mapping.host.size};
}

std::vector<Event> Creations(DeviceRuntime& device) {
  LockedEnvironment locked(device.environment());
  std::vector<Event> events;
  for (const Mapping* mapping : locked.table().All()) {
    if (mapping->kind != MappingKind::kDeclared) continue;
    events.push_back(EventOf(EventKind::kMap, device.id(), *mapping));
  }
  return events;
}

std::vector<Event> Removals(DeviceRuntime& device) {
  LockedEnvironment locked(device.environment());
  std::vector<Event> events;
  for (const Mapping* mapping : locked.table().All()) {
    // As in Unmap, a member inside its parent goes with that.
    if (!mapping->is_member() ||
        locked.table().FindWhole(mapping->host) == nullptr) {
      events.push_back(EventOf(EventKind::kUnmap, device.id(), *mapping));
    }
  }
  for (const auto& [address, bytes] : locked.DeviceMemory()) {
    events.push_back({.kind = EventKind::kFree,
                      .device_id = device.id(),
                      .device = address,
                      .bytes = bytes});
  }
  return events;
}

}  // namespace

void AnnounceGlobals(DeviceRuntime& device) {
  if (!HasTools()) return;
  const ParentConstructScope parent(acc_construct_declare);
  for (const Event& event : Creations(device)) TellTools(event);
}

void AnnounceGlobals(DeviceRuntime& device, const Image& image) {
  if (!HasTools()) return;
  const ParentConstructScope parent(acc_construct_declare);
  for (const Event& event : Creations(device)) {
    if (std::ranges::any_of(image.variables, [&](const auto& variable) {
          return variable.host.begin == event.host;
        })) {
      TellTools(event);
    }
  }
}

void AnnounceRelease(DeviceRuntime& device) {
  if (!HasTools()) return;
  for (Event& event : Removals(device)) {
    event.implicit = true;
    TellTools(event);
  }
}

void AnnounceShutdownAtExit(DeviceRuntime& device) {
  Event event = {.kind = EventKind::kDeviceShutdown,
                 .phase = Phase::kBegin,
                 .device_id = device.id(),
                 .implicit = true};
  TellTools(event);
  AnnounceRelease(device);
  event.phase = Phase::kEnd;
  TellTools(event);
}

}  // namespace libacc
