// The part of Rules that attaches and detaches pointers.

#include <cstddef>
#include <optional>
#include <vector>

#include "tests/model/rules.h"

namespace libacc::model {

bool Rules::Attach(Hold& hold) {
  const Clause& clause = hold.clause;
  const size_t pointer = *clause.pointer;
  if (!ReadPointer(pointer)) return false;
  const std::optional<size_t> value = memory_.Target(pointer);
  const bool names_data = clause.action != Action::kAttach;
  if (!value) return !names_data;
  const size_t first = names_data ? clause.range.begin : *value;
  if (first < *value) return false;
  // Members may move, and so are no targets.
  if (first < kStructs.end() && first % kStructSize != 0) return false;
  const Mapping* target = table_.Outermost({first, 1});
  if (target == nullptr) return true;

  hold.has_attached = true;
  Attachment attachment = {pointer, *value, target->id, 1};
  if (const Attachment* old = table_.FindAttachment(pointer)) {
    if (old->value == *value && old->target == target->id) {
      attachment.count += old->count;
    }
    table_.attachments.erase(table_.attachments.begin() +
                             (old - table_.attachments.data()));
  }
  table_.attachments.push_back(attachment);
  if (attachment.count == 1) WriteDeviceAddress(pointer);
  return true;
}

bool Rules::Detach(size_t pointer, Detaching detaching) {
  if (!ReadPointer(pointer)) return false;
  for (Attachment& attachment : table_.attachments) {
    if (attachment.pointer != pointer) continue;
    attachment.count =
        detaching == Detaching::kFinally ? 0 : attachment.count - 1;
    const std::optional<Place> place = OnDevice(PointerAt(pointer));
    if (attachment.count == 0 && place) {
      steps_.push_back({Step::kPatch, place, OnHost(pointer), kPointerSize});
      detached_.push_back(pointer);
    }
  }
  DropDeadAttachments();
  return true;
}

// The table changes at once, so the runtime reads a pointer during the call.
bool Rules::ReadPointer(size_t pointer) {
  steps_.push_back(
      {.from = OnHost(pointer), .size = kPointerSize, .is_queued = false});
  return memory_.IsDefinedOnHost(PointerAt(pointer));
}

void Rules::WriteDeviceAddress(size_t pointer) {
  if (const std::optional<Place> place = OnDevice(PointerAt(pointer))) {
    steps_.push_back({Step::kUndefine, place, {}, kPointerSize});
  }
}

void Rules::SpareAttachedPointers(std::vector<Range>& ranges) const {
  for (const Attachment& attachment : table_.attachments) {
    const Range pointer = PointerAt(attachment.pointer);
    if (OnDevice(pointer)) Subtract(pointer, ranges);
  }
}

}  // namespace libacc::model
