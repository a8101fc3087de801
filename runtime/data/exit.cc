#include "runtime/data/exit.h"

#include <algorithm>
#include <memory>

#include "runtime/clause/plan.h"
#include "runtime/clause/section.h"
#include "runtime/data/attach.h"
#include "runtime/data/enter.h"
#include "runtime/data/host_memory.h"
#include "runtime/data/messages.h"

namespace libacc {
namespace {

// Bytes that stay present are not copied: those of a member inside a parent
// that stays, and those of members that outlast their parent.
void CopyOut(Transaction& transaction, Construct construct,
             const Mapping& mapping, const Ranges& wanted,
             absl::Span<const DataClause* const> gapped) {
  const PresentTable& table = transaction.table();
  Ranges staying;
  if (mapping.is_member()) {
    if (table.FindWhole(mapping.host) != nullptr) return;
  } else {
    for (const Mapping* member : table.MembersOverlapping(mapping.host)) {
      if (!member->is_unreferenced()) {
        staying.push_back(member->host);
      }
    }
  }
  const Ranges ranges = Subtract(Intersect(wanted, mapping.host), staying);
  const bool is_structured = construct != Construct::kExecutable;
  if ((ranges.empty() && gapped.empty()) ||
      (is_structured && IsReadOnly(mapping.host.begin))) {
    return;
  }
  constexpr Transfer::Kind kDownload = Transfer::Kind::kDownload;
  CopyAroundPointers(transaction, mapping, ranges, kDownload);
  for (const DataClause* clause : gapped) {
    if (!mapping.host.Contains(clause->range)) continue;
    if (staying.empty()) {
      CopyElements(transaction, mapping, clause->range, *clause->elements, 0,
                   kDownload, clause->name);
    } else {
      const Ranges runs = RunsOf(clause->range.begin, *clause->elements);
      CopyAroundPointers(transaction, mapping, Subtract(runs, staying),
                         kDownload);
    }
  }
}

// The short way, where each clause names all of an array that leaves with it.
bool CopyOutSeparateArrays(Transaction& transaction, Construct construct,
                           absl::Span<const DataClause> clauses,
                           const PresentTable::Mappings& leaving) {
  if (clauses.size() != leaving.size() || !transaction.MayTakeShortWay() ||
      transaction.table().has_members()) {
    return false;
  }
  for (size_t i = 0; i < clauses.size(); ++i) {
    const DataClause& clause = clauses[i];
    if (clause.range != leaving[i]->host || clause.elements != nullptr ||
        (Moves(clause.action, Direction::kToHost) &&
         transaction.attachments().AnyPointerIn(clause.range))) {
      return false;
    }
  }
  for (size_t i = 0; i < clauses.size(); ++i) {
    const Mapping& mapping = *leaving[i];
    if (Moves(clauses[i].action, Direction::kToHost) &&
        (construct == Construct::kExecutable ||
         !IsReadOnly(mapping.host.begin))) {
      transaction.Add(Transfer::Kind::kDownload, WhoSees(mapping), mapping.host,
                      mapping.device);
    }
  }
  return true;
}

void CopyOut(Transaction& transaction, Construct construct,
             absl::Span<const DataClause> clauses,
             const PresentTable::Mappings& leaving) {
  if (CopyOutSeparateArrays(transaction, construct, clauses, leaving)) return;
  const Ranges wanted = BytesMoved(clauses, Direction::kToHost);
  absl::InlinedVector<const DataClause*, 2> gapped;
  for (const DataClause& clause : clauses) {
    if (CopiesOutElements(clause, clauses)) gapped.push_back(&clause);
  }
  if (wanted.empty() && gapped.empty()) return;
  for (const Mapping* mapping : leaving) {
    CopyOut(transaction, construct, *mapping, wanted, gapped);
  }
}

// The copies are planned first, while the attachments still mark the pointers
// to leave out. A parent that leaves then needs no detached value written.
void Leave(Transaction& transaction, Construct construct,
           const Directive& directive, const PresentTable::Mappings& leaving) {
  transaction.set_clauses(directive.data);
  if (!leaving.empty())
    CopyOut(transaction, construct, directive.data, leaving);
  for (const PointerClause& clause : directive.pointers) {
    Detach(transaction, clause);
  }
  for (Mapping* mapping : leaving) Unmap(transaction, *mapping);
}

// 2.7.11: at dynamic count 0 a clause takes no action, so it detaches nothing.
bool HasDynamicCount(const PresentTable& table, HostAddress section) {
  const auto has_count = [](const Mapping* mapping) {
    return mapping != nullptr && mapping->dynamic > 0;
  };
  return has_count(table.FindWhole({section, 1})) ||
         has_count(table.FindMember({section, 1}));
}

void ReleaseDynamic(PresentTable& table, const DataClause& clause,
                    PresentTable::Mappings& leaving) {
  Mapping* mapping = CountedMapping(table, clause);
  if (mapping != nullptr && mapping->dynamic == 0) {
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
                       clause.range.size, clause.name);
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
                     gone->host.size, gone->name);
  }
  ForgetAttachments(transaction, gone->host);
  transaction.Release(std::move(gone->block));
  if (gone->structured > 0) transaction.Retire(std::move(gone));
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

  absl::InlinedVector<PointerClause, 4> detached;
  for (const PointerClause& clause : directive.pointers) {
    if (!clause.section || HasDynamicCount(table, clause.section)) {
      detached.push_back(clause);
    }
  }
  PresentTable::Mappings leaving;
  for (const DataClause& clause : directive.data) {
    ReleaseDynamic(table, clause, leaving);
  }
  Leave(transaction, Construct::kExecutable, {directive.data, detached},
        leaving);
  NoteSkippedCopyOuts(transaction, directive);
  return transaction.Commit();
}

absl::Status EndRegion(DataEnvironment& environment, Region& region,
                       QueueId queue, Construct construct) {
  const EventScope scope(ExitEvent(environment, queue, construct));
  const Directive directive = {region.clauses, region.attached, queue};
  Transaction transaction(environment, queue);
  if (construct == Construct::kCompute) transaction.AssumeImplicit();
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
    Leave(transaction, construct, directive, leaving);
  }
  NoteSkippedCopyOuts(transaction, directive);
  for (SharedBlock& block : region.blocks)
    transaction.Release(std::move(block));
  return transaction.Commit();
}

}  // namespace libacc
