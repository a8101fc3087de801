#ifndef RUNTIME_DATA_REGION_H_
#define RUNTIME_DATA_REGION_H_

#include <forward_list>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "runtime/clause/compute.h"
#include "runtime/present/mapping.h"

namespace libacc {

// What is doing the work, which decides which count it holds.
enum class Construct : uint8_t {
  kExecutable,  // enter data, exit data or a routine: the dynamic one.
  kData,        // A data region: the structured one.
  kCompute,     // Likewise, for one launch.
};

// Bytes of a PartialStruct that no mapping holds, and their place on the
// device.
struct UnnamedBytes {
  HostRange host;
  DeviceAddress device;
  HostAddress object_reaches;  // The struct surely goes up to here.
  bool may_be_written = false;
  // The attached pointers among them, and their values on the device.
  std::vector<std::pair<HostAddress, DeviceAddress>> pointers = {};
};

// What a data region or compute construct holds from its entry to its exit.
struct Region {
  void Clear() {
    clauses.clear();
    held.clear();
    attached.clear();
    blocks.clear();
    views.clear();
    shapes.clear();
  }

  // For the exit, which comes when the caller's clause is gone.
  void Keep(const DataClause& clause) {
    clauses.push_back(clause);
    if (clause.elements != nullptr) [[unlikely]] {
      clauses.back().elements = &shapes.emplace_front(*clause.elements);
    }
  }

  // One structured count each; null for a clause that holds nothing.
  absl::InlinedVector<Mapping*, 32> held;
  absl::InlinedVector<DataClause, 16> clauses;  // At least the copy-outs.
  absl::InlinedVector<PointerClause, 2> attached;
  absl::InlinedVector<SharedBlock, 1> blocks;  // Behind the views.
  absl::InlinedVector<View, 2> views;
  std::vector<UnnamedBytes> unnamed;  // Only of a compute construct.
  std::forward_list<Shape> shapes;    // Of the clauses with gaps.
};

}  // namespace libacc

#endif  // RUNTIME_DATA_REGION_H_
