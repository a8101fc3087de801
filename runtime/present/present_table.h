#ifndef RUNTIME_PRESENT_PRESENT_TABLE_H_
#define RUNTIME_PRESENT_PRESENT_TABLE_H_

#include <array>
#include <cstdint>
#include <memory>

#include "absl/container/inlined_vector.h"
#include "runtime/base/address.h"
#include "runtime/present/address_index.h"
#include "runtime/present/mapping.h"
#include "runtime/present/read_gate.h"

namespace libacc {

// The mappings of one device, by host address and by device address.
//
// They lie in two layers, and within a layer they are disjoint. Struct members
// have a layer of their own; all other mappings are called wholes here. A
// member either overlaps no whole, or lies inside one and shares its memory.
// An alias is found by its host address alone.
//
// One thread at a time may call the methods. Any number of others may call the
// const ones meanwhile, each holding a ReadGate::Reader on gate().
class PresentTable {
 public:
  using Mappings = absl::InlinedVector<Mapping*, 2>;

  PresentTable() = default;
  ~PresentTable();
  PresentTable(const PresentTable&) = delete;
  PresentTable& operator=(const PresentTable&) = delete;

  const ReadGate& gate() const { return gate_; }

  // The mapping that contains a range of at least one byte, or null.
  Mapping* FindWhole(HostRange range) const { return wholes_.Find(range); }
  Mapping* FindMember(HostRange range) const { return members_.Find(range); }
  Mapping* Find(HostRange range) const {
    Mapping* const whole = FindWhole(range);
    return whole != nullptr ? whole : FindMember(range);
  }
  Mapping* Find(HostAddress address) const { return Find({address, 1}); }
  Mapping* Find(DeviceAddress address) const;
  // Find for the program's own lookups, which come in no order.
  Mapping* Search(HostRange range) const {
    Mapping* const whole = wholes_.by_host.Search(range.begin.value());
    if (whole != nullptr && whole->host.Contains(range)) [[likely]] {
      return whole;
    }
    return FindMember(range);
  }

  // FindWhole for directives, which mostly name what they named before.
  Mapping* RecallWhole(HostRange range) {
    Mapping* const recalled = RecallOnly(range);
    return recalled != nullptr ? recalled : FindAndRemember(range);
  }
  // The same, but also null if the range has not been named lately.
  Mapping* RecallOnly(HostRange range) const {
    const Recent& recent = recent_[PlaceOf(range)];
    return recent.removals == removals_ && recent.whole->host.Contains(range)
               ? recent.whole
               : nullptr;
  }
  // Find for a caller that mostly asks about one mapping many times over: the
  // parent of pointers, or the array of rows.
  Mapping* FindAgain(HostRange range) {
    if (last_found_ != nullptr && last_found_->host.Contains(range))
      return last_found_;
    return FindAndKeep(range);
  }
  bool has_members() const { return !members_.by_host.empty(); }

  bool OverlapsAny(HostRange range) const {
    return wholes_.OverlapsAny(range) || members_.OverlapsAny(range);
  }
  // In address order.
  Mappings WholesOverlapping(HostRange range) const;
  Mappings MembersOverlapping(HostRange range) const;
  // Wholes, then members.
  Mappings Overlapping(HostRange range) const;
  Mappings Overlapping(DeviceRange range) const;

  // The nearest mapping that starts above the address, or not above it.
  Mapping* WholeAbove(HostAddress address) const;
  Mapping* WholeAtOrBelow(HostAddress address) const;

  Mappings All() const;

  Mapping& Insert(std::unique_ptr<Mapping> mapping);
  std::unique_ptr<Mapping> Remove(Mapping& mapping);
  void Move(Mapping& member, DeviceAddress device);

 private:
  struct Layer {
    Mapping* Find(HostRange range) const {
      Mapping* const found = by_host.AtOrBelow(range.begin.value());
      return found != nullptr && found->host.Contains(range) ? found : nullptr;
    }
    bool OverlapsAny(HostRange range) const {
      const Mapping* const last = by_host.AtOrBelow((range.end() - 1).value());
      return last != nullptr && last->host.Overlaps(range);
    }
    Mappings Overlapping(HostRange range) const;
    // The last of those that overlap.
    Mapping* OverlappingOnDevice(DeviceRange range) const;

    AddressIndex<Mapping> by_host;
    AddressIndex<Mapping> by_device;
  };

  // Valid until any mapping is removed.
  struct Recent {
    Mapping* whole = nullptr;
    uint64_t removals = 0;
  };
  static constexpr int kRecentBits = 9;

  static size_t PlaceOf(HostRange range) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    return range.begin.value() * kGoldenRatio >> (64 - kRecentBits);
  }
  Mapping* FindAndRemember(HostRange range);
  Mapping* FindAndKeep(HostRange range);
  Layer& LayerOf(const Mapping& mapping) {
    return mapping.is_member() ? members_ : wholes_;
  }

  ReadGate gate_;
  Layer wholes_;
  Layer members_;
  alignas(128) uint64_t removals_ = 1;  // Away from what lookups read.
  Mapping* last_found_ = nullptr;       // A whole.
  std::array<Recent, 1 << kRecentBits> recent_;
};

}  // namespace libacc

#endif  // RUNTIME_PRESENT_PRESENT_TABLE_H_
