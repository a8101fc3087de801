// What a kernel needs, but GCC's entries leave out.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "runtime/data/host_memory.h"
#include "runtime/data/transaction.h"
#include "runtime/gcc/class_container.h"
#include "runtime/gcc/decoder.h"
#include "runtime/gcc/descriptor.h"
#include "runtime/gcc/section_bases.h"

namespace libacc::gcc {
namespace {

using IfAbsent = PointerClause::IfAbsent;

// A Fortran pointer may hold a device address. The host can't read one that
// comes from another allocator than the pool.
bool IsDeviceMemory(const DeviceServices& services, HostAddress address) {
  return !services.pool.SlabOf(DeviceAddress(address.value())).empty() ||
         !IsReadable({address, 1});
}

// Whether a clause on the range would find all of it, or could create it.
bool CanMap(DataEnvironment& environment, HostRange range) {
  if (environment.Locate(range).device) return true;
  {
    // Under the lock, since another thread may map or release it meanwhile.
    LockedEnvironment locked(environment);
    if (locked.table().OverlapsAny(range)) {
      return locked.table().Find(range) != nullptr;
    }
  }
  return !IsDeviceMemory(environment.services(), range.begin);
}

}  // namespace

// GCC gives a kernel no entry for a `declare create` allocatable that only its
// routines use. These clauses are those that naming it would have made.
void Decoder::AddGlobals(const KernelGlobals& globals) {
  for (const HostRange variable : globals.variables) {
    if (!HasDescribedArray(variable) || DescriptorAt(variable.begin)) continue;
    if (!globals.is_guess) AddArray(ArrayOf(variable), Action::kCopy);
    pointers_.push_back({variable, 0, IfAbsent::kIgnore});
  }
}

// `firstprivate` of an allocatable passes only its descriptor, as plain data.
bool Decoder::IsBareDescriptor(size_t index) const {
  const MapEntry entry = entries_[index];
  return IsDescriptor(entry.range()) && PresentFrom(entry.address).empty() &&
         HasDescribedArray(entry.range()) && LoadPointer(entry.address);
}

// From GCC 13 on, `copy(this%a)` names the container's pointer as a member.
bool Decoder::LeadsToStruct(size_t index) const {
  const MapEntry entry = entries_[index];
  if (entry.size != sizeof(void*)) return false;
  for (size_t i = 0; i < entries_.count; ++i) {
    if (entries_.Is(i, Kind::kStruct) && entries_[i].address != parent_ &&
        entries_[i].address == LoadPointer(entry.address)) {
      return true;
    }
  }
  return false;
}

// Empty unless the entry may stand for a `class` variable that has no clause of
// its own, and its bytes are the container of one.
HostRange Decoder::ObjectAt(size_t index, Action action) const {
  const MapEntry entry = entries_[index];
  const HostRange bytes = {entry.address, kClassContainerBytes};
  if (index < members_end_) {
    return LeadsToStruct(index) ? ObjectOf(bytes) : HostRange();
  }
  if (entry.size != bytes.size || entry.alignment < alignof(void*) ||
      !(action == Action::kPresent || Moves(action, Direction::kToDevice))) {
    return {};
  }
  // The host's side of acc_map_data need not be memory that can be read.
  if (!entries_.Is(index + 1, Kind::kPointer) &&
      environment_.Locate(bytes).exposure != Exposure::kPrivate) {
    return {};
  }
  return ObjectOf(bytes);
}

bool Decoder::AddHolder(size_t index, Action action) {
  const HostRange bytes = entries_[index].range();
  const bool is_member = index < members_end_;
  if (!is_member && entries_.Is(index, Kind::kTo) && IsBareDescriptor(index)) {
    cells_.push_back({{.pointer = bytes, .if_absent = IfAbsent::kIgnore}});
    arrays_.push_back(ArrayOf(bytes));
    return true;
  }
  if (bytes.size > kClassContainerBytes) return false;
  const HostRange object = ObjectAt(index, action);
  if (object.empty()) return false;
  objects_.push_back({bytes.begin, object, is_member ? Action::kCopy : action});
  if (is_member) return true;
  if (action != Action::kPresent) return false;
  // A type whose only component is polymorphic has the same bytes. If they are
  // present, the clause asks for no more.
  if (environment_.IsInWhole(bytes)) {
    objects_.back().action = Action::kNoCreate;
  }
  data_.push_back({bytes, Action::kCopyIn});
  return true;
}

// Comes after all the entries, since one of them may name the same bytes.
void Decoder::CompleteFor(Program& program, HostFunction kernel) {
  const auto uses = [&] { return program.ArgumentUsesOf(kernel); };
  for (const HostRange array : arrays_) AddArray(array, Action::kCopyIn);
  for (const Object& object : objects_) AddObject(object);
  AddHomesOfPointers(uses);
  AddGlobals(program.GlobalsOf(kernel));
  AnchorBases(environment_, entries_, structs_, absl::MakeSpan(slots_));
  FindUntypedPointers(environment_, construct(QueueId::kSync), uses,
                      translations_);
  for (PartialStruct& partial : structs_) {
    if (!environment_.IsInWhole(partial.named)) MeasureStruct(partial, uses());
  }
}

// GCC gives the struct no size. The code shows how far the kernel reaches at
// fixed offsets, and whether it indexes an array above those that are named.
void Decoder::MeasureStruct(PartialStruct& partial,
                            const ptx::ArgumentUses* uses) const {
  size_t reach = partial.named.end() - partial.base;
  int64_t last_middle = INT64_MIN;
  for (const DataClause& clause : data_) {
    if (partial.named.Contains(clause.range) &&
        clause.range.size > sizeof(void*)) {
      last_middle = std::max(
          last_middle, static_cast<int64_t>(clause.range.begin - partial.base +
                                            clause.range.size / 2));
    }
  }
  bool may_go_further = uses == nullptr;
  partial.may_be_written = uses == nullptr;
  for (size_t i = 0; uses != nullptr && i < slots_.size(); ++i) {
    const HostAddress address = slots_[i].address;
    const bool holds_base =
        std::ranges::any_of(translations_, [&](const Translation& pointer) {
          return pointer.cell == address && pointer.anchor == partial.base;
        });
    if (address != partial.base && !holds_base) continue;
    const size_t depth = holds_base ? 1 : 0;
    reach = std::max(reach, uses->Reach(i, depth));
    may_go_further |=
        std::ranges::any_of(uses->indices, [&](const auto& index) {
          return index.places.Contains(i, depth) && index.offset >= last_middle;
        });
    partial.may_be_written |= uses->written.Contains(i, depth);
  }
  partial.reach = reach + kPageBytes;
  if (may_go_further) partial.reach = std::max(partial.reach, RoomOf(partial));
}

// The most bytes that the struct can have: up to other data, or to the end of
// the program's memory.
size_t Decoder::RoomOf(const PartialStruct& partial) const {
  constexpr size_t kMostPages = 4096;
  const HostAddress end = partial.named.end();
  HostAddress limit = end + kMostPages * kPageBytes;
  const HostAddress farthest = limit;
  for (const DataClause& clause : data_) {
    if (clause.range.begin >= end) limit = std::min(limit, clause.range.begin);
  }
  {
    LockedEnvironment locked(environment_);
    if (const Mapping* next = locked.table().WholeAbove(end))
      limit = std::min(limit, next->host.begin);
  }
  limit = EndOfReadable({end, limit - end});
  if (limit == farthest) {
    FailForLackOfFacts(absl::StrCat(
        "the size of the struct at ", ToString(HostRange{partial.base, 1}),
        ", of which the kernel may use more than its clauses name"));
  }
  return limit - partial.base;
}

// Present data gets its clause too: it may be there only for another thread's
// kernel, which can end before this one.
void Decoder::AddArray(HostRange range, Action action) {
  const auto overlaps = [&](HostRange other) { return other.Overlaps(range); };
  if (range.empty() ||
      std::ranges::any_of(data_, overlaps, &DataClause::range) ||
      !CanMap(environment_, range)) {
    return;
  }
  data_.push_back({.range = range, .action = action, .implicit = true});
}

bool Decoder::NamesMemberOf(HostRange object) const {
  const auto is_member = [&](HostRange range) {
    return object.Contains(range);
  };
  return std::ranges::any_of(data_, is_member, &DataClause::range) ||
         std::ranges::any_of(pointers_, is_member, &PointerClause::pointer);
}

// A `class` variable that no clause names arrives as its container alone, with
// the host's address of the object. The clause was meant for the object.
void Decoder::AddObject(const Object& object) {
  const HostAddress base = object.bytes.begin;
  const auto is_whole = [&](const DataClause& clause) {
    return clause.range.Contains(base) && clause.parent != base;
  };
  // The program may have entered just the part that has the parent's type.
  const bool is_needed = environment_.IsInWhole({base, 1})
                             ? CanMap(environment_, object.bytes)
                             : !IsDeviceMemory(environment_.services(), base);
  if (is_needed && std::ranges::none_of(data_, is_whole)) {
    // `default(present)` asks nothing of a variable whose members are named.
    const bool is_exempt =
        !Creates(object.action) && NamesMemberOf(object.bytes);
    data_.push_back({object.bytes, is_exempt ? Action::kCopy : object.action,
                     /*implicit=*/true});
    copies_object_back_ |= data_.back().action == Action::kCopy &&
                           !environment_.IsInWhole(object.bytes);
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
void Decoder::AddHomesOfPointers(UsesOfKernel uses) {
  constexpr size_t kUsualOffset = size_t{1} << 20;
  for (const PointerClause& clause : pointers_) {
    const HostRange pointer = clause.pointer;
    if (HasStorage(pointer)) continue;
    HostAddress base;
    for (size_t i = 0; i < slots_.size(); ++i) {
      const HostAddress address = slots_[i].address;
      if (!entries_.Is(i, Kind::kZeroLength) || address > pointer.begin ||
          environment_.IsInWhole({address, 1})) {
        continue;
      }
      const size_t offset = pointer.begin - address;
      if (offset < kUsualOffset ||
          (uses() != nullptr && offset < uses()->Reach(i, 0))) {
        base = std::max(base, address);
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
         environment_.IsInWhole(pointer);
}

}  // namespace libacc::gcc
