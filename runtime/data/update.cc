#include "runtime/data/update.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "runtime/data/attach.h"
#include "runtime/data/messages.h"
#include "runtime/data/transaction.h"
#include "runtime/shape/runs.h"

namespace libacc {
namespace {

Transfer::Kind KindOf(const UpdateClause& clause) {
  return clause.direction == Direction::kToDevice ? Transfer::Kind::kUpload
                                                  : Transfer::Kind::kDownload;
}

Request RequestOf(const UpdateClause& clause) {
  return {clause.direction == Direction::kToDevice ? "update device"
                                                   : "update self",
          clause.range, clause.name};
}

// Stops listing once a range is absent, which is then the last.
Ranges NamedRanges(const PresentTable& table, const UpdateClause& clause) {
  Ranges ranges;
  bool all_present = true;
  ForEachRun(*clause.shape, [&](ptrdiff_t offset, ptrdiff_t, size_t bytes) {
    if (!all_present) return;
    ranges.push_back({clause.first_element + offset, bytes});
    all_present = table.Find(ranges.back()) != nullptr;
  });
  return Normalize(std::move(ranges));
}

// The dimension to blame is the one with the longest stride of those that lead
// out of the mapping.
std::string BlameDimension(const PresentTable& table,
                           const UpdateClause& clause) {
  const Shape& shape = *clause.shape;
  const Mapping* const mapping =
      table.Find({clause.first_element, shape.element_bytes});
  if (mapping == nullptr) return "The section's first element is not present.";

  std::vector<size_t> order(shape.dimensions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) {
    return std::abs(shape.dimensions[i].to_stride);
  });
  HostRange reach = {clause.first_element, shape.element_bytes};
  for (const size_t i : order) {
    const Shape::Dimension& dimension = shape.dimensions[i];
    reach =
        reach.Hull({reach.begin + (dimension.count - 1) * dimension.to_stride,
                    reach.size});
    if (!mapping->host.Contains(reach)) {
      return absl::StrCat("The section leaves the mapping in dimension ", i + 1,
                          " (", dimension.count, " elements, ",
                          dimension.to_stride, " bytes apart).");
    }
  }
  return "";
}

absl::Status Refuse(Transaction& transaction, const UpdateClause& clause) {
  const PresentTable& table = transaction.table();
  const bool absent = table.Overlapping(clause.range).empty();
  if (absent && clause.presence == UpdateClause::Presence::kOptional) {
    return absl::OkStatus();
  }
  if (absent) return NotPresentError(transaction, RequestOf(clause));
  return NotPresentError(transaction, RequestOf(clause),
                         clause.shape != nullptr ? BlameDimension(table, clause)
                         : clause.advice != nullptr ? clause.advice
                                                    : "");
}

void CopyInside(Transaction& transaction, const Mapping& mapping,
                const UpdateClause& clause) {
  if (clause.shape != nullptr) {
    CopyElements(transaction, mapping, clause.range, *clause.shape,
                 clause.first_element - clause.range.begin, KindOf(clause),
                 clause.name);
  } else if (transaction.attachments().AnyPointerIn(clause.range)) {
    CopyAroundPointers(transaction, mapping, {clause.range}, KindOf(clause));
  } else {
    Transfer& transfer =
        transaction.Add(KindOf(clause), WhoSees(mapping), clause.range,
                        mapping.ToDevice(clause.range.begin));
    if (clause.name != nullptr) transfer.name = clause.name;
  }
}

// Only the named elements need be present: each row may be a mapping of its
// own.
absl::Status CopyAcrossMappings(Transaction& transaction,
                                const UpdateClause& clause) {
  const PresentTable& table = transaction.table();
  // A section that is plainly too long is refused without visiting its rows.
  const size_t element = clause.shape->element_bytes;
  if (table.Find({clause.range.begin, element}) == nullptr ||
      table.Find({clause.range.end() - element, element}) == nullptr) {
    return Refuse(transaction, clause);
  }
  for (const HostRange range : NamedRanges(table, clause)) {
    const Mapping* const mapping = table.Find(range);
    if (mapping == nullptr) return Refuse(transaction, clause);
    CopyAroundPointers(transaction, *mapping, {range}, KindOf(clause));
  }
  return absl::OkStatus();
}

absl::Status Plan(Transaction& transaction, const UpdateClause& clause) {
  const PresentTable& table = transaction.table();
  if (const Mapping* mapping = table.Find(clause.range)) {
    CopyInside(transaction, *mapping, clause);
    return absl::OkStatus();
  }
  return clause.shape != nullptr ? CopyAcrossMappings(transaction, clause)
                                 : Refuse(transaction, clause);
}

}  // namespace

absl::Status Update(DataEnvironment& environment,
                    absl::Span<const UpdateClause> clauses, QueueId queue) {
  const EventScope scope([&] {
    return Event{.kind = EventKind::kUpdate,
                 .device_id = environment.services().id,
                 .queue = queue};
  });
  Transaction transaction(environment, queue);
  transaction.AwaitTransits([&](HostRange busy) {
    return std::ranges::any_of(clauses, [&](const UpdateClause& clause) {
      return clause.range.Overlaps(busy);
    });
  });
  for (const UpdateClause& clause : clauses) {
    if (!clause.range.empty()) RETURN_IF_ERROR(Plan(transaction, clause));
  }
  return transaction.CommitWithoutTransit();
}

absl::StatusOr<UpdateClause> SectionClause(HostAddress first_element,
                                           const Shape& shape,
                                           Direction direction) {
  ASSIGN_OR_RETURN(const Footprint footprint, Measure(shape));
  const HostRange span = {first_element + footprint.to.lowest,
                          footprint.to.size};
  if (span.wraps() || span.begin > first_element) {
    return absl::InvalidArgumentError(
        absl::StrCat("the section at ", ToString(first_element),
                     " reaches outside the address space"));
  }
  return UpdateClause{.range = span,
                      .direction = direction,
                      .shape = &shape,
                      .first_element = first_element};
}

}  // namespace libacc
