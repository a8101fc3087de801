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
    const HostRange target = {LoadPointer(clause.pointer.begin) + clause.bias,
                              1};
    return !target.begin || (!is_named(target) && !is_present(target));
  };
  auto& pointers = clauses.pointers;
  pointers.erase(std::remove_if(pointers.begin(), pointers.end(), is_idle),
                 pointers.end());
}

// A kernel writes through its translations, attachments and shared scalars. The
// region around several launches has only the flags of its data.
bool IsWritten(const Clauses& clauses, HostRange range) {
  const HostRange with_end = {range.begin, range.size + 1};
  const auto by_data = [&](const DataClause& other) {
    return !other.is_unwritten && other.range.Overlaps(range) &&
           (other.is_scalar || other.implicit || clauses.translations.empty());
  };
  const auto by_translation = [&](const Translation& other) {
    const HostAddress value = LoadPointer(other.cell);
    return !other.is_unwritten &&
           (range.Contains(other.anchor) || range.Contains(value) ||
            (other.may_be_end && with_end.Contains(value)));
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

// Such data may travel with the launch, and then more quickly if it is only
// read.
bool IsSmallAndSaidUnwritten(const Clauses& clauses, const DataClause& clause) {
  constexpr size_t kSmallBytes = 256;
  const auto only_reads_it = [&](const Translation& translation) {
    return translation.is_unwritten &&
           clause.range.Contains(translation.anchor);
  };
  return clause.range.size <= kSmallBytes && Creates(clause.action) &&
         (clause.is_unwritten ||
          std::ranges::any_of(clauses.translations, only_reads_it));
}

void SettleUnwritten(Clauses& clauses) {
  absl::InlinedVector<DataClause*, 32> unwritten;
  for (DataClause& clause : clauses.data) {
    const bool may_gain = clause.implicit
                              ? clause.is_unwritten
                              : IsSmallAndSaidUnwritten(clauses, clause);
    if (may_gain && !IsWritten(clauses, clause.range))
      unwritten.push_back(&clause);
  }
  for (DataClause& clause : clauses.data) clause.is_unwritten = false;
  for (DataClause* clause : unwritten) {
    clause->is_unwritten = true;
    if (clause->implicit && clause->action == Action::kCopy)
      clause->action = Action::kCopyIn;
  }
}

}  // namespace

void SettleImplicit(Clauses& clauses, IsPresent is_present) {
  ChoosePresentPointers(clauses, is_present);
  DropIdlePointers(clauses, is_present);
  SettleUnwritten(clauses);
}

}  // namespace libacc::facts
