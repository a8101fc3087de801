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

bool IsNegative(size_t size) { return size > PTRDIFF_MAX; }

// GCC 15 and later don't mark a member's descriptor on exit, and that of an
// unallocated array may be blank. A struct that starts with the pointer is told
// from it by the member's own, smaller entry.
bool IsBlankDescriptor(const MapEntries& entries, const MapEntry& candidate,
                       const MapEntry& section) {
  if (!IsDescriptorSize(candidate.size) || section.address ||
      ActionOf(section.kind) == Action::kNoCreate) {
    return false;
  }
  for (size_t i = 0; i < entries.count; ++i) {
    const MapEntry other = entries[i];
    if (other.address == candidate.address && other.size < candidate.size &&
        ActionOf(other.kind).has_value()) {
      return false;
    }
  }
  return true;
}

// After `copyin(s.p[:n])` alone, that is enough for `present(s.p)`.
[[gnu::noinline]] bool IsAttachedButAbsent(DataEnvironment& environment,
                                           HostRange member) {
  if (environment.OverlapsAny(member)) return false;
  LockedEnvironment locked(environment);
  const Attachment* const attachment = locked.attachments().Find(member.begin);
  return attachment != nullptr && attachment->pointer == member &&
         IsCurrent(*attachment);
}

Slot::Kind SlotKindOf(Kind kind) {
  if (kind == Kind::kForceToFrom) return Slot::Kind::kKernelsScalar;
  return kind == Kind::kFirstPrivateValue ? Slot::Kind::kValue
                                          : Slot::Kind::kData;
}

}  // namespace

Decoder::Decoder(ThreadState& thread, const MapEntries& entries,
                 Purpose purpose)
    : environment_(thread.device().environment()), entries_(entries),
                   purpose_(purpose) {
  for (size_t i = 0; i < entries.count; ++i) Decode(i);
  if (purpose != Purpose::kCompute) return;
  slots_.resize(entries.count);
  for (size_t i = 0; i < entries.count; ++i) {
    slots_[i].address = entries[i].address;
    slots_[i].kind = SlotKindOf(entries[i].kind);
  }
  ForEachBaseSlot(entries,
                  [&](size_t i, HostAddress base) { slots_[i] = {base}; });
}

void Decoder::Decode(size_t index) {
  const MapEntry entry = entries_[index];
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

[[gnu::flatten]] void Decoder::AddData(size_t index, Action action) {
  const MapEntry entry = entries_[index];
  const HostRange range = RangeOf(index);
  // A dummy argument that runs backwards looks like one that is empty by more
  // than one index. Only the first is ever followed.
  if (purpose_ == Purpose::kCompute && range.empty() && entry.address &&
      IsNegative(entry.size) && entries_.Is(index + 1, Kind::kPointer)) {
    translations_.push_back(
        {.cell = entries_[index + 1].address,
         .anchor = entry.address,
         .name = "an array that runs backwards, which needs acc-gfortran,",
         .is_only_followed = true});
  }
  if (range.empty() || regions_.IsDeviceArray(range.begin)) return;
  if (purpose_ == Purpose::kCompute && AddHolder(index, action)) return;
  if (ServesAnAttachClause(index)) return;
  if (action == Action::kPresent && index < members_end_ &&
      IsAttachedButAbsent(environment_, range))
    return;
  const bool is_pointer_member =
      entry.kind == Kind::kDescriptor
          ? index < members_end_
          : (action == Action::kCreate || action == Action::kDelete) &&
                IsPointerMember(index);
  if (is_pointer_member && IsDescriptor(range) && !IsContiguous(range)) {
    strided_members_.push_back(range);
  }
  has_member_descriptor_ |= is_pointer_member && range.size > sizeof(void*);
  // The specification gives it no storage of its own, and no count.
  if (is_pointer_member) return;
  const bool is_scalar =
      range.size <= sizeof(void*) || (entry.kind == Kind::kForceToFrom &&
                                      range.size <= sizeof(long double[2]));
  // In place: a copy of what was just written field by field stalls the
  // processor.
  DataClause& clause = data_.emplace_back();
  clause.range = range;
  clause.action = action;
  clause.finalize = IsFinal(entry.kind);
  clause.is_scalar = is_scalar;
  clause.alignment = entry.alignment;
  if (index < members_end_) clause.parent = parent_;
}

void Decoder::AddStruct(size_t index) {
  const MapEntry entry = entries_[index];
  parent_ = entry.address;
  members_end_ = index + 1 + std::min(entry.size, entries_.count - index - 1);
  if (purpose_ != Purpose::kCompute || !parent_) return;
  for (size_t i = index + 1; i < members_end_; ++i) {
    const MapEntry member = entries_[i];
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
  const MapEntry entry = entries_[index];
  if (!entry.address || IsScalarTarget(index)) return;
  PointerClause clause = PointerOf(index, IfAbsent::kRemember);
  clause.finalize = IsFinal(entry.kind);
  const std::optional<size_t> section = SectionOf(index);
  if (section.has_value() && !IsEmpty(*section)) {
    clause.section = entries_[*section].address;
  }
  if (purpose_ != Purpose::kExit && !section.has_value()) {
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
    return;
  }
  if (clause.pointer.size > sizeof(void*))
    descriptors_.push_back(clause.pointer);
  clause.finalize = purpose_ == Purpose::kExit && IsFinalizing();
  pointers_.push_back(clause);
}

// Its pointer's entry stands for the whole descriptor, if there is one.
void Decoder::AddDescriptor(size_t index) {
  const MapEntry entry = entries_[index];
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
    cells_.push_back(
        {{{address, sizeof(void*)}}, PointerCell::Value::kDeviceAddress});
  }
}

// gfortran multiplies the last dimension's extent and stride. That is too much
// for an array with gaps, and negative for one that is reversed, or that is
// empty by more than one index.
HostRange Decoder::RangeOf(size_t index) const {
  const MapEntry entry = entries_[index];
  const bool has_descriptor = IsFollowedByDescriptor(index);
  const HostRange descriptor =
      has_descriptor ? entries_[index + 1].range() : StridedMemberOf(index);
  if (!descriptor.empty() && !IsContiguous(descriptor)) {
    if (const auto strided = StridedRangeOf(descriptor, entry.range())) {
      return NamedRange(strided->begin.pointer(), strided->size);
    }
  }
  if (IsNegative(entry.size) && (has_descriptor || has_member_descriptor_ ||
                                 entries_.Is(index + 1, Kind::kPointer))) {
    return {};
  }
  return NamedRange(entry.address.pointer(), entry.size);
}

// GCC 15 and later don't mark it on `delete`. It may then be any data, which
// need not be readable, so it is read only if the array's range makes no sense.
inline bool Decoder::IsFollowedByDescriptor(size_t index) const {
  const size_t next = index + 1;
  if (next < members_end_ || next >= entries_.count) return false;
  if (entries_.Is(next, Kind::kDescriptor)) return true;
  const HostRange range = entries_[index].range();
  return purpose_ == Purpose::kExit && IsDescriptorSize(entries_.sizes[next]) &&
         !range.empty() &&
         (IsNegative(range.size) ||
          PresentFrom(range.begin).size < range.size) &&
         IsDescriptor(entries_[next].range());
}

// The descriptor that the directive attaches to this entry, or detaches from
// it, if that is one of `strided_members_`.
inline HostRange Decoder::StridedMemberOf(size_t index) const {
  for (const HostRange descriptor : strided_members_) {
    for (size_t i = index + 1; i < entries_.count; ++i) {
      const MapEntry entry = entries_[i];
      if (entry.address == descriptor.begin && IsAttachOrDetach(entry.kind) &&
          LoadPointer(entry.address) + entry.size == entries_[index].address) {
        return descriptor;
      }
    }
  }
  return {};
}

bool Decoder::IsEmpty(size_t index) const {
  const HostRange named = entries_[index].range();
  return (IsNegative(named.size) ? RangeOf(index) : named).empty();
}

// For `attach(p)` of a Fortran scalar, GCC 12 and 13 first attach the target
// itself, with its size for a bias.
[[gnu::noinline]] bool Decoder::IsScalarTarget(size_t index) const {
  const MapEntry entry = entries_[index];
  const size_t next = index + 1 + entries_.Is(index + 1, Kind::kDescriptor);
  if (!IsAttachOrDetach(entry.kind) || entry.size == 0 ||
      next >= entries_.count) {
    return false;
  }
  const MapEntry pointer = entries_[next];
  if ((pointer.kind != entry.kind && pointer.kind != Kind::kPointer) ||
      !pointer.address || pointer.size != 0 ||
      LoadPointer(pointer.address) != entry.address ||
      SectionOf(next).has_value()) {
    return false;
  }
  // It may yet be a struct's first member, with the true bias of its section.
  const bool may_be_pointer =
      entry.address && entry.address.value() % alignof(void*) == 0;
  return !may_be_pointer || !SectionOf(index).has_value();
}

// They also create and delete such a pointer if it is a member, as if a data
// clause had named it.
bool Decoder::ServesAnAttachClause(size_t index) const {
  const MapEntry entry = entries_[index];
  if (entry.size != sizeof(void*) ||
      (entry.kind != Kind::kAlloc && ActionOf(entry.kind) != Action::kDelete)) {
    return false;
  }
  for (size_t i = index + 2; i < entries_.count; ++i) {
    if (entries_[i].address == entry.address &&
        IsAttachOrDetach(entries_[i].kind) && IsScalarTarget(i - 1)) {
      return true;
    }
  }
  return false;
}

PointerClause Decoder::PointerOf(size_t index, IfAbsent if_absent) const {
  const MapEntry entry = entries_[index];
  PointerClause clause = {
      {entry.address, sizeof(void*)}, entry.size, if_absent};
  const bool follows_descriptor = entries_.Is(index - 1, Kind::kDescriptor) &&
                                  entries_[index - 1].address == entry.address;
  if (const std::optional<MapEntry> descriptor =
          follows_descriptor ? entries_[index - 1]
                             : DescriptorAt(entry.address)) {
    clause.pointer.size = std::max(descriptor->size, sizeof(void*));
    const std::optional<size_t> section = SectionOf(index);
    clause.describes_nothing = section.has_value() && IsEmpty(*section);
  }
  return clause;
}

[[gnu::always_inline]] inline std::optional<size_t> Decoder::SectionOf(
    size_t index) const {
  const HostAddress value(ReadUnchecked<uintptr_t>(entries_[index].address));
  const HostAddress section = value + entries_[index].size;
  for (size_t i = index; i-- > 0;) {
    const MapEntry entry = entries_[i];
    if ((entry.address == section || (!entry.address && !value)) &&
        ActionOf(entry.kind).has_value()) {
      return i;
    }
  }
  return std::nullopt;
}

std::optional<MapEntry> Decoder::DescriptorAt(HostAddress address) const {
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
[[gnu::noinline]] bool Decoder::IsPointerMember(size_t index) const {
  const MapEntry entry = entries_[index];
  for (size_t i = 0; i < entries_.count; ++i) {
    if (entries_.addresses[i] != entry.address.pointer() || i == index)
      continue;
    const MapEntry other = entries_[i];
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
         IsBlankDescriptor(entries_, entry, entries_[*SectionOf(i)]));
    return is_pointer_sized && (purpose_ == Purpose::kExit ||
                                index < members_end_ || LiesInOtherData(index));
  }
  return false;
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

[[gnu::noinline]] HostRange Decoder::PresentFrom(HostAddress address) const {
  const HostRange extent = environment_.ExtentAround(address);
  return extent.empty() ? extent : HostRange::Between(address, extent.end());
}

}  // namespace libacc::gcc
