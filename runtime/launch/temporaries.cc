#include "runtime/launch/temporaries.h"

#include <algorithm>

#include "runtime/data/attach.h"

namespace libacc {
namespace {

constexpr size_t kMaxBytes = 256;
// A kernel's parameters hold 4 KiB, with the slots and the descriptors.
constexpr size_t kMaxTotalBytes = 2048;

using Claims = absl::InlinedVector<HostRange, 64>;

bool IsSmallCopyIn(const DataClause& clause) {
  return clause.range.size <= kMaxBytes && !clause.parent &&
         clause.elements == nullptr &&
         Moves(clause.action, Direction::kToDevice) &&
         clause.alignment <= Arguments::AlignmentOf(clause.range.size);
}

// All the bytes that the construct refers to, as often as it does.
Claims ClaimsOf(LockedEnvironment& locked, const ComputeConstruct& construct) {
  Claims claims;
  const auto claim_both_ends = [&](const PointerClause& clause) {
    claims.push_back(clause.pointer);
    claims.push_back({LoadPointer(clause.pointer.begin) + clause.bias, 1});
  };
  for (const DataClause& clause : construct.directive.data) {
    claims.push_back(clause.range);
  }
  for (const PointerClause& clause : construct.directive.pointers) {
    // A pointer that is absent and stays so leaves its target alone.
    const auto holds = [&](const DataClause& data) {
      return data.range.Overlaps(clause.pointer);
    };
    if (clause.if_absent != PointerClause::IfAbsent::kIgnore ||
        locked.table().Find(clause.pointer) != nullptr ||
        std::ranges::any_of(construct.directive.data, holds)) {
      claim_both_ends(clause);
    }
  }
  for (const PointerCell& cell : construct.cells) {
    if (locked.table().Find(cell.pointer.pointer) != nullptr) {
      claim_both_ends(cell.pointer);
    } else {
      claims.push_back(cell.pointer.pointer);
    }
  }
  for (const PartialStruct& partial : construct.structs) {
    claims.push_back(HostRange::Between(partial.base, partial.named.end()));
  }
  for (const Link& link : locked.links()) claims.push_back(link.variable);
  return claims;
}

// The bytes that are claimed more than once.
Ranges Contested(Claims claims) {
  std::ranges::sort(claims, {}, &HostRange::begin);
  Ranges contested;
  HostAddress reached;
  for (const HostRange claim : claims) {
    if (claim.begin < reached) {
      contested.push_back(
          HostRange::Between(claim.begin, std::min(reached, claim.end())));
    }
    reached = std::max(reached, claim.end());
  }
  return Normalize(std::move(contested));
}

// An attachment may also be left over from a struct that lay there before.
bool IsLateParent(LockedEnvironment& locked, HostRange range) {
  const Attachments& attachments = locked.attachments();
  return attachments.AnyPointerIn(range) &&
         std::ranges::any_of(attachments.WithPointerIn(range),
                             [&](const Attachment& attachment) {
                               return range.Contains(attachment.pointer) &&
                                      IsCurrent(attachment);
                             });
}

}  // namespace

void FindTemporaries(LockedEnvironment& locked,
                     const ComputeConstruct& construct,
                     DividedClauses& divided) {
  const absl::Span<const DataClause> clauses = construct.directive.data;
  if (std::ranges::none_of(clauses, IsSmallCopyIn)) {
    divided.mapped.assign(clauses.begin(), clauses.end());
    return;
  }

  const PresentTable& table = locked.table();
  const Ranges contested = Contested(ClaimsOf(locked, construct));
  size_t total = 0;
  for (const DataClause& clause : clauses) {
    const HostRange range = clause.range;
    const bool is_temporary =
        IsSmallCopyIn(clause) && (clause.is_scalar || total < kMaxTotalBytes) &&
        !table.OverlapsAny(range) && Intersect(contested, range).empty() &&
        !IsLateParent(locked, range);
    if (is_temporary) total += range.size;
    (is_temporary ? divided.temporary : divided.mapped).push_back(clause);
  }
}

}  // namespace libacc
