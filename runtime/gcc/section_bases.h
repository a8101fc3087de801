// Inside `data copy(v[2:n])` a kernel gets only `v`, as an entry of no bytes.
// It must move with that section, which may start above it or below.

#ifndef RUNTIME_GCC_SECTION_BASES_H_
#define RUNTIME_GCC_SECTION_BASES_H_

#include "absl/types/span.h"
#include "runtime/clause/compute.h"
#include "runtime/data/environment.h"
#include "runtime/gcc/map_entries.h"

namespace libacc::gcc {

// GCC gives such an entry the alignment of `char`, and `p[0:0]` that of its
// type.
inline bool MayBeBase(const MapEntry& entry) {
  return entry.kind == Kind::kZeroLength && entry.alignment == 1 &&
         entry.address;
}

// Anchors the slot of each base that does not move with the data it points at.
// Ends the process if that could be either of two sections.
void AnchorBases(DataEnvironment& environment, const MapEntries& entries,
                 absl::Span<const PartialStruct> structs,
                 absl::Span<Slot> slots);

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_SECTION_BASES_H_
