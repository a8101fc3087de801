// The short way into and out of a data region whose arrays are present before
// and after it. Every routine of a large code may open one.

#ifndef RUNTIME_DATA_PRESENT_REGION_H_
#define RUNTIME_DATA_PRESENT_REGION_H_

#include <algorithm>
#include <cstddef>
#include <optional>

#include "absl/types/span.h"
#include "runtime/data/enter.h"
#include "runtime/data/region.h"
#include "runtime/data/transaction.h"

namespace libacc {

// Counts the clauses from `first` on, of whatever action. False if one is
// absent.
template <typename ClauseAt>
[[gnu::noinline]] bool HoldOtherClauses(PresentTable& table, size_t first,
                                        ClauseAt clause_at, Region& region) {
  const absl::Span<Mapping*> held = absl::MakeSpan(region.held);
  for (size_t i = first; i < held.size(); ++i) {
    const std::optional<DataClause> clause = clause_at(i);
    held[i] = clause ? CountedMapping(table, *clause) : nullptr;
    if (held[i] == nullptr || held[i]->is_member()) {
      for (Mapping* mapping : held.first(i)) --mapping->structured;
      region.Clear();
      return false;
    }
    ShareAmongQueues(*held[i]);
    ++held[i]->structured;
    if (Moves(clause->action, Direction::kToHost)) region.Keep(*clause);
  }
  // An implicit copy spares the bytes that any other clause names.
  if (std::ranges::any_of(region.clauses, &DataClause::implicit)) {
    for (size_t i = 0; i < held.size(); ++i) {
      const std::optional<DataClause> clause = clause_at(i);
      if (clause && !clause->implicit &&
          !Moves(clause->action, Direction::kToHost)) {
        region.Keep(*clause);
      }
    }
  }
  return true;
}

// Does what BeginRegion would, if that is only to count. Otherwise it returns
// false. `clause_at(i)` gives a plain array's clause, or nothing if there is
// more to it. The pointers must need no attach. Only `region.held` may have
// contents.
template <typename ClauseAt>
bool BeginPresentRegion(DataEnvironment& environment, size_t count,
                        ClauseAt clause_at,
                        absl::Span<const PointerClause> pointers,
                        Region& region) {
  LockedEnvironment locked(environment);
  if (!locked.MayTakeShortWay()) return false;

  PresentTable& table = locked.table();
  for (const PointerClause& clause : pointers) {
    if (clause.if_absent != PointerClause::IfAbsent::kIgnore ||
        table.Find(clause.pointer) != nullptr) {
      return false;
    }
  }
  if (region.held.size() != count) region.held.resize(count);
  Mapping** const held = region.held.data();

  // This loop calls nothing, so its values stay in registers.
  size_t next = 0;
  if (!table.has_members()) {
    for (; next < count; ++next) {
      const std::optional<DataClause> clause = clause_at(next);
      if (!clause || Moves(clause->action, Direction::kToHost)) break;
      Mapping* const mapping = table.RecallOnly(clause->range);
      if (mapping == nullptr) break;
      ShareAmongQueues(*mapping);
      ++mapping->structured;
      held[next] = mapping;
    }
  }
  return next == count || HoldOtherClauses(table, next, clause_at, region);
}

// Does what EndRegion would, if that is only to count; or else nothing.
inline bool EndPresentRegion(DataEnvironment& environment,
                             const Region& region) {
  if (!region.attached.empty() || !region.blocks.empty()) return false;
  LockedEnvironment locked(environment);
  if (!locked.MayTakeShortWay()) return false;

  const absl::Span<Mapping* const> held = region.held;
  for (size_t i = 0; i < held.size(); ++i) {
    if (held[i] == nullptr) continue;
    --held[i]->structured;
    if (held[i]->is_unreferenced()) [[unlikely]] {
      for (Mapping* mapping : held.first(i + 1)) {
        if (mapping != nullptr) ++mapping->structured;
      }
      return false;
    }
  }
  return true;
}

}  // namespace libacc

#endif  // RUNTIME_DATA_PRESENT_REGION_H_
