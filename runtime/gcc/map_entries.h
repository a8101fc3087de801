// The three parallel arrays in which GCC passes the clauses of a directive.

#ifndef RUNTIME_GCC_MAP_ENTRIES_H_
#define RUNTIME_GCC_MAP_ENTRIES_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/address.h"
#include "runtime/clause/clause.h"

namespace libacc::gcc {

enum class Kind : uint8_t {
  kAlloc = 0,
  kTo = 1,
  kFrom = 2,
  kToFrom = 3,
  kPointer = 4,     // A Fortran pointer cell; the size is its bias.
  kDescriptor = 5,  // A Fortran array descriptor.
  kPresent = 6,
  kDelete = 7,  // delete with finalize
  kDevicePointer = 8,
  kDeviceResident = 9,
  kNoCreate = 11,
  kFirstPrivate = 12,
  kFirstPrivateValue = 13,
  kUseDevice = 14,
  kZeroLength = 15,  // Also the base of a section that a data region names.
  kUseDeviceIfPresent = 16,
  kRelease = 0x17,        // delete
  kStruct = 0x1c,         // The size is the number of members, which follow.
  kAlwaysPointer = 0x1d,  // The pointer member behind an updated section.
  kDeleteZeroLength = 0x1f,
  kAttach = 0x50,  // The size is the bias.
  kDetach = 0x51,
  kAttachZeroLength = 0x52,
  kUnorderedStruct = 0x5c,
  kForceAlloc = 0x80,
  kForceTo = 0x81,
  kForceFrom = 0x82,    // On exit: copyout with finalize.
  kForceToFrom = 0x83,  // An implicit scalar of `kernels`.
  kForceDetach = 0xd1,
};

// Nothing for a kind that names no data.
constexpr std::optional<Action> ActionOf(Kind kind) {
  switch (kind) {
    case Kind::kAlloc:
    case Kind::kForceAlloc:
    case Kind::kDeviceResident:
      return Action::kCreate;
    case Kind::kTo:
    case Kind::kForceTo:
    case Kind::kFirstPrivate:
      return Action::kCopyIn;
    case Kind::kFrom:
    case Kind::kForceFrom:
      return Action::kCopyOut;
    case Kind::kToFrom:
    case Kind::kForceToFrom:
      return Action::kCopy;
    case Kind::kPresent:
      return Action::kPresent;
    case Kind::kNoCreate:
    case Kind::kZeroLength:
    case Kind::kDeleteZeroLength:
      return Action::kNoCreate;
    case Kind::kRelease:
    case Kind::kDelete:
      return Action::kDelete;
    default:
      return std::nullopt;
  }
}

struct MapEntry {
  // Empty for a null address, where the size may be garbage.
  HostRange range() const { return {address, address ? size : 0}; }

  Kind kind;
  HostAddress address;
  size_t size;
  uint32_t alignment;
};

struct MapEntries {
  MapEntry operator[](size_t i) const {
    constexpr int kLargestShift = 28;
    return {static_cast<Kind>(kinds[i] & 0xff), HostAddress(addresses[i]),
            sizes[i], uint32_t{1} << std::min(kinds[i] >> 8, kLargestShift)};
  }
  // Whether there is such an entry, and of that kind.
  bool Is(size_t i, Kind kind) const {
    return i < count && (*this)[i].kind == kind;
  }

  size_t count;
  void** addresses;
  const size_t* sizes;
  const uint16_t* kinds;
};

// For `copy(p->member)`, GCC 12's kernel takes `p` from the slot of the last
// member that is named. No other kernel reads such a slot.
template <typename Visit>
void ForEachBaseSlot(const MapEntries& entries, Visit visit) {
  for (size_t i = 0; i < entries.count; ++i) {
    if (entries.Is(i, Kind::kStruct) && entries.sizes[i] < entries.count - i) {
      visit(i + entries.sizes[i], entries[i].address);
    }
  }
}

// Ends the process: the entry's kind is unknown, or makes no sense here.
[[noreturn]] void FailWithKind(const MapEntry& entry);

// Ends the process: GCC's entries leave a question open that the wrappers would
// settle. It follows "does not tell".
[[noreturn]] void FailForLackOfFacts(std::string_view question);

// For the error about data that is not present.
inline constexpr const char* kWrappersKnowMore =
    "The wrappers acc-gcc, acc-g++ and acc-gfortran name the variable, and "
    "follow a `declare` allocatable, which GCC does not.";

// The first argument of most entry points: a false `if`, or a true `self`.
inline bool StaysOnHost(int inverted_flags) {
  return (~inverted_flags & 3) != 0;
}

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_MAP_ENTRIES_H_
