// Merges the data clauses of one directive, so that their order never matters.

#ifndef RUNTIME_CLAUSE_PLAN_H_
#define RUNTIME_CLAUSE_PLAN_H_

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "runtime/base/address.h"
#include "runtime/clause/clause.h"
#include "runtime/clause/ranges.h"

namespace libacc {

// The bytes that the clauses copy in that direction, where a mapping is created
// or removed. An implicit clause has no say over bytes that are named
// explicitly. A clause with gaps sends all of its range, and what it copies out
// is not listed here if it CopiesOutElements.
Ranges BytesMoved(absl::Span<const DataClause> clauses, Direction direction);

// Whether the clause, which is one of `clauses`, has gaps and copies out all
// its elements.
bool CopiesOutElements(const DataClause& clause,
                       absl::Span<const DataClause> clauses);

// The bytes of new mappings that start as zeros.
Ranges BytesZeroed(absl::Span<const DataClause> clauses);

// Whether `copyout` clauses alone would create the bytes.
bool IsOnlyCopiedOut(absl::Span<const DataClause> clauses, HostRange range);

// Bytes that overlapping clauses ask for, and so must be one mapping.
struct Storage {
  HostRange range;
  HostAddress parent;        // Set if all the clauses name members.
  const DataClause* clause;  // The widest, for messages.
};

// For clauses whose data is absent: what to create, in address order.
absl::InlinedVector<Storage, 4> PlanStorage(
    absl::Span<const DataClause> absent);

// For the same clauses: the lowest `present` clause that no other satisfies by
// creating its data, or null. An implicit clause can't satisfy an explicit one.
const DataClause* FindUnsatisfied(absl::Span<const DataClause> absent);

}  // namespace libacc

#endif  // RUNTIME_CLAUSE_PLAN_H_
