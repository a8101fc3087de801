#include "runtime/clause/plan.h"

#include <algorithm>
#include <utility>

#include "runtime/clause/section.h"

namespace libacc {
namespace {

template <typename Predicate>
Ranges BytesOf(absl::Span<const DataClause> clauses, Predicate wanted) {
  Ranges ranges;
  for (const DataClause& clause : clauses) {
    if (wanted(clause)) ranges.push_back(clause.range);
  }
  return Normalize(std::move(ranges));
}

// The bytes that explicit clauses keep from `implied`. Elements with gaps may
// as well be sent with the rest, unless they must start as zeros.
Ranges BytesNamed(absl::Span<const DataClause> clauses, const Ranges& implied,
                  Direction direction) {
  Ranges named;
  for (const DataClause& clause : clauses) {
    if (clause.implicit) continue;
    if (clause.elements == nullptr) {
      named.push_back(clause.range);
    } else if ((direction == Direction::kToHost || clause.zero) &&
               !Intersect(implied, clause.range).empty()) {
      const Ranges runs = RunsOf(clause.range.begin, *clause.elements);
      named.insert(named.end(), runs.begin(), runs.end());
    }
  }
  return Normalize(std::move(named));
}

bool IsSatisfied(const DataClause& present,
                 absl::Span<const DataClause> clauses) {
  const Ranges created = BytesOf(clauses, [&](const DataClause& clause) {
    return Creates(clause.action) && (present.implicit || !clause.implicit);
  });
  return std::ranges::any_of(
      created, [&](HostRange range) { return range.Contains(present.range); });
}

}  // namespace

Ranges BytesMoved(absl::Span<const DataClause> clauses, Direction direction) {
  const auto is_dense = [&](const DataClause& clause) {
    return clause.elements == nullptr || direction == Direction::kToDevice;
  };
  Ranges moved = BytesOf(clauses, [&](const DataClause& clause) {
    return !clause.implicit && is_dense(clause) &&
           Moves(clause.action, direction);
  });
  if (std::ranges::none_of(clauses, &DataClause::implicit)) return moved;

  Ranges implied;
  for (const DataClause& clause : clauses) {
    if (!clause.implicit || !Moves(clause.action, direction)) continue;
    if (is_dense(clause)) {
      implied.push_back(clause.range);
    } else if (!CopiesOutElements(clause, clauses)) {
      const Ranges runs = RunsOf(clause.range.begin, *clause.elements);
      implied.insert(implied.end(), runs.begin(), runs.end());
    }
  }
  implied = Normalize(std::move(implied));
  const Ranges named = BytesNamed(clauses, implied, direction);
  for (const HostRange range : Subtract(implied, named)) moved.push_back(range);
  return Normalize(std::move(moved));
}

bool CopiesOutElements(const DataClause& clause,
                       absl::Span<const DataClause> clauses) {
  const auto has_a_say = [&](const DataClause& other) {
    return !other.implicit && other.range.Overlaps(clause.range);
  };
  return clause.elements != nullptr &&
         Moves(clause.action, Direction::kToHost) &&
         !(clause.implicit && std::ranges::any_of(clauses, has_a_say));
}

Ranges BytesZeroed(absl::Span<const DataClause> clauses) {
  if (std::ranges::none_of(clauses, &DataClause::zero)) return {};
  return Subtract(
      BytesOf(clauses, [](const DataClause& clause) { return clause.zero; }),
      BytesMoved(clauses, Direction::kToDevice));
}

bool IsOnlyCopiedOut(absl::Span<const DataClause> clauses, HostRange range) {
  return std::ranges::none_of(clauses, [&](const DataClause& clause) {
    return Creates(clause.action) && clause.action != Action::kCopyOut &&
           clause.range.Overlaps(range);
  });
}

absl::InlinedVector<Storage, 4> PlanStorage(
    absl::Span<const DataClause> absent) {
  absl::InlinedVector<const DataClause*, 4> creating;
  for (const DataClause& clause : absent) {
    if (Creates(clause.action)) creating.push_back(&clause);
  }
  std::ranges::sort(creating, {}, [](const DataClause* clause) {
    return clause->range.begin;
  });

  absl::InlinedVector<Storage, 4> plan;
  for (const DataClause* clause : creating) {
    if (plan.empty() || !plan.back().range.Overlaps(clause->range)) {
      plan.push_back({clause->range, clause->parent, clause});
      continue;
    }
    Storage& storage = plan.back();
    storage.range = storage.range.Hull(clause->range);
    storage.parent = std::min(storage.parent, clause->parent);
    if (clause->range.size > storage.clause->range.size) {
      storage.clause = clause;
    }
  }
  return plan;
}

const DataClause* FindUnsatisfied(absl::Span<const DataClause> absent) {
  const DataClause* lowest = nullptr;
  for (const DataClause& clause : absent) {
    if (clause.action == Action::kPresent && !IsSatisfied(clause, absent) &&
        (lowest == nullptr || clause.range.begin < lowest->range.begin)) {
      lowest = &clause;
    }
  }
  return lowest;
}

}  // namespace libacc
