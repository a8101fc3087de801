// The part of Rules that has the attach and detach actions of 2.7.2.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "tests/model/rules.h"

namespace libacc::model {

bool Rules::Attach(Hold& hold, const std::vector<Hold>& holds) {
  const Clause& clause = hold.clause;
  const size_t pointer = *clause.pointer;
  if (!ReadPointer(pointer)) return false;
  const std::optional<Place> place = OnDevice(PointerAt(pointer));
  const std::optional<size_t> value = memory_.Target(pointer);
  // 2.7.12: the end of a region detaches whatever its start has done.
  hold.detaches = true;

  // "If the pointer is a null pointer, the pointer in device memory is updated
  // to have the same value."
  if (!value) {
    EraseFrom(table_.attachments, pointer);
    EraseFrom(table_.remembered, pointer);
    GiveHostValue(pointer);
    return !NamesData(clause) && memory_.IsNull(pointer);
  }

  const size_t first = NamesData(clause) ? clause.range.begin : *value;
  if (first < *value) return false;
  // Members may move, and so are no targets.
  if (first < kStructs.end() && first % kStructSize != 0) return false;

  // 2.7.10: no action for data that is not present. The outcome is open if
  // another clause of the directive says otherwise of the section's start.
  const auto is_absent = [](const Hold& any) {
    return any.clause.range.size != 0 && !any.mapping;
  };
  const auto disagrees = [&](const Hold& other) {
    return other.clause.range.Contains({first, 1}) &&
           is_absent(other) != is_absent(hold);
  };
  if (NamesData(clause) && !hold.mapping &&
      std::ranges::any_of(holds, disagrees)) {
    return false;
  }
  if (is_absent(hold)) {
    hold.detaches = false;
    return true;
  }
  const Mapping* target = table_.Outermost({first, 1});
  if (target == nullptr) return !NamesData(clause);

  const Attachment attachment = {pointer, *value, target->id, 1};
  NoteAttach(attachment);
  hold.is_remembered = !place;
  if (!place) return true;

  Attachment* const old = FindIn(table_.attachments, pointer);
  if (old != nullptr && old->value == *value && old->target == target->id) {
    ++old->count;
    return true;
  }
  EraseFrom(table_.attachments, pointer);
  table_.attachments.push_back(attachment);
  steps_.push_back({Step::kUndefine, place, {}, kPointerSize});
  return true;
}

bool Rules::Detach(size_t pointer, Detaching detaching) {
  if (!ReadPointer(pointer)) return false;
  Attachment* const attachment = FindIn(table_.attachments, pointer);
  if (attachment == nullptr || detaching == Detaching::kImmediately) {
    UndoRemembered(pointer, detaching);
  }
  if (attachment == nullptr) return true;
  if (detaching != Detaching::kImmediately && --attachment->count != 0) {
    return true;
  }
  EraseFrom(table_.attachments, pointer);
  GiveHostValue(pointer);
  detached_.push_back(pointer);
  NoteDetached(pointer);
  return true;
}

// 2.6.8: a kernel's write to an attached pointer has an unspecified result.
bool Rules::Overwrite(Range range) {
  for (Attachment& late : table_.remembered) {
    if (PointerAt(late.pointer).Overlaps(range)) late.is_adopted = false;
  }
  return !table_.OverlapsAttached(range);
}

// The table changes at once, so the runtime reads a pointer during the call,
// before any copy of the same operation.
bool Rules::ReadPointer(size_t pointer) {
  const auto writes_it = [&](const Step& step) {
    return step.to && step.to->on_host() &&
           PointerAt(pointer).Overlaps({step.to->offset, step.size});
  };
  if (std::ranges::any_of(steps_, writes_it)) return false;
  steps_.push_back(
      {.from = OnHost(pointer), .size = kPointerSize, .is_queued = false});
  return memory_.IsDefinedOnHost(PointerAt(pointer));
}

void Rules::GiveHostValue(size_t pointer) {
  if (const std::optional<Place> place = OnDevice(PointerAt(pointer))) {
    steps_.push_back({Step::kPatch, place, OnHost(pointer), kPointerSize});
  }
}

void Rules::SpareAttachedPointers(std::vector<Range>& ranges) const {
  for (const Attachment& attachment : table_.attachments) {
    Subtract(PointerAt(attachment.pointer), ranges);
  }
}

}  // namespace libacc::model
