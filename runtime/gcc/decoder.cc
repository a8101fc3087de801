#include "runtime/gcc/decoder.h"

#include <algorithm>

#include "runtime/data/attach.h"
#include "runtime/gcc/descriptor.h"
#include "runtime/process/directives.h"

namespace libacc::gcc {
namespace {

using IfAbsent = PointerClause::IfAbsent;

bool IsAttachOrDetach(Kind kind) {
  return kind == Kind::kAttach || kind == Kind::kAttachZeroLength ||
         kind == Kind::kDetach || kind == Kind::kForceDetach;
}

bool IsFinal(Kind kind) {
  return kind == Kind::kDelete || kind == Kind::kForceFrom ||
         kind == Kind::kForceDetach;
}

// GCC 15 and later don't mark a member's descriptor on exit, and that of an
// unallocated array may be blank. A struct that starts with the pointer is told
// from it by the member's own, smaller entry.
bool IsBlankDescriptor(const MapEntries& entries, const Entry& candidate,
                       const Entry& section) {
  if (!IsDescriptorSize(candidate.size) || section.address ||
      ActionOf(section.kind) == Action::kNoCreate) {
    return false;
  }
  for (size_t i = 0; i < entries.count; ++i) {
    const Entry other = entries[i];
    if (other.address == candidate.address && other.size < candidate.size &&
        ActionOf(other.kind).has_value()) {
      return false;
    }
  }
  return true;
}

Slot SlotOf(const Entry& entry) {
  switch (entry.kind) {
    case Kind::kZeroLength:
      return {entry.address, Slot::Kind::kBase};
    case Kind::kForceToFrom:
      return {entry.address, Slot::Kind::kKernelsScalar};
    case Kind::kFirstPrivateValue:
      return {entry.address, Slot::Kind::kValue};
    default:
      return {entry.address, Slot::Kind::kData};
  }
}

}  // namespace

Decoder::Decoder(ThreadState& thread, const MapEntries& entries,
                 Purpose purpose)
    : thread_(thread), entries_(entries), purpose_(purpose) {
  for (size_t i = 0; i < entries.count; ++i) Decode(i);
  if (purpose != Purpose::kCompute) return;
  for (size_t i = 0; i < entries.count; ++i)
    slots_.push_back(SlotOf(entries[i]));
  AddHomesOfPointers();
}

// GCC gives a kernel no entry for a `declare create` allocatable that only its
// routines use. These clauses are those that naming it would have made.
void Decoder::AddGlobals(const KernelGlobals& globals) {
  for (const HostRange variable : globals.variables) {
    if (!HasDescribedArray(variable) || DescriptorAt(variable.begin)) continue;
    const HostRange array = ArrayOf(variable);
    const auto overlaps = [&](HostRange other) {
      return other.Overlaps(array);
    };
    if (!globals.is_guess && !array.empty() &&
        !thread_.device().environment().OverlapsAny(array) &&
                        std::ranges::none_of(data_, overlaps,
                                             &DataClause::range)) {
      data_.push_back({.range = array, .implicit = true});
    }
    pointers_.push_back({variable, 0, IfAbsent::kIgnore});
  }
}

void Decoder::Decode(size_t index) {
  const Entry entry = entries_[index];
  if (const std::optional<Action> action = ActionOf(entry.kind)) {
    return AddData(index, *action);
  }
  switch (entry.kind) {
    case Kind::kStruct:
    case Kind::kUnorderedStruct:
      return AddStruct(index);
    case Kind::kAttach:
    case Kind::kAttachZeroLength:
    case Kind::kDetach:
    case Kind::kForceDetach:
      return AddAttach(index);
    case Kind::kAlwaysPointer:  // At times no pointer at all.
      if (entry.address && SectionOf(index).has_value()) AddAttach(index);
      return;
    case Kind::kPointer:
      return AddPointerCell(index);
    case Kind::kDescriptor:
      return AddDescriptor(index);
    case Kind::kDevicePointer:
      return AddDevicePointer(index);
    case Kind::kFirstPrivateValue:
    case Kind::kUseDevice:
    case Kind::kUseDeviceIfPresent:
      return;
    default:
      FailWithKind(entry);
  }
}

void Decoder::AddData(size_t index, Action action) {
  const Entry entry = entries_[index];
  const HostRange range = NamedRange(entry.address.pointer(), entry.size);
  if (range.empty() || thread_.IsDeviceArray(range.begin)) return;
  if (IsBareDescriptor(index)) {
    cells_.push_back({{.pointer = range, .if_absent = IfAbsent::kIgnore}});
    return;
  }
  const bool is_pointer_member =
      entry.kind == Kind::kDescriptor
          ? index < members_end_
          : (action == Action::kCreate || action == Action::kDelete) &&
                IsPointerMember(index);
  // It needs no storage of its own in a kernel's struct, or in one that is
  // named.
  if (is_pointer_member && purpose_ != Purpose::kExit &&
      (purpose_ == Purpose::kCompute || index >= members_end_)) {
    return;
  }
  data_.push_back({.range = range,
                   .action = is_pointer_member && purpose_ == Purpose::kEnter
                                 ? Action::kCopyIn
                                 : action,
                   .finalize = IsFinal(entry.kind),
                   .is_pointer_member = is_pointer_member,
                   .alignment = entry.alignment,
                   .parent = index < members_end_ ? parent_ : HostAddress()});
}

void Decoder::AddStruct(size_t index) {
  const Entry entry = entries_[index];
  parent_ = entry.address;
  members_end_ = index + 1 + std::min(entry.size, entries_.count - index - 1);
  if (purpose_ != Purpose::kCompute || !parent_) return;
  for (size_t i = index + 1; i < members_end_; ++i) {
    const Entry member = entries_[i];
    const HostRange range = NamedRange(member.address.pointer(), member.size);
    if (!range.empty()) AddPartialStruct(parent_, range);
  }
}

void Decoder::AddPartialStruct(HostAddress base, HostRange named) {
  auto* const known = std::ranges::find(structs_, base, &PartialStruct::base);
  if (known == structs_.end()) {
    structs_.push_back({base, named});
  } else {
    known->named = known->named.Hull(named);
  }
}

void Decoder::AddAttach(size_t index) {
  const Entry entry = entries_[index];
  if (!entry.address) return;
  PointerClause clause = PointerOf(index, IfAbsent::kRemember);
  clause.finalize = IsFinal(entry.kind);
  if (purpose_ != Purpose::kExit && !SectionOf(index).has_value()) {
    if (DescriptorAt(entry.address).has_value()) {
      // `attach(p)` of a variable of its own, which no parent will bring.
      clause.if_absent = IfAbsent::kIgnore;
    } else if (const size_t size = DescriptorSize(PresentFrom(entry.address))) {
      clause.pointer.size = size;  // `attach(w%p)` looks like a C pointer.
    }
  }
  pointers_.push_back(clause);
}

void Decoder::AddPointerCell(size_t index) {
  if (!entries_[index].address) return;
  PointerClause clause = PointerOf(index, IfAbsent::kIgnore);
  if (purpose_ == Purpose::kCompute) {
    cells_.push_back({clause});
    if (index > 0) AddClassContainer(index - 1);
    return;
  }
  if (clause.pointer.size > sizeof(void*)) clause.if_absent = IfAbsent::kHold;
  clause.finalize = purpose_ == Purpose::kExit && IsFinalizing();
  pointers_.push_back(clause);
}

// Its pointer's entry stands for the whole descriptor, if there is one.
void Decoder::AddDescriptor(size_t index) {
  const Entry entry = entries_[index];
  if (index < members_end_) return AddData(index, Action::kCopyIn);  // GCC 15
  if (purpose_ != Purpose::kCompute) return;
  for (size_t i = index + 1; i < entries_.count; ++i) {
    if (entries_[i].address == entry.address) return;
  }
  AddData(index, Action::kCopyIn);
}

// In C this names the pointer. In Fortran it names the array, and its cell
// stays as it is because no mapping holds that address.
void Decoder::AddDevicePointer(size_t index) {
  const HostAddress address = entries_[index].address;
  if (purpose_ == Purpose::kCompute && address &&
      !entries_.Is(index + 1, Kind::kPointer)) {
    cells_.push_back({{{address, sizeof(void*)}}, Cell::Value::kDeviceAddress});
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
          pointer.begin - slot.address < kLargestOffset) {
        base = std::max(base, slot.address);
      }
    }
    if (DescriptorAt(pointer.begin).has_value()) {
      cells_.push_back({{pointer, clause.bias, IfAbsent::kIgnore}});
    } else if (base) {
      AddPartialStruct(base, pointer);
    }
  }
}

// A `class` dummy that no clause names arrives as its container alone, with the
// host's address of the object.
void Decoder::AddClassContainer(size_t index) {
  const Entry entry = entries_[index];
  if (!entry.address || entry.size != kClassContainerBytes ||
      (entry.kind != Kind::kToFrom && entry.kind != Kind::kTo)) {
    return;
  }
  const DataEnvironment& environment = thread_.device().environment();
  if (environment.services().settings.translate_pointers &&
      !PresentFrom(LoadPointer(entry.address)).empty() &&
      IsClassContainer(entry.address)) {
    pointers_.push_back({{entry.address, sizeof(void*)}, 0, IfAbsent::kIgnore});
  }
}

// The pointer may be present as a member, without the rest of its struct.
bool Decoder::HasStorage(HostRange pointer) const {
  const auto holds = [&](HostRange range) { return range.Contains(pointer); };
  return std::ranges::any_of(data_, holds, &DataClause::range) ||
         std::ranges::any_of(structs_, holds, &PartialStruct::named) ||
         thread_.device().environment().IsInWhole(pointer);
}

PointerClause Decoder::PointerOf(size_t index, IfAbsent if_absent) const {
  const Entry entry = entries_[index];
  PointerClause clause = {
      {entry.address, sizeof(void*)}, entry.size, if_absent};
  if (const std::optional<Entry> descriptor = DescriptorAt(entry.address)) {
    clause.pointer.size = std::max(descriptor->size, sizeof(void*));
    const std::optional<Entry> section = SectionOf(index);
    clause.describes_nothing = section.has_value() && section->range().empty();
  }
  return clause;
}

std::optional<Entry> Decoder::SectionOf(size_t index) const {
  const HostAddress value = LoadPointer(entries_[index].address);
  const HostAddress section = value + entries_[index].size;
  for (size_t i = index; i-- > 0;) {
    const Entry entry = entries_[i];
    if ((entry.address == section || (!entry.address && !value)) &&
        ActionOf(entry.kind).has_value()) {
      return entry;
    }
  }
  return std::nullopt;
}

std::optional<Entry> Decoder::DescriptorAt(HostAddress address) const {
  for (size_t i = 0; i < entries_.count; ++i) {
    if (entries_.addresses[i] == address.pointer() &&
        entries_.Is(i, Kind::kDescriptor)) {
      return entries_[i];
    }
  }
  return std::nullopt;
}

// Whether a create or delete entry is only the `s.p` of a clause on `s.p[:n]`.
// A struct that starts with that pointer has the same address, and if it is all
// of the struct, the same size: then the first such entry is the member.
bool Decoder::IsPointerMember(size_t index) const {
  const Entry entry = entries_[index];
  for (size_t i = 0; i < entries_.count; ++i) {
    if (entries_.addresses[i] != entry.address.pointer() || i == index)
      continue;
    const Entry other = entries_[i];
    if (i < index && other.kind == entry.kind && other.size == entry.size) {
      return false;
    }
    if (i < index || !IsAttachOrDetach(other.kind) ||
        !SectionOf(i).has_value()) {
      continue;
    }
    const bool is_pointer_sized =
        entry.size == PointerOf(i, IfAbsent::kIgnore).pointer.size ||
        entry.size == DescriptorSize(entry.range()) ||
        (purpose_ == Purpose::kExit &&
         !DescriptorAt(entry.address).has_value() &&
         IsBlankDescriptor(entries_, entry, *SectionOf(i)));
    return is_pointer_sized && (purpose_ == Purpose::kExit ||
                                index < members_end_ || LiesInOtherData(index));
  }
  return false;
}

// `firstprivate` of an allocatable passes only its descriptor, as plain data.
bool Decoder::IsBareDescriptor(size_t index) const {
  const Entry entry = entries_[index];
  return purpose_ == Purpose::kCompute && index >= members_end_ &&
         entry.kind == Kind::kTo && IsDescriptor(entry.range()) &&
         PresentFrom(entry.address).empty() &&
         !PresentFrom(LoadPointer(entry.address)).empty();
}

bool Decoder::LiesInOtherData(size_t index) const {
  for (size_t i = 0; i < entries_.count; ++i) {
    if (i != index && ActionOf(entries_[i].kind).has_value() &&
        entries_[i].range().Contains(entries_[index].range())) {
      return true;
    }
  }
  return false;
}

bool Decoder::IsFinalizing() const {
  for (size_t i = 0; i < entries_.count; ++i) {
    if (IsFinal(entries_[i].kind)) return true;
  }
  return false;
}

HostRange Decoder::PresentFrom(HostAddress address) const {
  const HostRange extent = thread_.device().environment().ExtentAround(address);
  return extent.empty() ? extent : HostRange::Between(address, extent.end());
}

}  // namespace libacc::gcc
