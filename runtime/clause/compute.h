// What a compute construct asks for, beyond the clauses of any directive.

#ifndef RUNTIME_CLAUSE_COMPUTE_H_
#define RUNTIME_CLAUSE_COMPUTE_H_

#include <cstdint>

#include "absl/types/span.h"
#include "runtime/base/address.h"
#include "runtime/clause/clause.h"

namespace libacc {

// A struct of unknown size, of which the construct names only some members. The
// kernel may use the others too, so it gets the host's bytes around them.
struct PartialStruct {
  HostAddress base;
  HostRange named;   // From the first named member to the end of the last.
  size_t reach = 0;  // From the base; it may run past the end of the object.
  bool may_be_written = false;
};

// Bytes of the compiler's that only the kernel needs: a pointer cell or a
// descriptor. They don't become present.
struct PointerCell {
  enum class Value : uint8_t { kHostAddress, kDeviceAddress };

  PointerClause pointer;
  Value value = Value::kHostAddress;
};

// One word of the argument block: the device's view of a host address. An
// address that has no device copy is passed as it is.
struct Slot {
  enum class Kind : uint8_t {
    kData,
    kValue,          // No address at all.
    kKernelsScalar,  // Copied both ways only because `kernels` uses it.
    kPrivate,  // The kernel reads a copy of `size` bytes, as they are now.
  };

  HostAddress address;
  Kind kind = Kind::kData;
  size_t size = 0;
  HostAddress anchor = {};  // If set, the slot moves as far as this does.
};

// A *cell* is the address of a pointer that the kernel gets, and that the
// launch sets. It lies in a private slot. A translation's may also be a
// PointerCell, or a scalar that is not present.

// The cell moves as far as the anchor's device copy lies from the anchor.
struct Translation {
  HostAddress cell;
  HostAddress anchor;
  const char* name = nullptr;
  bool is_unwritten = false;
  // If the data is absent, the kernel can do nothing with it but fault.
  bool is_only_followed = false;
  bool may_be_end = false;  // One past the end of data that the launch uses.
};

// The cell points at the data or beside it, and moves to a copy of it.
struct FirstPrivate {
  HostAddress cell;
  HostRange data;
  uint32_t alignment = 1;
  bool is_unwritten = false;
  const char* name = nullptr;
};

// The cell is pointed at new memory: `bytes` for each unit of the launch.
struct Scratch {
  enum class Unit : uint8_t { kGang, kWorker, kLane };

  HostAddress cell;
  size_t bytes = 0;
  Unit unit = Unit::kGang;
  uint32_t alignment = 1;
  const char* name = nullptr;
};

// Host bytes that a kernel reaches through a device address although no mapping
// holds them: the base of a struct, or the whole around a present section.
struct View {
  HostRange host;
  DeviceAddress device;
};

struct ComputeConstruct {
  Directive directive;
  absl::Span<const PartialStruct> structs = {};
  absl::Span<const PointerCell> cells = {};
  absl::Span<const Slot> slots = {};
  absl::Span<const Translation> translations = {};
  absl::Span<const FirstPrivate> firstprivates = {};
  absl::Span<const Scratch> scratch = {};
  absl::Span<const View> views = {};  // That the caller keeps valid.
  // It copies back more than the program has asked for, so it must be over
  // before the program goes on.
  bool is_awaited = false;
};

}  // namespace libacc

#endif  // RUNTIME_CLAUSE_COMPUTE_H_
