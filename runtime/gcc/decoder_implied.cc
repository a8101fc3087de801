// What a kernel needs, but GCC's entries leave out.

#include <algorithm>

#include "runtime/data/attach.h"
#include "runtime/gcc/class_container.h"
#include "runtime/gcc/decoder.h"
#include "runtime/gcc/descriptor.h"

namespace libacc::gcc {

using IfAbsent = PointerClause::IfAbsent;

// GCC gives a kernel no entry for a `declare create` allocatable that only its
// routines use. These clauses are those that naming it would have made.
void Decoder::AddGlobals(const KernelGlobals& globals) {
  for (const HostRange variable : globals.variables) {
    if (!HasDescribedArray(variable) || DescriptorAt(variable.begin)) continue;
    if (!globals.is_guess) AddIfUnknown(ArrayOf(variable), Action::kCopy);
    pointers_.push_back({variable, 0, IfAbsent::kIgnore});
  }
}

// `firstprivate` of an allocatable passes only its descriptor, as plain data.
bool Decoder::IsBareDescriptor(size_t index) const {
  const Entry entry = entries_[index];
  return entry.kind == Kind::kTo && IsDescriptor(entry.range()) &&
         PresentFrom(entry.address).empty() &&
         (!PresentFrom(LoadPointer(entry.address)).empty() ||
          (HasDescribedArray(entry.range()) && LoadPointer(entry.address)));
}

// From GCC 13 on, `copy(this%a)` names the container's pointer as a member.
bool Decoder::LeadsToStruct(size_t index) const {
  const Entry entry = entries_[index];
  if (entry.size != sizeof(void*)) return false;
  for (size_t i = 0; i < entries_.count; ++i) {
    if (entries_.Is(i, Kind::kStruct) && entries_[i].address != parent_ &&
        entries_[i].address == LoadPointer(entry.address)) {
      return true;
    }
  }
  return false;
}

bool Decoder::AddHolder(size_t index, Action action) {
  const HostRange bytes = entries_[index].range();
  const bool is_member = index < members_end_;
  if (!is_member && IsBareDescriptor(index)) {
    cells_.push_back({{.pointer = bytes, .if_absent = IfAbsent::kIgnore}});
    arrays_.push_back(ArrayOf(bytes));
    return true;
  }
  if (is_member && !LeadsToStruct(index)) return false;
  const HostRange object = ObjectOf(
      is_member ? HostRange{bytes.begin, kClassContainerBytes} : bytes);
  if (object.empty() || !environment().services().settings.translate_pointers) {
    return false;
  }
  objects_.push_back({bytes.begin, object, is_member ? Action::kCopy : action});
  if (is_member) return true;
  if (action != Action::kPresent) return false;
  data_.push_back({bytes, Action::kCopyIn});
  return true;
}

// Comes after all the entries, since one of them may name the same bytes.
void Decoder::AddImplied() {
  for (const HostRange array : arrays_) AddIfUnknown(array, Action::kCopyIn);
  for (const Object& object : objects_) AddObject(object);
  AddHomesOfPointers();
}

void Decoder::AddIfUnknown(HostRange range, Action action) {
  const auto overlaps = [&](HostRange other) { return other.Overlaps(range); };
  if (!range.empty() && !environment().OverlapsAny(range) &&
      std::ranges::none_of(data_, overlaps, &DataClause::range)) {
    data_.push_back({.range = range, .action = action, .implicit = true});
  }
}

// A `class` variable that no clause names arrives as its container alone, with
// the host's address of the object. The clause was meant for the object.
void Decoder::AddObject(const Object& object) {
  const HostAddress base = object.bytes.begin;
  const auto is_whole = [&](const DataClause& clause) {
    return clause.range.Contains(base) && clause.parent != base;
  };
  if (!environment().IsInWhole({base, 1}) &&
      std::ranges::none_of(data_, is_whole)) {
    data_.push_back({object.bytes, object.action, /*implicit=*/true});
    auto* const partial =
        std::ranges::find(structs_, base, &PartialStruct::base);
    if (partial != structs_.end()) structs_.erase(partial);
  }
  const auto is_container = [&](const PointerClause& clause) {
    return clause.pointer.begin == object.container;
  };
  if (std::ranges::none_of(pointers_, is_container)) {
    pointers_.push_back({{object.container, sizeof(void*)}});
  }
}

// For `copy(p->x[:n])`, and so for a member function's clauses, GCC 12 passes
// the struct's base as a zero-length entry and gives it no storage. Nor does it
// give any to the descriptor of a `class` variable.
void Decoder::AddHomesOfPointers() {
  constexpr size_t kLargestOffset = size_t{1} << 20;
  for (const PointerClause& clause : pointers_) {
    const HostRange pointer = clause.pointer;
    if (HasStorage(pointer)) continue;
    HostAddress base;
    for (const Slot& slot : slots_) {
      if (slot.kind == Slot::Kind::kBase &&
          pointer.begin - slot.address < kLargestOffset &&
          !environment().IsInWhole({slot.address, 1})) {
        base = std::max(base, slot.address);
      }
    }
    if (base) AddPartialStruct(base, pointer);
    if (DescriptorAt(pointer.begin).has_value()) {
      cells_.push_back({{pointer, clause.bias, IfAbsent::kIgnore}});
    }
  }
}

// The pointer may be present as a member, without the rest of its struct.
bool Decoder::HasStorage(HostRange pointer) const {
  const auto holds = [&](HostRange range) { return range.Contains(pointer); };
  return std::ranges::any_of(data_, holds, &DataClause::range) ||
         std::ranges::any_of(structs_, holds, &PartialStruct::named) ||
         environment().IsInWhole(pointer);
}

}  // namespace libacc::gcc
