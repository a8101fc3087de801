#ifndef RUNTIME_PRESENT_MAPPING_H_
#define RUNTIME_PRESENT_MAPPING_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "runtime/base/address.h"
#include "runtime/base/call_site.h"
#include "runtime/present/shared_block.h"
#include "runtime/present/slots.h"

namespace libacc {

enum class MappingKind : uint8_t {
  kWhole,     // A variable or an array section.
  kMember,    // A struct member, counted apart from its struct.
  kUser,      // From acc_map_data; leaves only by acc_unmap_data.
  kDeclared,  // A `declare` global; leaves only with its image.
};

// Whether the program knows a mapping's device address. It only ever rises.
enum class Exposure : uint8_t {
  kPrivate,
  kFlushing,  // It is about to; deferred copies are on their way.
  kExposed,
};

// Host bytes that have a device copy. A lookup reads the first three fields.
struct Mapping : InSlots<Mapping> {
  DeviceAddress ToDevice(HostAddress address) const {
    return device + (address - host.begin);
  }
  HostAddress ToHost(DeviceAddress address) const {
    return host.begin + (address - device);
  }
  DeviceRange device_range() const { return {device, host.size}; }

  bool is_member() const { return kind == MappingKind::kMember; }
  bool is_permanent() const {
    return kind == MappingKind::kUser || kind == MappingKind::kDeclared;
  }
  bool is_unreferenced() const {
    return structured == 0 && dynamic == 0 && !is_permanent();
  }

  HostRange host;
  DeviceAddress device;
  std::atomic<Exposure> exposure = Exposure::kPrivate;
  MappingKind kind = MappingKind::kWhole;
  // Its device bytes are another mapping's, and lead back to that one.
  bool is_alias = false;
  // What a `declare` allocatable has allocated. That holds one structured count
  // until the host's memory is freed.
  bool is_declared_target = false;
  uint32_t structured = 0;
  uint64_t dynamic = 0;
  SharedBlock block;   // None if permanent.
  HostAddress parent;  // Of a member: where its struct starts.
  CallSite created_at;
  const char* name = nullptr;  // As the clause that created it spells it.
};

// With its block and two index entries, a mapping stays under 200 bytes.
static_assert(sizeof(Mapping) <= 80);

}  // namespace libacc

#endif  // RUNTIME_PRESENT_MAPPING_H_
