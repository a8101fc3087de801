#ifndef RUNTIME_DATA_REGION_H_
#define RUNTIME_DATA_REGION_H_

#include "absl/container/inlined_vector.h"
#include "runtime/clause/clause.h"
#include "runtime/present/mapping.h"

namespace libacc {

// Host bytes that a kernel reaches through a device address although no mapping
// holds them: the base of a struct, the whole around a present section, or a
// loose descriptor.
struct View {
  HostRange host;
  DeviceAddress device;
};

// What a data region or compute construct holds from its entry to its exit.
struct Region {
  void Clear() {
    clauses.clear();
    held.clear();
    attached.clear();
    blocks.clear();
    views.clear();
  }

  // One structured count each; null for a clause that holds nothing.
  absl::InlinedVector<Mapping*, 32> held;
  absl::InlinedVector<DataClause, 16> clauses;  // At least the copy-outs.
  absl::InlinedVector<PointerClause, 2> attached;
  absl::InlinedVector<Block*, 1> blocks;  // Behind the views.
  absl::InlinedVector<View, 2> views;
};

}  // namespace libacc

#endif  // RUNTIME_DATA_REGION_H_
