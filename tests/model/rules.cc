#include "tests/model/rules.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace libacc::model {
namespace {

// Members may move, so all copies of the structs count as one storage.
constexpr int kStructStorage = 0;

bool CopiesIn(const Clause& clause) {
  return clause.action == Action::kCopy || clause.action == Action::kCopyin;
}

bool CopiesOut(const Clause& clause) {
  return clause.action == Action::kCopy || clause.action == Action::kCopyout;
}

bool Allocates(const Clause& clause) {
  return clause.range.size != 0 && (CopiesIn(clause) || CopiesOut(clause) ||
                                    clause.action == Action::kCreate);
}

// The bytes that clauses move one way. An implicit clause has no say over bytes
// that an explicit one names.
std::vector<Range> Moved(const std::vector<Clause>& clauses,
                         bool (*moves)(const Clause&)) {
  std::vector<Range> ranges;
  for (const Clause& clause : clauses) {
    if (clause.is_implicit && moves(clause)) ranges.push_back(clause.range);
  }
  for (const Clause& clause : clauses) {
    if (!clause.is_implicit) Subtract(clause.range, ranges);
  }
  for (const Clause& clause : clauses) {
    if (!clause.is_implicit && moves(clause)) ranges.push_back(clause.range);
  }
  std::erase_if(ranges, [](Range range) { return range.size == 0; });
  return ranges;
}

void SubtractPresent(const Table& table, std::vector<Range>& ranges) {
  for (const Mapping& mapping : table.mappings) Subtract(mapping.range, ranges);
}

// Drops from `smaller` the pointer members whose parent only `larger` has.
void DropPointerMembers(const Table& larger, Table& smaller) {
  const Table all = smaller;
  std::erase_if(smaller.mappings, [&](const Mapping& mapping) {
    return mapping.is_pointer_member &&
           all.Outermost(mapping.range)->is_member &&
           !larger.Outermost(mapping.range)->is_member;
  });
}

// A pointer member can outlive its struct. A clause on it, or on part of it,
// may then mean another variable; the runtime is free to guess.
bool MayMeanAnotherVariable(const Table& table,
                            const std::vector<Clause>& clauses) {
  return std::any_of(clauses.begin(), clauses.end(), [&](const Clause& clause) {
    const Mapping* mapping = table.Outermost(clause.range);
    return Allocates(clause) && !clause.is_member && mapping != nullptr &&
           mapping->is_pointer_member;
  });
}

// Explicit clauses are settled first, so an implicit one can't satisfy them.
bool LeansOnImplicitClause(const Table& table,
                           const std::vector<Clause>& clauses) {
  for (const Clause& clause : clauses) {
    if (clause.is_implicit || Allocates(clause) ||
        table.Innermost(clause.range) != nullptr)
      continue;
    for (const Clause& other : clauses) {
      if (other.is_implicit && other.range.Overlaps(clause.range)) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<Place> Rules::OnDevice(Range range) const {
  const Mapping* mapping = table_.Outermost(range);
  if (mapping == nullptr) return std::nullopt;
  return Place{kStructs.Overlaps(range) ? kStructStorage : mapping->id,
               range.begin};
}

// ---- Entry ------------------------------------------------------------------

bool Rules::EnterData(const std::vector<Clause>& clauses) {
  std::vector<Hold> holds;
  return Enter(clauses, Count::kDynamic, holds);
}

bool Rules::BeginRegion(const Operation& operation) {
  Region region = {operation.interface, operation.queue};
  if (!Enter(operation.clauses, Count::kStructured, region.holds)) return false;
  table_.regions.push_back(std::move(region));
  return true;
}

// Storage, then copies, then attaches. A byte is copied in if a clause says so
// and it was absent. Every clause counts once.
bool Rules::Enter(const std::vector<Clause>& clauses, Count count,
                  std::vector<Hold>& holds) {
  Table before = {.mappings = table_.mappings};
  if (LeansOnImplicitClause(before, clauses) ||
      MayMeanAnotherVariable(before, clauses) || !AddWholes(clauses) ||
      !AddMembers(clauses))
    return false;

  for (const Clause& clause : clauses) {
    Hold& hold = holds.emplace_back(Hold{clause});
    if (clause.range.size == 0) continue;
    if (const Mapping* found = table_.Innermost(clause.range)) {
      if (clause.is_pointer_member && !found->is_member) continue;
      Mapping& mapping = table_.MappingWith(found->id);
      ++(count == Count::kStructured ? mapping.structured : mapping.dynamic);
      hold.mapping = mapping.id;
    } else if (clause.action != Action::kNoCreate ||
               !table_.IsAbsent(clause.range)) {
      return false;
    }
  }

  // Clauses on data that was present move nothing, and bring no parent.
  std::vector<Clause> arriving = clauses;
  std::erase_if(arriving, [&](const Clause& clause) {
    return before.Innermost(clause.range) != nullptr;
  });
  DropPointerMembers(table_, before);
  std::vector<Range> copied = Moved(arriving, CopiesIn);
  SubtractPresent(before, copied);
  for (Range range : copied) Upload(range);

  return AdoptWaitingAttachments(arriving, before) &&
         std::all_of(holds.begin(), holds.end(), [&](Hold& hold) {
           return !hold.clause.pointer || Attach(hold);
         });
}

// Absent ranges that overlap become one mapping. It may contain members, but
// nothing else.
bool Rules::AddWholes(const std::vector<Clause>& clauses) {
  std::vector<Range> wanted;
  for (const Clause& clause : clauses) {
    if (!Allocates(clause) || clause.is_member) continue;
    if (table_.Innermost(clause.range) != nullptr) continue;
    Range merged = clause.range;
    std::erase_if(wanted, [&](Range other) {
      if (!other.Overlaps(clause.range)) return false;
      const size_t end = std::max(merged.end(), other.end());
      merged.begin = std::min(merged.begin, other.begin);
      merged.size = end - merged.begin;
      return true;
    });
    wanted.push_back(merged);
  }
  for (Range range : wanted) {
    const bool splits_struct =
        kStructs.Overlaps(range) && (range.begin | range.size) % kStructSize;
    const bool misaligns_pointers =
        range.begin < kFirstArray && range.begin % kPointerSize != 0;
    if (splits_struct || misaligns_pointers) return false;
    for (const Mapping& mapping : table_.mappings) {
      if (!mapping.is_member && mapping.range.Overlaps(range)) return false;
    }
    Add(range);
  }
  return true;
}

bool Rules::AddMembers(const std::vector<Clause>& clauses) {
  for (const Clause& clause : clauses) {
    if (!clause.is_member) continue;
    const Mapping* found = table_.Innermost(clause.range);
    if (found != nullptr && (found->is_member || clause.is_pointer_member))
      continue;
    if (found != nullptr && found->is_users) return false;
    if (found == nullptr && !Allocates(clause)) continue;
    Mapping& member = Add(clause.range);
    member.is_member = true;
    member.is_pointer_member = clause.is_pointer_member;
  }
  return true;
}

// Bytes that were present keep their values; the others are undefined.
Mapping& Rules::Add(Range range) {
  std::vector<Range> fresh = {range};
  for (const Mapping& mapping : table_.mappings) {
    if (!mapping.is_pointer_member) Subtract(mapping.range, fresh);
  }
  if (!fresh.empty()) MayMove(range);
  table_.mappings.push_back({.id = ++table_.last_id, .range = range});
  for (Range part : fresh) {
    steps_.push_back({Step::kUndefine, OnDevice(part), {}, part.size});
  }
  return table_.mappings.back();
}

bool Rules::AdoptWaitingAttachments(const std::vector<Clause>& clauses,
                                    const Table& before) {
  for (Attachment& attachment : table_.attachments) {
    const Range pointer = PointerAt(attachment.pointer);
    if (before.Outermost(pointer) != nullptr || !OnDevice(pointer)) continue;
    if (!ReadPointer(attachment.pointer)) return false;
    const bool is_copyout_alone =
        std::none_of(clauses.begin(), clauses.end(), [&](const Clause& clause) {
          return Allocates(clause) && clause.action != Action::kCopyout &&
                 clause.range.Overlaps(pointer);
        });
    if (is_copyout_alone || table_.FindMapping(attachment.target) == nullptr ||
        memory_.Target(attachment.pointer) != attachment.value) {
      attachment.count = 0;
    } else {
      WriteDeviceAddress(attachment.pointer);
    }
  }
  DropDeadAttachments();
  return true;
}

// ---- Exit -------------------------------------------------------------------

bool Rules::ExitData(const Operation& operation) {
  const Table before = {.mappings = table_.mappings};
  std::vector<Clause> released;
  for (const Clause& clause : operation.clauses) {
    if (clause.pointer &&
        !Detach(*clause.pointer,
                operation.finalize ? Detaching::kFinally : Detaching::kOnce)) {
      return false;
    }
    if (before.IsAbsent(clause.range)) continue;
    const Mapping* found = before.Innermost(clause.range);
    if (found != nullptr && clause.is_pointer_member && !found->is_member)
      continue;
    if (found == nullptr || found->is_users) return false;
    size_t& count = table_.MappingWith(found->id).dynamic;
    count = operation.finalize || count == 0 ? 0 : count - 1;
    released.push_back(clause);
  }
  Leave(released);
  return true;
}

bool Rules::EndRegion() {
  if (table_.regions.empty()) return false;
  const Region region = std::move(table_.regions.back());
  table_.regions.pop_back();
  std::vector<Clause> released;
  for (const auto& [clause, mapping, has_attached] : region.holds) {
    if (has_attached && !Detach(*clause.pointer, Detaching::kOnce))
      return false;
    if (!mapping) continue;
    --table_.MappingWith(*mapping).structured;
    released.push_back(clause);
  }
  Leave(released);
  return true;
}

// A byte is copied out if a clause says so and it is no longer present.
void Rules::Leave(const std::vector<Clause>& released) {
  Table after = {.mappings = table_.mappings};
  std::erase_if(after.mappings, [](const Mapping& mapping) {
    return mapping.structured + mapping.dynamic == 0;
  });
  std::vector<Range> copied = Moved(released, CopiesOut);
  Table staying = after;
  DropPointerMembers(table_, staying);
  SubtractPresent(staying, copied);
  SpareAttachedPointers(copied);
  // Copying these would change nothing, so it can't be counted on to wait.
  for (size_t pointer : detached_) Subtract(PointerAt(pointer), copied);
  for (Range range : copied) Download(range);
  for (const Mapping& mapping : table_.mappings) {
    const bool leaves = after.FindMapping(mapping.id) == nullptr;
    if (leaves && !mapping.is_member && !after.IsAbsent(mapping.range)) {
      MayMove(mapping.range);
    }
  }
  table_.mappings = std::move(after.mappings);
  DropDeadAttachments();
}

void Rules::DropDeadAttachments() {
  std::erase_if(table_.attachments, [&](const Attachment& attachment) {
    return attachment.count == 0 ||
           (!OnDevice(PointerAt(attachment.pointer)) &&
            table_.FindMapping(attachment.target) == nullptr);
  });
}

// ---- Updates and the user's memory ------------------------------------------

bool Rules::Update(const Operation& operation) {
  for (const Clause& clause : operation.clauses) {
    if (clause.range.size == 0) continue;
    std::vector<Range> elements = Elements(clause);
    const auto [lowest, highest] =
        std::minmax_element(elements.begin(), elements.end(),
                            [](Range a, Range b) { return a.begin < b.begin; });
    if (highest->begin >= memory_.size()) return false;
    const Range hull = {lowest->begin, highest->end() - lowest->begin};
    if (operation.if_present && table_.IsAbsent(hull)) continue;
    if (!OnDevice(hull)) return false;
    SpareAttachedPointers(elements);
    for (Range range : elements) {
      clause.action == Action::kDevice ? Upload(range) : Download(range);
    }
  }
  return true;
}

bool Rules::MapData(Range range) {
  const Clause clause = {.action = Action::kCreate, .range = range};
  if (range.size == 0 || !table_.IsAbsent(range) || !AddWholes({clause})) {
    return false;
  }
  Mapping& mapping = table_.mappings.back();
  mapping.dynamic = 1;
  mapping.is_users = mapping.is_handed_out = true;
  std::erase_if(table_.attachments, [&](const Attachment& attachment) {
    return range.Contains(PointerAt(attachment.pointer));
  });
  return true;
}

bool Rules::UnmapData(Range range) {
  const Mapping* found = table_.Outermost(range);
  if (found == nullptr || found->range != range || !found->is_users ||
      found->structured != 0) {
    return false;
  }
  // The program frees the memory, so no work on it may be left.
  steps_.push_back({Step::kUndefine, OnDevice(range), {}, range.size, false});
  table_.MappingWith(found->id).dynamic = 0;
  Leave({});
  return true;
}

void Rules::Upload(Range range) {
  steps_.push_back(
      {Step::kTransfer, OnDevice(range), OnHost(range.begin), range.size});
}

void Rules::Download(Range range) {
  steps_.push_back(
      {Step::kTransfer, OnHost(range.begin), OnDevice(range), range.size});
}

void Rules::MayMove(Range range) {
  for (const Mapping& mapping : table_.mappings) {
    if (mapping.is_member &&
        StructAround(mapping.range.begin).Overlaps(range)) {
      const std::optional<Place> place = OnDevice(mapping.range);
      steps_.push_back({Step::kPatch, place, place, mapping.range.size});
    }
  }
}

}  // namespace libacc::model
