// The entry point of `update`.

#include "runtime/data/update.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <forward_list>
#include <optional>

#include "absl/strings/str_cat.h"
#include "runtime/base/call_site.h"
#include "runtime/gcc/declared_lifetimes.h"
#include "runtime/gcc/descriptor.h"
#include "runtime/gcc/queue_arguments.h"
#include "runtime/process/directives.h"

namespace libacc::gcc {
namespace {

class UpdateDecoder {
 public:
  UpdateDecoder(ThreadState& thread, const MapEntries& entries)
      : thread_(thread), entries_(entries) {
    for (size_t i = 0; i < entries.count; ++i) Decode(i);
    RefuseIfOrderMatters();
  }

  absl::Span<const UpdateClause> clauses() const { return clauses_; }

 private:
  using Presence = UpdateClause::Presence;

  void Decode(size_t index) {
    switch (entries_[index].kind) {
      case Kind::kTo:
        return Add(index, Direction::kToDevice, Presence::kOptional);
      case Kind::kFrom:
        return Add(index, Direction::kToHost, Presence::kOptional);
      case Kind::kForceTo:
        return Add(index, Direction::kToDevice, Presence::kRequired);
      case Kind::kForceFrom:
        return Add(index, Direction::kToHost, Presence::kRequired);
      case Kind::kPointer:
      case Kind::kAlwaysPointer:
      case Kind::kDescriptor:
      case Kind::kStruct:
      case Kind::kZeroLength:
        return;
      default:
        FailWithKind(entries_[index]);
    }
  }

  void Add(size_t index, Direction direction, Presence presence) {
    const MapEntry entry = entries_[index];
    size_t rounding = entries_.Is(index + 1, Kind::kPointer) ? SIZE_MAX : 0;
    if (entries_.Is(index + 1, Kind::kDescriptor) && entry.address) {
      const auto array = ReadDescriptor(entries_[index + 1].range());
      if (array.has_value() && array->nominal_size == 0) return;
      if (AddStrided(index, direction)) return;
      if (array.has_value()) RefuseIfInterleaved(entry, *array);
      rounding = array.has_value() ? RoundingOf(*array) : SIZE_MAX;
    }
    clauses_.push_back(
        {.range =
             Clamp(NamedRange(entry.address.pointer(), entry.size), rounding),
         .direction = direction,
         .presence = presence,
         .advice =
             "GCC rounds a section with gaps up to whole rows; the "
             "wrappers acc-gcc, acc-g++ and acc-gfortran keep it exact."});
  }

  // GCC reverses the clauses in C, and sorts them in Fortran.
  void RefuseIfOrderMatters() const {
    for (const UpdateClause& upload : clauses_) {
      if (upload.direction != Direction::kToDevice || upload.shape != nullptr)
        continue;
      for (const UpdateClause& other : clauses_) {
        if (other.direction == Direction::kToHost && other.shape == nullptr &&
            other.range.Overlaps(upload.range) &&
            thread_.device().environment().OverlapsAny(
                other.range.Intersection(upload.range))) {
          FailForLackOfFacts(
              absl::StrCat("which comes first, `self` or `device`, for ",
                           ToString(other.range.Intersection(upload.range))));
        }
      }
    }
  }

  // A section that is rounded up to whole columns runs past its array by no
  // more than it starts inside it.
  HostRange Clamp(HostRange range, size_t rounding) const {
    if (rounding == 0 || range.empty()) return range;
    const HostRange present =
        thread_.device().environment().ExtentAround(range.begin);
    if (present.empty() || present.Contains(range)) return range;
    const size_t excess = range.end() - present.end();
    return excess <= std::min(rounding, range.begin - present.begin)
               ? range.Intersection(present)
               : range;
  }

  // Through a pointer to a component, GCC measures a section as if the other
  // components were not there.
  void RefuseIfInterleaved(const MapEntry& entry,
                           const DescribedArray& array) const {
    if (array.is_of_component && entry.size > array.shape.element_bytes &&
        thread_.device().environment().OverlapsAny({entry.address, 1})) {
      FailForLackOfFacts(absl::StrCat(
          "which elements of the section at ", ToString(entry.address),
          " are meant, in a pointer to a component"));
    }
  }

  // gfortran rounds a section up to whole columns, past the array's end.
  static size_t RoundingOf(const DescribedArray& array) {
    const size_t column = std::abs(array.shape.dimensions.back().to_stride);
    return column - std::min(column, array.shape.element_bytes);
  }

  // When all of a pointer array is named, its descriptor tells the true
  // strides.
  bool AddStrided(size_t index, Direction direction) {
    const MapEntry entry = entries_[index];
    std::optional<DescribedArray> array =
        StridedArrayOf(entries_[index + 1].range(), entry.range());
    if (!array.has_value()) return false;
    shapes_.push_front(std::move(array->shape));
    const absl::StatusOr<UpdateClause> clause =
        SectionClause(entry.address, shapes_.front(), direction);
    if (!clause.ok() ||
        !thread_.device().environment().Locate(clause->range).device) {
      return false;
    }
    clauses_.push_back(*clause);
    return true;
  }

  ThreadState& thread_;
  const MapEntries& entries_;
  absl::InlinedVector<UpdateClause, 8> clauses_;
  std::forward_list<Shape> shapes_;
};

[[gnu::flatten]] bool UpdateOneRow(ThreadState& thread,
                                   const MapEntries& entries, QueueId queue) {
  if (entries.count != 1) return false;
  const MapEntry entry = entries[0];
  const bool is_upload =
      entry.kind == Kind::kForceTo || entry.kind == Kind::kTo;
  const bool is_download =
      entry.kind == Kind::kForceFrom || entry.kind == Kind::kFrom;
  return (is_upload || is_download) &&
         UpdatePresentRow(thread, entry.range(),
                          is_upload ? Direction::kToDevice : Direction::kToHost,
                          queue);
}

}  // namespace

extern "C" void GOACC_update(int flags, size_t count, void** addresses,
                             const size_t* sizes, const uint16_t* kinds,
                             int async, int wait_count, ...) {
  LIBACC_ENTRY_POINT("update");
  if (StaysOnHost(flags)) return;
  ThreadState& thread = BeginDirective();
  if (wait_count == 0 && UpdateOneRow(thread, {count, addresses, sizes, kinds},
                                      thread.Queue(async)))
    return;
  LIBACC_READ_WAITS(waits, wait_count);
  const bool moves_data = !thread.device().shares_memory();
  const MapEntries entries = {moves_data ? count : 0, addresses, sizes, kinds};
  SettleDeclaredData(thread, entries);
  Perform(thread, {Operation::kUpdate,
                   {.queue = thread.Queue(async)},
                   UpdateDecoder(thread, entries).clauses(),
                   ToClauses(waits),
                   kWrappersKnowMore});
}

}  // namespace libacc::gcc
