#include "runtime/facts/implicit.h"

#include <algorithm>

namespace libacc::facts {
namespace {

void ChoosePresentPointers(Clauses& clauses, IsPresent is_present) {
  for (const auto& [index, pointer] : clauses.present_pointers) {
    DataClause& clause = clauses.data[index];
    if (!is_present(clause.range) && is_present(pointer))
      clause.range = pointer;
  }
}

// An implicit pointer's own address may be invalid, so it is read last.
void DropIdlePointers(Clauses& clauses, IsPresent is_present) {
  const auto is_named = [&](HostRange range) {
    return std::ranges::any_of(clauses.data, [&](const DataClause& clause) {
      return clause.action != Action::kNoCreate && clause.range.Contains(range);
    });
  };
  const auto is_idle = [&](const PointerClause& clause) {
    if (!clause.implicit) return false;
    if (is_present(clause.pointer)) return false;
    if (!is_named(clause.pointer)) return true;
    const HostRange target = {LoadPointer(clause.pointer.begin), 1};
    return !target.begin || (!is_named(target) && !is_present(target));
  };
  auto& pointers = clauses.pointers;
  pointers.erase(std::remove_if(pointers.begin(), pointers.end(), is_idle),
                 pointers.end());
}

bool IsWrittenByAnotherName(const Clauses& clauses, HostRange range) {
  const auto by_data = [&](const DataClause& other) {
    return !other.is_unwritten && other.range.Overlaps(range);
  };
  const auto by_translation = [&](const Translation& other) {
    return !other.is_unwritten && (range.Contains(other.anchor) ||
                                   range.Contains(LoadPointer(other.cell)));
  };
  // A pointer that is no member reaches the kernel by a translation.
  const auto by_attachment = [&](const PointerClause& other) {
    if (other.section) {
      return range.Contains(other.section) &&
             other.if_absent == PointerClause::IfAbsent::kRemember;
    }
    return range.Contains(LoadPointer(other.pointer.begin) + other.bias);
  };
  return std::ranges::any_of(clauses.data, by_data) ||
         std::ranges::any_of(clauses.translations, by_translation) ||
         std::ranges::any_of(clauses.pointers, by_attachment);
}

// The rows of an array of pointers may be too many to compare with each other.
void SettleUnwritten(Clauses& clauses) {
  constexpr size_t kMostCompared = 256;
  absl::InlinedVector<DataClause*, 8> written;
  for (DataClause& clause : clauses.data) {
    // Only a temporary or an implicit copy has anything to gain.
    if (!clause.is_unwritten || !(clause.implicit || Creates(clause.action)))
      continue;
    if ((!clause.implicit && clauses.data.size() > kMostCompared) ||
        IsWrittenByAnotherName(clauses, clause.range)) {
      written.push_back(&clause);
    } else if (clause.implicit && clause.action == Action::kCopy) {
      clause.action = Action::kCopyIn;
    }
  }
  for (DataClause* clause : written) clause->is_unwritten = false;
}

}  // namespace

void SettleImplicit(Clauses& clauses, IsPresent is_present) {
  ChoosePresentPointers(clauses, is_present);
  DropIdlePointers(clauses, is_present);
  SettleUnwritten(clauses);
}

}  // namespace libacc::facts
