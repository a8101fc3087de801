#ifndef RUNTIME_DATA_UPDATE_H_
#define RUNTIME_DATA_UPDATE_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "runtime/clause/clause.h"
#include "runtime/data/environment.h"

namespace libacc {

// Moves exactly the named bytes, but for attached pointers. If any clause is
// wrong, no byte moves.
absl::Status Update(DataEnvironment& environment,
                    absl::Span<const UpdateClause> clauses, QueueId queue);

// The clause for a strided section. Its range is empty if it has no elements.
// `shape` outlives it.
absl::StatusOr<UpdateClause> SectionClause(HostAddress first_element,
                                           const Shape& shape,
                                           Direction direction);

}  // namespace libacc

#endif  // RUNTIME_DATA_UPDATE_H_
