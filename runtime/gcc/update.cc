// The entry point of `update`.

#include "runtime/data/update.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <forward_list>
#include <optional>

#include "runtime/base/call_site.h"
#include "runtime/gcc/descriptor.h"
#include "runtime/gcc/queue_arguments.h"
#include "runtime/gcc/unannounced.h"
#include "runtime/process/directives.h"

namespace libacc::gcc {
namespace {

class UpdateDecoder {
 public:
  UpdateDecoder(ThreadState& thread, const MapEntries& entries)
      : thread_(thread), entries_(entries) {
    for (size_t i = 0; i < entries.count; ++i) Decode(i);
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
    const Entry entry = entries_[index];
    size_t rounding = entries_.Is(index + 1, Kind::kPointer) ? SIZE_MAX : 0;
    if (entries_.Is(index + 1, Kind::kDescriptor) && entry.address) {
      const auto array = ReadDescriptor(entries_[index + 1].range());
      if (array.has_value() && array->nominal_size == 0) return;
      if (AddStrided(index, direction)) return;
      rounding = array.has_value() ? RoundingOf(*array) : SIZE_MAX;
    }
    clauses_.push_back(
        {.range = NamedRange(entry.address.pointer(), entry.size),
         .direction = direction,
         .presence = presence,
         .rounding = rounding});
  }

  // gfortran rounds a section up to whole columns, past the array's end.
  static size_t RoundingOf(const DescribedArray& array) {
    const size_t column = std::abs(array.shape.dimensions.back().to_stride);
    return column - std::min(column, array.shape.element_bytes);
  }

  // When all of a pointer array is named, its descriptor tells the true
  // strides.
  bool AddStrided(size_t index, Direction direction) {
    const Entry entry = entries_[index];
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

}  // namespace

extern "C" void GOACC_update(int flags, size_t count, void** addresses,
                             const size_t* sizes, const uint16_t* kinds,
                             int async, int wait_count, ...) {
  LIBACC_ENTRY_POINT("update");
  LIBACC_READ_WAITS(waits, wait_count);
  if (StaysOnHost(flags)) return;
  ThreadState& thread = BeginDirective();
  const QueueId queue = thread.Queue(async);
  if (thread.device().shares_memory()) return Update(thread, {}, queue);

  const WaitClause wait(thread, EventKind::kUpdate, waits, queue);
  const MapEntries entries = {count, addresses, sizes, kinds};
  CreateDeclaredArrays(thread, entries);
  Update(thread, UpdateDecoder(thread, entries).clauses(), queue);
}

}  // namespace libacc::gcc
