#include "runtime/data/host_lifetime.h"

#include "runtime/base/status.h"
#include "runtime/data/attach.h"
#include "runtime/data/enter.h"
#include "runtime/data/exit.h"
#include "runtime/data/messages.h"
#include "runtime/data/transaction.h"

namespace libacc {
namespace {

void Abandon(Transaction& transaction, Mapping& mapping) {
  if (mapping.is_declared_target) --mapping.structured;
  const bool is_mistake = !mapping.is_declared_target && mapping.dynamic > 0;
  transaction.Note(is_mistake ? EventKind::kHostFreed : EventKind::kExpired,
                   mapping.host.begin, mapping.device, mapping.host.size,
                   mapping.name);
  Unmap(transaction, mapping);
}

absl::Status HoldTarget(Transaction& transaction, const DataClause& clause) {
  for (Mapping* old : transaction.table().WholesOverlapping(clause.range)) {
    if (!old->is_declared_target) continue;
    if (old->host == clause.range) return absl::OkStatus();
    Abandon(transaction, *old);  // Code without the plugin has freed it.
  }
  Region region;
  RETURN_IF_ERROR(
      Enter(transaction, Construct::kData, {{&clause, 1}}, {}, region));
  Mapping* const mapping = region.held[0];
  if (mapping == nullptr) return absl::OkStatus();
  if (mapping->is_declared_target) --mapping->structured;
  mapping->is_declared_target = true;
  return absl::OkStatus();
}

}  // namespace

absl::Status FollowDeclared(DataEnvironment& environment,
                            const Directive& directive) {
  Transaction transaction(environment, directive.queue);
  transaction.AwaitTransits(directive);
  for (const DataClause& clause : directive.data) {
    RETURN_IF_ERROR(HoldTarget(transaction, clause));
  }
  for (const PointerClause& clause : directive.pointers) {
    AttachDeclared(transaction, clause);
  }
  return transaction.Commit();
}

absl::Status EnterDeclared(DataEnvironment& environment,
                           const Directive& directive) {
  // An implicit clause would take a piece for the whole, which the exit can't
  // find.
  for (const DataClause& clause : directive.data) {
    LockedEnvironment locked(environment);
    const PresentTable& table = locked.table();
    if (table.Find(clause.range) == nullptr &&
        !table.WholesOverlapping(clause.range).empty()) {
      return NotPresentError(locked, RequestOf(clause));
    }
  }
  Region unused;
  return BeginRegion(environment, directive, unused);
}

absl::Status ExitDeclared(DataEnvironment& environment,
                          const Directive& directive) {
  Region region;
  for (const DataClause& clause : directive.data) {
    LockedEnvironment locked(environment);
    Mapping* const mapping = CountedMapping(locked.table(), clause);
    if (mapping == nullptr || mapping->structured == 0) continue;
    region.held.push_back(mapping);
    region.Keep(clause);
  }
  region.attached.assign(directive.pointers.begin(), directive.pointers.end());
  return EndRegion(environment, region, directive.queue, Construct::kData);
}

absl::Status EndHostMemory(DataEnvironment& environment, HostRange memory) {
  Transaction transaction(environment);
  transaction.AwaitTransits(
      [&](HostRange busy) { return busy.Overlaps(memory); });
  for (Mapping* mapping : transaction.table().Overlapping(memory)) {
    if (!mapping->is_permanent()) Abandon(transaction, *mapping);
  }
  return transaction.Commit();
}

}  // namespace libacc
