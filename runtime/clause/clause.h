// What a directive asks for, whichever compiler or routine it came from.

#ifndef RUNTIME_CLAUSE_CLAUSE_H_
#define RUNTIME_CLAUSE_CLAUSE_H_

#include <cstdint>

#include "absl/types/span.h"
#include "runtime/base/address.h"
#include "runtime/base/queue_id.h"
#include "runtime/shape/shape.h"

namespace libacc {

enum class Action : uint8_t {
  kCopy,
  kCopyIn,
  kCopyOut,
  kCreate,
  kPresent,
  kNoCreate,
  kDelete,
};

constexpr bool Creates(Action action) { return action <= Action::kCreate; }

constexpr bool Moves(Action action, Direction direction) {
  return action == Action::kCopy ||
         action == (direction == Direction::kToDevice ? Action::kCopyIn
                                                      : Action::kCopyOut);
}

// As a directive spells it.
const char* Name(Action action);

struct DataClause {
  HostRange range;  // Not null, and not empty.
  Action action = Action::kCopy;
  bool implicit = false;
  bool finalize = false;
  bool zero = false;  // New memory starts as zeros.
  bool is_scalar = false;
  bool is_unwritten = false;   // By the construct's kernel.
  uint32_t alignment = 1;      // That its type needs.
  HostAddress parent = {};     // For a struct member, where the struct starts.
  const char* name = nullptr;  // Lasts as long as the process.
  // Null unless the named elements have gaps. They start at `range.begin`, and
  // only they are copied out.
  const Shape* elements = nullptr;
};

// A pointer to attach on entry and to detach on exit.
struct PointerClause {
  enum class IfAbsent : uint8_t {
    kRemember,  // It is a member: its parent may come later.
    kIgnore,    // It is a variable of its own, and may be gone tomorrow.
  };

  // The address stands in its first 8 bytes. A descriptor has more.
  HostRange pointer;
  uintptr_t bias = 0;  // From that address to the section that is present.
  IfAbsent if_absent = IfAbsent::kRemember;
  bool finalize = false;
  // A descriptor of no elements: the device gets it as it is.
  bool describes_nothing = false;
  // No clause names it, but the kernel uses it. It is attached if its device
  // copy is new, or if it is a descriptor that device code never aims.
  bool implicit = false;
  bool device_aims = false;
  // A byte of the data whose clause brings the pointer along, if one does.
  HostAddress section = {};
  const char* name = nullptr;
};

struct Directive {
  absl::Span<const DataClause> data = {};
  absl::Span<const PointerClause> pointers = {};
  QueueId queue = QueueId::kSync;
};

// Whether one of its clauses names a byte of the range.
bool Touches(const Directive& directive, HostRange range);

struct UpdateClause {
  enum class Presence : uint8_t {
    kRequired,
    kOptional,  // if_present
  };

  HostRange range;  // With a shape, all that its elements span.
  Direction direction = Direction::kToHost;
  Presence presence = Presence::kRequired;
  // Null if all of the range moves. The same strides stand on both sides.
  const Shape* shape = nullptr;
  HostAddress first_element = {};
  const char* name = nullptr;
  const char* advice = nullptr;  // For the error, if it is partly present.
};

}  // namespace libacc

#endif  // RUNTIME_CLAUSE_CLAUSE_H_
