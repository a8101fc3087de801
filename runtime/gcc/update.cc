// The entry point of `update`.

#include "runtime/data/update.h"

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
    const bool has_descriptor = entries_.Is(index + 1, Kind::kDescriptor);
    if (has_descriptor && AddStrided(index, direction)) return;
    // gfortran rounds a section up to whole columns, past the array's end.
    const bool is_fortran =
        has_descriptor || entries_.Is(index + 1, Kind::kPointer);
    UpdateClause& clause = clauses_.emplace_back();
    clause.range = NamedRange(entry.address.pointer(), entry.size);
    clause.direction = direction;
    clause.presence = presence;
    if (is_fortran) clause.overshoot = UpdateClause::Overshoot::kClamp;
  }

  // When all of a pointer array is named, its descriptor tells the true
  // strides.
  bool AddStrided(size_t index, Direction direction) {
    const Entry entry = entries_[index];
    if (entry.range().empty()) return false;
    std::optional<DescribedArray> array =
        ReadDescriptor(entries_[index + 1].range());
    if (!array.has_value() || array->is_contiguous ||
        array->first_element != entry.address ||
        array->nominal_size != entry.size) {
      return false;
    }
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
  if (thread.device().shares_memory()) return;

  const QueueId queue = thread.Queue(async);
  WaitForClause(thread, waits, queue);
  const MapEntries entries = {count, addresses, sizes, kinds};
  CreateDeclaredArrays(thread, entries);
  Update(thread, UpdateDecoder(thread, entries).clauses(), queue);
}

}  // namespace libacc::gcc
