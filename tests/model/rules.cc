#include "tests/model/rules.h"

#include <algorithm>
#include <cstddef>
#include <memory>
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

// 2.7.8, 2.7.9. A byte that another clause copies in is not zeroed.
std::vector<Range> Zeroed(const std::vector<Clause>& clauses,
                          const std::vector<Range>& copied) {
  std::vector<Range> ranges;
  for (const Clause& clause : clauses) {
    if (clause.is_zeroed && Allocates(clause)) ranges.push_back(clause.range);
  }
  for (Range range : copied) Subtract(range, ranges);
  return ranges;
}

// Explicit clauses are settled first, so an implicit one can't satisfy them. An
// implicit clause that only looks for data is content with a part of it.
bool LeansOnImplicitClause(const Table& table,
                           const std::vector<Clause>& clauses) {
  for (const Clause& clause : clauses) {
    if (Allocates(clause) || table.Innermost(clause.range) != nullptr) continue;
    if (clause.is_implicit) return true;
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
  table_.regions.push_back(std::make_shared<Region>(std::move(region)));
  return true;
}

// 2.7.5 to 2.7.10: storage, then copies, then attaches. A byte is copied in if
// a clause says so and it was absent. Every clause counts once.
bool Rules::Enter(const std::vector<Clause>& clauses, Count count,
                  std::vector<Hold>& holds) {
  const Table before = {.mappings = table_.mappings};
  if (LeansOnImplicitClause(before, clauses) || !AddWholes(clauses) ||
      !AddMembers(clauses)) {
    return false;
  }

  for (const Clause& clause : clauses) {
    Hold& hold = holds.emplace_back(Hold{clause});
    if (clause.range.size == 0) continue;
    if (const Mapping* found = table_.Innermost(clause.range)) {
      Mapping& mapping = table_.MappingWith(found->id);
      ++(count == Count::kStructured ? mapping.structured : mapping.dynamic);
      hold.mapping = mapping.id;
    } else if (clause.action != Action::kNoCreate) {
      return false;  // 2.7.3, which has no error for no_create.
    }
  }

  // Clauses on data that was present move nothing, and bring no parent.
  std::vector<Clause> arriving = clauses;
  std::erase_if(arriving, [&](const Clause& clause) {
    return before.Innermost(clause.range) != nullptr;
  });
  std::vector<Range> copied = Moved(arriving, CopiesIn);
  std::vector<Range> zeroed = Zeroed(arriving, copied);
  SubtractPresent(before, copied);
  SubtractPresent(before, zeroed);
  for (Range range : copied) Upload(range);
  for (Range range : zeroed) {
    steps_.push_back({Step::kZero, OnDevice(range), {}, range.size});
  }

  return NoteArrivals(arriving, zeroed, before) &&
         std::ranges::all_of(holds, [&](Hold& hold) {
           return !hold.clause.pointer || Attach(hold, holds);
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
    const auto splits_pointer = [](size_t edge) {
      return edge < kFirstArray && edge % kPointerSize != 0;
    };
    if (splits_struct || splits_pointer(range.begin) ||
        splits_pointer(range.end())) {
      return false;
    }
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
    if (found != nullptr && found->is_member) continue;
    if (found != nullptr && found->is_users) return false;
    if (found == nullptr && !Allocates(clause)) continue;
    Add(clause.range).is_member = true;
  }
  return true;
}

// Bytes that were present keep their values; the others are undefined.
Mapping& Rules::Add(Range range) {
  std::vector<Range> fresh = {range};
  SubtractPresent(table_, fresh);
  if (!fresh.empty()) MayMove(range);
  table_.mappings.push_back({.id = ++table_.last_id, .range = range});
  for (Range part : fresh) {
    steps_.push_back({Step::kUndefine, OnDevice(part), {}, part.size});
  }
  return table_.mappings.back();
}

// ---- Exit -------------------------------------------------------------------

// 2.7.8, 2.7.11 and 2.7.13.
bool Rules::ExitData(const Operation& operation) {
  const Detaching as_asked =
      operation.finalize ? Detaching::kImmediately : Detaching::kOnce;
  // At dynamic count 0 a clause takes no action, and so detaches nothing.
  std::vector<Clause> acting;
  for (const Clause& clause : operation.clauses) {
    const Range range = clause.range;
    if (clause.action == Action::kDetach || HasDynamicCount(range)) {
      acting.push_back(clause);
    } else if (!table_.IsAbsent(range) && table_.Innermost(range) == nullptr) {
      return false;
    } else if (clause.pointer && !ReadPointer(*clause.pointer)) {
      return false;
    }
    // Whether a section of no length is present is open.
    if (clause.pointer && clause.action != Action::kDetach && range.size == 0 &&
        (operation.finalize || !HasDynamicCount(range))) {
      return false;
    }
  }

  for (const Clause& clause : acting) {
    if (clause.range.size == 0) continue;
    Mapping& mapping = table_.MappingWith(table_.Innermost(clause.range)->id);
    mapping.dynamic =
        operation.finalize || mapping.dynamic == 0 ? 0 : mapping.dynamic - 1;
    if (mapping.is_users && mapping.dynamic == 0) return false;  // 3.2.21
  }

  // `finalize` is for the pointers of detach clauses alone (2.6.6). libacc adds
  // those whose target leaves, which no valid program can follow any more.
  for (const Clause& clause : acting) {
    if (!clause.pointer) continue;
    const bool keeps_target =
        clause.action != Action::kDetach && Stays({clause.range.begin, 1});
    if (!Detach(*clause.pointer, keeps_target ? Detaching::kOnce : as_asked)) {
      return false;
    }
  }

  // Two clauses on the same data act as one, in either order.
  Leave(operation.clauses);
  return true;
}

bool Rules::EndRegion() {
  if (table_.regions.empty()) return false;
  const std::shared_ptr<const Region> region = table_.regions.back();
  table_.regions.pop_back();

  std::vector<Clause> released;
  for (const Hold& hold : region->holds) {
    if (!hold.mapping) continue;
    --table_.MappingWith(*hold.mapping).structured;
    released.push_back(hold.clause);
  }
  for (const Hold& hold : region->holds) {
    const Detaching detaching =
        hold.is_remembered ? Detaching::kOnce : Detaching::kCounterOnly;
    if (hold.detaches && !Detach(*hold.clause.pointer, detaching)) return false;
  }
  Leave(released);
  return true;
}

// Whether the bytes are still present once the counts have fallen.
bool Rules::Stays(Range range) const {
  return std::ranges::any_of(table_.mappings, [&](const Mapping& mapping) {
    return mapping.range.Contains(range) &&
           mapping.structured + mapping.dynamic != 0;
  });
}

bool Rules::HasDynamicCount(Range range) const {
  const Mapping* mapping =
      table_.Innermost({range.begin, std::max<size_t>(range.size, 1)});
  return mapping != nullptr && mapping->dynamic != 0;
}

// The copyout and delete actions of 2.7.2. A byte is copied out if a clause
// says so and it is no longer present. Both actions first detach the pointers
// in the data, so the host keeps its own, and no attachment outlives them.
void Rules::Leave(const std::vector<Clause>& released) {
  Table after = {.mappings = table_.mappings};
  if (std::erase_if(after.mappings, [](const Mapping& mapping) {
        return mapping.structured + mapping.dynamic == 0;
      }) == 0) {
    return;
  }

  std::vector<Clause> present = released;
  std::erase_if(present,
                [&](const Clause& clause) { return !OnDevice(clause.range); });
  std::vector<Range> copied = Moved(present, CopiesOut);
  SubtractPresent(after, copied);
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
  std::erase_if(table_.attachments, [&](const Attachment& attachment) {
    return !OnDevice(PointerAt(attachment.pointer));
  });
  NoteDepartures();
}

bool Rules::Expire(Range range) {
  for (Mapping& mapping : table_.mappings) {
    if (!mapping.range.Overlaps(range)) continue;
    if (!range.Contains(mapping.range) || mapping.structured != 0 ||
        mapping.is_users) {
      return false;
    }
    mapping.dynamic = 0;
  }
  Leave({});
  return true;
}

// ---- Updates and the user's memory ------------------------------------------

// 2.14.4. By 2.6.8 an attached pointer makes it undefined; libacc spares those.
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
    if (clause.action == Action::kDevice && !NoteUploads(elements))
      return false;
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
  std::erase_if(table_.remembered, [&](const Attachment& late) {
    return range.Contains(PointerAt(late.pointer));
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
      {Step::kDownload, OnHost(range.begin), OnDevice(range), range.size});
}

// Members keep their struct's storage alive, and it is used again around them.
void Rules::MayMove(Range range) {
  for (const Mapping& mapping : table_.mappings) {
    const Range whole = StructAround(mapping.range.begin);
    if (mapping.is_member && whole.Overlaps(range)) {
      const Place place = {kStructStorage, whole.begin};
      steps_.push_back({Step::kPatch, place, place, whole.size});
    }
  }
}

}  // namespace libacc::model
