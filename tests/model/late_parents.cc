// The part of Rules that is libacc's extension for late parents, as
// docs/data-rules.md has it.
//
// Nothing here changes a counter or the value of a byte. It lets kernels follow
// some pointers that the specification leaves with the host's value, and hides
// those on the device. So every result is compared with that of a runtime that
// does not have the extension.

#include <algorithm>
#include <cstddef>
#include <vector>

#include "tests/model/rules.h"

namespace libacc::model {

// An attach is remembered if it finds the pointer absent.
void Rules::NoteAttach(const Attachment& attachment) {
  const bool is_absent = !OnDevice(PointerAt(attachment.pointer));
  Attachment* const late = FindIn(table_.remembered, attachment.pointer);
  if (late != nullptr && late->value == attachment.value &&
      late->target == attachment.target) {
    if (is_absent) ++late->count;
    return;
  }
  EraseFrom(table_.remembered, attachment.pointer);
  if (is_absent) table_.remembered.push_back(attachment);
}

// Back at count 0, the pointer is adopted again.
void Rules::NoteDetached(size_t pointer) {
  Attachment* const late = FindIn(table_.remembered, pointer);
  if (late == nullptr || !Stays(PointerAt(pointer))) return;
  if (memory_.Target(pointer) == late->value &&
      Stays({table_.FindMapping(late->target)->range.begin, 1})) {
    Adopt(*late);
  } else {
    EraseFrom(table_.remembered, pointer);
  }
}

void Rules::UndoRemembered(size_t pointer, Detaching detaching) {
  Attachment* const late = FindIn(table_.remembered, pointer);
  if (late == nullptr || detaching == Detaching::kCounterOnly) return;
  if (detaching == Detaching::kImmediately || --late->count == 0) {
    EraseFrom(table_.remembered, pointer);
  }
}

bool Rules::NoteArrivals(const std::vector<Clause>& arriving,
                         const std::vector<Range>& zeroed,
                         const Table& before) {
  for (Attachment& late : table_.remembered) {
    const Range pointer = PointerAt(late.pointer);
    if (before.Outermost(pointer) != nullptr || !OnDevice(pointer)) continue;
    if (!ReadPointer(late.pointer)) return false;
    const auto is_parent = [&](const Clause& clause) {
      return Allocates(clause) && clause.action != Action::kCopyout &&
             clause.range.Overlaps(pointer);
    };
    const auto has_it = [&](Range range) { return range.Overlaps(pointer); };
    if (std::ranges::any_of(arriving, is_parent) &&
        std::ranges::none_of(zeroed, has_it) &&
        memory_.Target(late.pointer) == late.value) {
      Adopt(late);
    } else {
      late.count = 0;
    }
  }
  NoteDepartures();
  return true;
}

// An update keeps a pointer adopted unless the host has changed it.
bool Rules::NoteUploads(const std::vector<Range>& ranges) {
  for (Attachment& late : table_.remembered) {
    const Range pointer = PointerAt(late.pointer);
    const auto touches = [&](Range range) { return range.Overlaps(pointer); };
    const auto covers = [&](Range range) { return range.Contains(pointer); };
    if (std::ranges::none_of(ranges, touches)) continue;
    if (!ReadPointer(late.pointer)) return false;
    if (memory_.Target(late.pointer) != late.value) {
      late.count = 0;
      continue;
    }
    if (std::ranges::none_of(ranges, covers)) {
      steps_.push_back({Step::kUndefine, OnDevice(pointer), {}, pointer.size});
    }
    Adopt(late);
  }
  NoteDepartures();
  return true;
}

// What is remembered ends with its target, and outlasts its parent.
void Rules::NoteDepartures() {
  std::erase_if(table_.remembered, [&](const Attachment& late) {
    return late.count == 0 || table_.FindMapping(late.target) == nullptr;
  });
  for (Attachment& late : table_.remembered) {
    if (!OnDevice(PointerAt(late.pointer))) late.is_adopted = false;
  }
}

void Rules::Adopt(Attachment& late) {
  late.is_adopted = true;
  steps_.push_back(
      {Step::kAdopt, OnDevice(PointerAt(late.pointer)), {}, kPointerSize});
}

}  // namespace libacc::model
