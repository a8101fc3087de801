// What a compute construct asks for, beyond the clauses of any directive.

#ifndef RUNTIME_CLAUSE_COMPUTE_H_
#define RUNTIME_CLAUSE_COMPUTE_H_

#include <cstdint>

#include "absl/types/span.h"
#include "runtime/base/address.h"
#include "runtime/clause/clause.h"

namespace libacc {

// A struct of unknown size, of which the construct names only some members. The
// kernel may read the others too.
struct PartialStruct {
  HostAddress base;
  HostRange named;  // From the first named member to the end of the last.
};

// Bytes of the compiler's that only the kernel needs: a pointer cell or a
// descriptor. They don't become present.
struct Cell {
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
    kBase,           // May lie below the section that is present.
    kKernelsScalar,  // Copied both ways only because `kernels` uses it.
    kPrivate,  // The kernel reads a copy of `size` bytes, as they are now.
  };

  HostAddress address;
  Kind kind = Kind::kData;
  size_t size = 0;
};

// In these three, the `cell` is a pointer that lies in a private slot.

// The cell moves as far as the anchor's device copy lies from the anchor.
struct Translation {
  HostAddress cell;
  HostAddress anchor;
  const char* name = nullptr;
  bool is_unwritten = false;
  // If the data is absent, the kernel can do nothing with it but fault.
  bool is_only_followed = false;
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
// holds them: the base of a struct, the whole around a present section, or a
// loose descriptor.
struct View {
  HostRange host;
  DeviceAddress device;
};

struct ComputeConstruct {
  Directive directive;
  absl::Span<const PartialStruct> structs = {};
  absl::Span<const Cell> cells = {};
  absl::Span<const Slot> slots = {};
  absl::Span<const Translation> translations = {};
  absl::Span<const FirstPrivate> firstprivates = {};
  absl::Span<const Scratch> scratch = {};
  absl::Span<const View> views = {};  // Of a `kernels` region around it.
  // The compiler has not said which of the scalars are pointers.
  bool has_untyped_scalars = false;
};

}  // namespace libacc

#endif  // RUNTIME_CLAUSE_COMPUTE_H_
