// The entry of a directive: storage, then copies, then attaches.

#ifndef RUNTIME_DATA_ENTER_H_
#define RUNTIME_DATA_ENTER_H_

#include "absl/status/statusor.h"
#include "runtime/clause/compute.h"
#include "runtime/data/region.h"
#include "runtime/data/transaction.h"

namespace libacc {

// On an error, these leave the environment as it was. The region starts empty.

absl::Status EnterData(DataEnvironment& environment,
                       const Directive& directive);
// Also refuses bad host memory of any size: see host_memory.h.
absl::Status CheckAndEnter(DataEnvironment& environment,
                           const Directive& directive);
// The same for one clause, whose device address the program gets.
absl::StatusOr<DeviceAddress> EnterAndExpose(DataEnvironment& environment,
                                             const DataClause& clause);
absl::Status BeginRegion(DataEnvironment& environment,
                         const Directive& directive, Region& region);

// The step that those share, for a compute construct to build on. The caller
// has awaited the directive's transits.
absl::Status Enter(Transaction& transaction, Construct construct,
                   const Directive& directive,
                   absl::Span<const PartialStruct> structs, Region& region);

// Another directive comes to use the mapping, perhaps on another queue. If it
// has a dynamic count, one has done so before.
inline void ShareAmongQueues(Mapping& mapping) {
  if (mapping.dynamic == 0 && mapping.block) mapping.block.OpenToAllQueues();
}

// The mapping whose count a clause changes; null if its data is not present.
inline Mapping* CountedMapping(PresentTable& table, const DataClause& clause) {
  Mapping* const whole = table.RecallWhole(clause.range);
  if (!table.has_members()) return whole;
  Mapping* const member = table.FindMember(clause.range);
  if (member == nullptr) return whole;
  // A struct may be no larger than its one member.
  const bool names_whole =
      whole != nullptr && whole->host == clause.range && !clause.parent;
  return names_whole ? whole : member;
}

}  // namespace libacc

#endif  // RUNTIME_DATA_ENTER_H_
