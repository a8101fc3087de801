#include "runtime/data/exit.h"

#include <algorithm>
#include <memory>

#include "runtime/clause/plan.h"
#include "runtime/data/attach.h"
#include "runtime/data/enter.h"
#include "runtime/data/messages.h"
#include "runtime/data/read_only.h"

namespace libacc {
namespace {

// Bytes that stay present are not copied: those of a member inside a parent
// that stays, and those of members that outlast their parent.
void CopyOut(Transaction& transaction, const Mapping& mapping,
             const Ranges& wanted) {
  const PresentTable& table = transaction.table();
  Ranges staying;
  if (mapping.is_member()) {
    if (table.FindWhole(mapping.host) != nullptr) return;
  } else {
    for (const Mapping* member : table.MembersOverlapping(mapping.host)) {
      if (!member->is_unreferenced() && !member->is_pointer_member) {
        staying.push_back(member->host);
      }
    }
  }
  const Ranges ranges = Subtract(Intersect(wanted, mapping.host), staying);
  const bool is_structured = transaction.construct() != Construct::kExecutable;
  if (ranges.empty() || (is_structured && IsReadOnly(mapping.host.begin))) {
    return;
  }
  CopyAroundPointers(transaction, mapping, ranges, Transfer::Kind::kDownload);
}

// The copies are planned first, while the attachments still mark the pointers
// to leave out. A parent that leaves then needs no detached value written.
void Leave(Transaction& transaction, const Directive& directive,
           const PresentTable::Mappings& leaving) {
  if (!leaving.empty()) {
    const Ranges wanted = BytesMoved(directive.data, Direction::kToHost);
    if (!wanted.empty()) {
      for (const Mapping* mapping : leaving) {
        CopyOut(transaction, *mapping, wanted);
      }
    }
    for (Mapping* mapping : leaving) Unmap(transaction, *mapping);
  }
  for (const PointerClause& clause : directive.pointers) {
    Detach(transaction, clause);
  }
}

void ReleaseDynamic(PresentTable& table, const DataClause& clause,
                    PresentTable::Mappings& leaving) {
  Mapping* mapping = CountedMapping(table, clause);
  if (mapping != nullptr &&
      (mapping->dynamic == 0 || clause.is_pointer_member)) {
    mapping = table.FindMember(clause.range);
  }
  if (mapping == nullptr || mapping->dynamic == 0) return;
  mapping->dynamic = clause.finalize ? 0 : mapping->dynamic - 1;
  if (mapping->is_unreferenced()) leaving.push_back(mapping);
}

void NoteSkippedCopyOuts(Transaction& transaction, const Directive& directive) {
  if (transaction.services().settings.check == CheckMode::kOff) return;
  for (const DataClause& clause : directive.data) {
    if (clause.action == Action::kCopyOut &&
        transaction.table().Find(clause.range) != nullptr) {
      transaction.Note(EventKind::kCopyOutSkipped, clause.range.begin, {},
                       clause.range.size);
    }
  }
}

auto ExitEvent(const DataEnvironment& environment, QueueId queue,
               Construct construct) {
  return [&environment, queue, construct] {
    return Event{.kind = EventKind::kExit,
                 .device_id = environment.services().id,
                 .queue = queue,
                 .implicit = construct == Construct::kCompute};
  };
}

}  // namespace

void Unmap(Transaction& transaction, Mapping& mapping) {
  std::unique_ptr<Mapping> gone = transaction.table().Remove(mapping);
  // A member that came after its parent was never announced.
  if (!gone->is_member() ||
      transaction.table().FindWhole(gone->host) == nullptr) {
    transaction.Note(EventKind::kUnmap, gone->host.begin, gone->device,
                     gone->host.size);
  }
  ForgetAttachments(transaction, gone->host);
  if (gone->block != nullptr) transaction.Release(gone->block);
  if (gone->structured > 0) {
    std::erase_if(transaction.retired(),
                  [](const auto& old) { return old->structured == 0; });
    transaction.retired().push_back(std::move(gone));
  }
}

absl::Status ExitData(DataEnvironment& environment,
                      const Directive& directive) {
  const EventScope scope(
      ExitEvent(environment, directive.queue, Construct::kExecutable));
  Transaction transaction(environment, directive.queue);
  transaction.AwaitTransits(directive);
  PresentTable& table = transaction.table();
  for (const DataClause& clause : directive.data) {
    if (CountedMapping(table, clause) == nullptr &&
        !table.WholesOverlapping(clause.range).empty()) {
      return NotPresentError(transaction, RequestOf(clause));
    }
  }

  PresentTable::Mappings leaving;
  for (const DataClause& clause : directive.data) {
    ReleaseDynamic(table, clause, leaving);
  }
  Leave(transaction, directive, leaving);
  NoteSkippedCopyOuts(transaction, directive);
  return transaction.Commit();
}

absl::Status EndRegion(DataEnvironment& environment, const Region& region,
                       QueueId queue, Construct construct) {
  const EventScope scope(ExitEvent(environment, queue, construct));
  const Directive directive = {region.clauses, region.attached, queue};
  Transaction transaction(environment, queue, construct);
  transaction.AwaitTransits([&](HostRange busy) {
    return std::ranges::any_of(region.held,
                               [&](const Mapping* mapping) {
                                 return mapping != nullptr &&
                                        mapping->host.Overlaps(busy);
                               }) ||
           Touches(directive, busy);
  });

  PresentTable::Mappings leaving;
  for (Mapping* mapping : region.held) {
    if (mapping == nullptr || --mapping->structured > 0) continue;
    if (mapping->is_unreferenced()) [[unlikely]] {
      leaving.push_back(mapping);
    }
  }
  if (!leaving.empty() || !region.attached.empty()) {
    Leave(transaction, directive, leaving);
  }
  NoteSkippedCopyOuts(transaction, directive);
  for (Block* block : region.blocks) transaction.Release(block);
  return transaction.Commit();
}

}  // namespace libacc
