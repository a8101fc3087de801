#include "runtime/data/enter.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "runtime/base/status.h"
#include "runtime/clause/plan.h"
#include "runtime/data/attach.h"
#include "runtime/data/exposure.h"
#include "runtime/data/host_memory.h"
#include "runtime/data/messages.h"
#include "runtime/data/storage.h"

namespace libacc {
namespace {

// What a directive finds missing, sorted by what is to be done about it.
struct Missing {
  absl::InlinedVector<DataClause, 4> clauses;
  absl::InlinedVector<PartialStruct, 2> structs;
  // Mappings that stand in for a larger whole or for a struct's base.
  absl::InlinedVector<std::pair<HostRange, Mapping*>, 2> stand_ins;
  bool has_new_copies = false;  // A `present` clause has become a `copy`.
};

// The one piece of the clause's data that is present, if it may stand for all.
// An explicit clause takes only a section that a region holds.
Mapping* OnlyPiece(const PresentTable& table, const DataClause& clause) {
  const PresentTable::Mappings wholes = table.WholesOverlapping(clause.range);
  if (wholes.size() != 1) return nullptr;
  Mapping* const piece = wholes[0];
  if (clause.implicit) return piece;
  return piece->structured > 0 && clause.range.Contains(piece->host) &&
                 table.MembersOverlapping(clause.range).empty()
             ? piece
             : nullptr;
}

// Whether members of the data are there, or are named beside it.
bool HasMembers(Transaction& transaction, const Directive& directive,
                HostRange range) {
  const auto is_member = [&](const DataClause& other) {
    return !other.implicit && range.Contains(other.range);
  };
  const auto is_attached_member = [&](const PointerClause& other) {
    return !other.implicit && range.Contains(other.pointer);
  };
  return !transaction.table().MembersOverlapping(range).empty() ||
         std::ranges::any_of(transaction.attachments().WithPointerIn(range),
                             IsCurrent) ||
         std::ranges::any_of(directive.data, is_member) ||
         std::ranges::any_of(directive.pointers, is_attached_member);
}

absl::Status Classify(Transaction& transaction, Construct construct,
                      const Directive& directive, DataClause clause,
                      Missing& missing) {
  const bool may_take_piece =
      construct == Construct::kCompute
          ? clause.implicit || Creates(clause.action)
          : clause.implicit && construct == Construct::kData;
  if (Mapping* piece =
          may_take_piece ? OnlyPiece(transaction.table(), clause) : nullptr) {
    if (transaction.services().settings.strict && !clause.implicit) {
      return NotPortableError(
          RequestOf(clause), "only a section of the data is present",
          "Name that section in a `present` clause of this construct.");
    }
    missing.stand_ins.emplace_back(clause.range, piece);
    return absl::OkStatus();
  }
  // `default(present)` asks no more of a struct whose members are present.
  if (clause.implicit && clause.action == Action::kPresent &&
      HasMembers(transaction, directive, clause.range)) {
    clause.action = clause.is_unwritten ? Action::kCopyIn : Action::kCopy;
    missing.has_new_copies = true;
  }
  missing.clauses.push_back(clause);
  return absl::OkStatus();
}

absl::Status Classify(Transaction& transaction, const Directive& directive,
                      const PartialStruct& partial, Missing& missing) {
  const PresentTable& table = transaction.table();
  if (Mapping* whole = table.FindWhole(partial.named)) {
    missing.stand_ins.emplace_back(HostRange{partial.base, 1}, whole);
    return absl::OkStatus();
  }
  for (const DataClause& clause : directive.data) {
    if (clause.parent == partial.base &&
        table.FindWhole(clause.range) != nullptr) {
      return NotPresentError(
          transaction, {"members", partial.named},
          "A member that was mapped by its address can't join the others.");
    }
  }
  missing.structs.push_back(partial);
  return absl::OkStatus();
}

// A member that arrives after its parent gets a count of its own, and no
// memory.
void AddMember(PresentTable& table, const DataClause& clause,
               const Mapping& whole) {
  if (whole.is_permanent() || !table.MembersOverlapping(clause.range).empty()) {
    return;
  }
  auto member = std::make_unique<Mapping>();
  member->host = clause.range;
  member->device = whole.ToDevice(clause.range.begin);
  member->exposure = whole.exposure.load();
  member->kind = MappingKind::kMember;
  member->block = whole.block.Share();
  member->parent = clause.parent;
  member->created_at = CallScope::Current();
  member->name = clause.name;

  table.Insert(std::move(member));
}

// The directive's other clauses may lie inside the new members, and then count
// on those, as they will on exit.
void AddMembers(PresentTable& table, const Directive& directive,
                Region& region) {
  for (size_t i = 0; i < directive.data.size(); ++i) {
    const Mapping* const mapping = region.held[i];
    if (!directive.data[i].parent || mapping == nullptr ||
        mapping->is_member()) {
      continue;
    }
    AddMember(table, directive.data[i], *mapping);
  }
  for (size_t i = 0; i < directive.data.size(); ++i) {
    if (region.held[i] == nullptr) continue;
    region.held[i] = CountedMapping(table, directive.data[i]);
  }
}

// What sets a directive apart from the usual one on present arrays.
struct Survey {
  bool misses_data = false;
  bool skips_data = false;  // By `no_create`.
  bool names_members = false;
  bool copies_out = false;
};

// Fills `region.held` with the mapping of each clause, or null if it has none.
Survey FindMappings(PresentTable& table, const Directive& directive,
                    Region& region) {
  region.held.resize(directive.data.size());
  Mapping** held = region.held.data();
  Survey survey;
  for (const DataClause& clause : directive.data) {
    Mapping* const mapping = *held++ = CountedMapping(table, clause);
    if (clause.parent) survey.names_members = true;
    if (Moves(clause.action, Direction::kToHost)) survey.copies_out = true;
    if (mapping == nullptr) {
      survey.misses_data = true;
      survey.skips_data |= clause.action == Action::kNoCreate;
    } else {
      ShareAmongQueues(*mapping);
    }
  }
  return survey;
}

inline void Hold(Transaction& transaction, Construct construct,
                 const Directive& directive, Survey survey, Region& region) {
  if (survey.names_members && construct != Construct::kCompute) {
    AddMembers(transaction.table(), directive, region);
  }
  if (construct == Construct::kExecutable) {
    for (Mapping* mapping : region.held) {
      if (mapping != nullptr) ++mapping->dynamic;
    }
    return;
  }
  for (Mapping* mapping : region.held) {
    if (mapping != nullptr) ++mapping->structured;
  }
  // Without a copy, the exit needs to know no more than the mappings.
  if (!survey.copies_out && !IsObserved()) return;
  for (const DataClause& clause : directive.data) region.Keep(clause);
}

// 2.7.10: such a clause does nothing, also if a part of its data is present.
bool IsOfAbsentNoCreate(const Directive& directive, const Region& region,
                        const PointerClause& pointer) {
  bool is_named = false;
  for (size_t i = 0; i < directive.data.size(); ++i) {
    if (!directive.data[i].range.Contains(pointer.section)) continue;
    if (region.held[i] != nullptr) return false;  // It may be this clause's.
    is_named |= directive.data[i].action == Action::kNoCreate;
  }
  return is_named;
}

inline void AttachAll(Transaction& transaction, Construct construct,
                      const Directive& directive, Survey survey,
                      Region& region) {
  using IfAbsent = PointerClause::IfAbsent;
  for (const PointerClause& clause : directive.pointers) {
    if (survey.skips_data && IsOfAbsentNoCreate(directive, region, clause))
      continue;
    const bool is_attached = Attach(transaction, clause);
    // 2.7.12: the end of a region detaches even what its start could not
    // attach.
    const bool is_bare = !clause.section && !clause.implicit &&
                         clause.if_absent == IfAbsent::kRemember;
    if (construct == Construct::kExecutable || (!is_attached && !is_bare))
      continue;
    region.attached.push_back(clause);
    if (!is_attached ||
        transaction.table().FindAgain(clause.pointer) != nullptr) {
      region.attached.back().if_absent = IfAbsent::kIgnore;  // Not remembered.
    }
  }
}

// 2.7.10: the kernel gets the host's address of such data, also where its start
// is present; unless another clause has named that part.
void ViewSkippedData(const PresentTable& table, const Directive& directive,
                     Region& region) {
  for (size_t i = 0; i < directive.data.size(); ++i) {
    const HostRange range = directive.data[i].range;
    const auto is_part = [&](const Mapping* held) {
      return held != nullptr && held->host.Overlaps(range);
    };
    if (directive.data[i].action == Action::kNoCreate &&
        !directive.data[i].implicit && table.OverlapsAny(range) &&
        std::ranges::none_of(region.held, is_part)) {
      region.views.push_back({range, DeviceAddress(range.begin.value())});
    }
  }
}

absl::Status EnterWithMissing(Transaction& transaction, Construct construct,
                              const Directive& directive,
                              absl::Span<const PartialStruct> structs,
                              Survey survey, Region& region) {
  Missing missing;
  for (size_t i = 0; i < directive.data.size(); ++i) {
    if (region.held[i] != nullptr) continue;
    RETURN_IF_ERROR(Classify(transaction, construct, directive,
                             directive.data[i], missing));
  }
  if (const DataClause* clause = FindUnsatisfied(missing.clauses)) {
    return NotPresentError(transaction, RequestOf(*clause));
  }
  for (const PartialStruct& partial : structs) {
    RETURN_IF_ERROR(Classify(transaction, directive, partial, missing));
  }
  NewStorage storage(transaction, construct);
  RETURN_IF_ERROR(storage.Prepare(missing.clauses, missing.structs));

  storage.Create();
  for (size_t i = 0; i < directive.data.size(); ++i) {
    if (region.held[i] != nullptr) continue;
    region.held[i] = CountedMapping(transaction.table(), directive.data[i]);
  }
  AttachAll(transaction, construct, directive, survey,
            region);  // New mappings have no count yet.
  survey.copies_out |= missing.has_new_copies;
  Hold(transaction, construct, directive, survey, region);
  if (missing.has_new_copies) {
    for (const DataClause& clause : missing.clauses) region.Keep(clause);
  }
  for (const auto& [range, mapping] : missing.stand_ins) {
    ++mapping->structured;
    region.held.push_back(mapping);
    region.views.push_back({range, mapping->ToDevice(range.begin)});
  }
  storage.CompleteStructs(region);
  if (survey.skips_data)
    ViewSkippedData(transaction.table(), directive, region);
  return absl::OkStatus();
}

absl::Status CheckIfAbsent(DataEnvironment& environment,
                           const DataClause& clause) {
  const HostRange range = clause.range;
  if (environment.Locate(range).device) return absl::OkStatus();
  // A page that holds present data needs no system call to show that it is
  // there.
  const HostRange page = {range.begin - range.begin.value() % kPageBytes,
                          kPageBytes};
  if (page.Contains(range) && environment.OverlapsAny(page)) {
    return RefuseDeviceMemory(environment.services(), clause);
  }
  return CheckHostData(environment.services(), clause);
}

// `then` may add to the transaction.
template <typename Then>
absl::Status EnterAndCommit(DataEnvironment& environment,
                            const Directive& directive, Construct construct,
                            Region& region, Then then) {
  const EventScope scope([&] {
    return Event{.kind = EventKind::kEnter,
                 .device_id = environment.services().id,
                 .queue = directive.queue};
  });
  Transaction transaction(environment, directive.queue);
  transaction.AwaitTransits(directive);
  RETURN_IF_ERROR(Enter(transaction, construct, directive, {}, region));
  then(transaction);
  return transaction.Commit();
}

}  // namespace

absl::Status Enter(Transaction& transaction, Construct construct,
                   const Directive& directive,
                   absl::Span<const PartialStruct> structs, Region& region) {
  transaction.set_clauses(directive.data);
  const Survey survey = FindMappings(transaction.table(), directive, region);
  bool has_storage = structs.empty();
  if (has_storage && survey.misses_data) {
    ASSIGN_OR_RETURN(has_storage, CreateSeparateArrays(
                                      transaction, construct, directive.data,
                                      absl::MakeSpan(region.held)));
  }
  if (!has_storage) {
    return EnterWithMissing(transaction, construct, directive, structs, survey,
                            region);
  }
  if (survey.misses_data) {  // An implicit pointer tells a new parent by its
                             // count of 0.
    AttachAll(transaction, construct, directive, survey, region);
    Hold(transaction, construct, directive, survey, region);
  } else {
    Hold(transaction, construct, directive, survey, region);
    AttachAll(transaction, construct, directive, survey, region);
  }
  return absl::OkStatus();
}

absl::Status EnterData(DataEnvironment& environment,
                       const Directive& directive) {
  Region unused;
  return EnterAndCommit(environment, directive, Construct::kExecutable, unused,
                        [](Transaction&) {});
}

absl::Status CheckAndEnter(DataEnvironment& environment,
                           const Directive& directive) {
  for (const DataClause& clause : directive.data) {
    RETURN_IF_ERROR(CheckIfAbsent(environment, clause));
  }
  return EnterData(environment, directive);
}

absl::StatusOr<DeviceAddress> EnterAndExpose(DataEnvironment& environment,
                                             const DataClause& clause) {
  RETURN_IF_ERROR(CheckIfAbsent(environment, clause));
  Region unused;
  DeviceAddress address;
  const auto expose = [&](Transaction& transaction) {
    Mapping& mapping = *transaction.table().Find(clause.range);
    if (mapping.exposure != Exposure::kExposed) {
      ExposeReachable(transaction, mapping);
    }
    address = mapping.ToDevice(clause.range.begin);
  };
  RETURN_IF_ERROR(EnterAndCommit(environment, {{&clause, 1}},
                                 Construct::kExecutable, unused, expose));
  return address;
}

absl::Status BeginRegion(DataEnvironment& environment,
                         const Directive& directive, Region& region) {
  return EnterAndCommit(environment, directive, Construct::kData, region,
                        [](Transaction&) {});
}

}  // namespace libacc
