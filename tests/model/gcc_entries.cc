#include "tests/model/gcc_entries.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

extern "C" {
using GoaccDirective = void(int flags, size_t count, void** addresses,
                            size_t* sizes, uint16_t* kinds, int async,
                            int wait_count, ...);
GoaccDirective GOACC_enter_data, GOACC_exit_data, GOACC_update;
void GOACC_data_start(int flags, size_t count, void** addresses, size_t* sizes,
                      uint16_t* kinds);
void GOACC_data_end();
}

namespace libacc::model {
namespace {

constexpr int kOnDevice = -1;

enum MapKind : uint16_t {
  kAlloc = 0,
  kTo = 1,
  kFrom = 2,
  kToFrom = 3,
  kForcePresent = 6,
  kDelete = 7,
  kIfPresent = 11,
  kZeroLength = 15,
  kRelease = 0x17,
  kStruct = 0x1c,
  kAttach = 0x50,
  kDetach = 0x51,
  kForce = 0x80,
  kAlignedTo8 = 3 << 8,
};

uint16_t KindOf(const Operation& operation, Action action) {
  const uint16_t update = operation.if_present ? 0 : kForce;
  switch (action) {
    case Action::kCopy:
      return kToFrom;
    case Action::kCopyin:
      return kTo;
    case Action::kCopyout:
      return operation.finalize ? kForce | kFrom : kFrom;
    case Action::kPresent:
      return kForcePresent;
    case Action::kNoCreate:
      return kIfPresent;
    case Action::kDelete:
      return operation.finalize ? kDelete : kRelease;
    case Action::kAttach:
      return kAttach;
    case Action::kDetach:
      return operation.finalize ? kForce | kDetach : kDetach;
    case Action::kSelf:
      return update | kFrom;
    case Action::kDevice:
      return update | kTo;
    default:
      return kAlloc;
  }
}

class Entries {
 public:
  Entries(const Operation& operation, uint8_t* arena)
      : operation_(operation), arena_(arena) {
    const bool is_exit = operation.kind == Kind::kExit;
    for (size_t base = 0; !is_exit && base < kStructs.end();
         base += kStructSize) {
      AddStruct(StructAround(base));
    }
    for (const Clause& clause : operation.clauses) {
      if (is_exit && IsMemberSection(clause)) {
        Add(KindOf(operation, Action::kDelete), PointerAt(*clause.pointer));
      }
      if (is_exit || !clause.is_member) AddData(clause);
      if (clause.pointer)
        AddPointer(clause, is_exit ? Action::kDetach : Action::kAttach);
    }
  }

  void Call(GoaccDirective* directive) {
    directive(kOnDevice, kinds_.size(), addresses_.data(), sizes_.data(),
              kinds_.data(), operation_.queue, operation_.awaited ? 1 : 0,
              operation_.awaited.value_or(0));
  }

  void BeginRegion() {
    GOACC_data_start(kOnDevice, kinds_.size(), addresses_.data(), sizes_.data(),
                     kinds_.data());
  }

 private:
  void Add(uint16_t kind, Range range) {
    addresses_.push_back(arena_ + range.begin);
    sizes_.push_back(range.size);
    kinds_.push_back(kind);
  }

  // The members, and the pointers behind sections, in address order.
  void AddStruct(Range whole) {
    std::vector<Clause> members;
    for (const Clause& clause : operation_.clauses) {
      if (clause.is_member && whole.Contains(clause.range))
        members.push_back(clause);
      if (IsMemberSection(clause) &&
          whole.Contains(PointerAt(*clause.pointer))) {
        members.push_back({Action::kCreate, PointerAt(*clause.pointer)});
      }
    }
    if (members.empty()) return;
    std::sort(members.begin(), members.end(),
              [](const Clause& a, const Clause& b) {
                return a.range.begin < b.range.begin;
              });
    if (!NamesAllOf(operation_, whole)) {
      Add(kStruct | kAlignedTo8, {whole.begin, members.size()});
    }
    for (const Clause& member : members) AddData(member);
  }

  void AddData(const Clause& clause) {
    if (!NamesData(clause)) return;
    const bool is_empty =
        clause.range.size == 0 && operation_.kind != Kind::kUpdate;
    Add(is_empty ? uint16_t{kZeroLength} : KindOf(operation_, clause.action),
        clause.range);
  }

  // The size is the bias: how far the section lies from where the pointer
  // points.
  void AddPointer(const Clause& clause, Action action) {
    uintptr_t value = 0;
    std::memcpy(&value, arena_ + *clause.pointer, sizeof value);
    const auto first = reinterpret_cast<uintptr_t>(arena_ + clause.range.begin);
    Add(KindOf(operation_, action) | kAlignedTo8,
        {*clause.pointer, clause.action == action ? 0 : first - value});
  }

  const Operation& operation_;
  uint8_t* const arena_;
  std::vector<void*> addresses_;
  std::vector<size_t> sizes_;
  std::vector<uint16_t> kinds_;
};

}  // namespace

bool CanBeWritten(const Operation& operation) {
  const bool is_gcc = operation.interface == Interface::kGcc;
  for (const Clause& a : operation.clauses) {
    if (a.is_member && operation.kind != Kind::kExit &&
        NamesAllOf(operation, StructAround(a.range.begin))) {
      return false;
    }
    for (const Clause& b : operation.clauses) {
      if (is_gcc && a.pointer && b.range == PointerAt(*a.pointer)) return false;
      if (&a == &b) continue;
      // GCC does not keep the order of an update's clauses.
      if (is_gcc && a.action == Action::kSelf && b.action == Action::kDevice &&
          a.range.Overlaps(b.range)) {
        return false;
      }
      if (a.pointer && a.pointer == b.pointer) return false;
      if (a.is_member && b.is_member && a.range == b.range) return false;
    }
  }
  return true;
}

void CallAsGcc(const Operation& operation, uint8_t* arena) {
  Entries entries(operation, arena);
  switch (operation.kind) {
    case Kind::kEnter:
      return entries.Call(GOACC_enter_data);
    case Kind::kExit:
      return entries.Call(GOACC_exit_data);
    case Kind::kUpdate:
      return entries.Call(GOACC_update);
    case Kind::kBeginRegion:
      return entries.BeginRegion();
    default:
      return GOACC_data_end();
  }
}

}  // namespace libacc::model
