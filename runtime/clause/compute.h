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
  };

  HostAddress address;
  Kind kind = Kind::kData;
};

struct ComputeConstruct {
  Directive directive;
  absl::Span<const PartialStruct> structs;
  absl::Span<const Cell> cells;
  absl::Span<const Slot> slots;
};

}  // namespace libacc

#endif  // RUNTIME_CLAUSE_COMPUTE_H_
