#include "runtime/gcc/section_bases.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "runtime/data/transaction.h"
#include "runtime/gcc/open_regions.h"

namespace libacc::gcc {
namespace {

// The entries of this thread's regions on either side of an address.
struct Neighbours {
  HostAddress below;  // Or at it.
  HostAddress above;
};

Neighbours NeighboursOf(HostAddress base) {
  Neighbours found;
  for (void* const entry : OpenRegions::Get().addresses()) {
    const HostAddress address(entry);
    if (address <= base) {
      found.below = std::max(found.below, address);
    } else if (!found.above || address < found.above) {
      found.above = address;
    }
  }
  return found;
}

// The region may be another thread's, if the kernel is launched by OpenMP's.
HostAddress SectionAbove(const PresentTable& table, HostAddress base) {
  const Mapping* const section = table.WholeAbove(base);
  const bool is_device_address =
      table.Find(DeviceAddress(base.value())) != nullptr;
  return section != nullptr && section->structured > 0 && !is_device_address
             ? section->host.begin
             : HostAddress();
}

template <typename Predicate>
bool AnyEntry(const MapEntries& entries, Predicate is_wanted) {
  for (size_t i = 0; i < entries.count; ++i) {
    if (is_wanted(entries[i])) return true;
  }
  return false;
}

// The base points into `around`. Null if it goes with that, and nothing if it
// may as well go with the next section.
std::optional<HostAddress> AnchorInData(const PresentTable& table,
                                        const MapEntries& entries,
                                        HostAddress base, HostRange around) {
  constexpr size_t kLargestLowerBound = size_t{1} << 32;
  const auto neighbours = NeighboursOf(base);
  const auto below = neighbours.below;
  const auto above = neighbours.above;
  if (below == base || !above || around.Contains(above) ||
      above - base > kLargestLowerBound ||
      table.FindWhole({above, 1}) == nullptr) {
    return HostAddress();
  }
  if (!around.Contains(below)) {
    // No region names that data. The base may be a struct's, for its members.
    const auto is_member = [&](const MapEntry& entry) {
      return entry.kind == Kind::kAttach || entry.kind == Kind::kStruct ||
             (entry.address != base && around.Contains(entry.address));
    };
    if (AnyEntry(entries, is_member)) return HostAddress();
    return std::nullopt;
  }
  // A negative lower bound, as for ghost cells.
  if (base - below <= above - base) return HostAddress();
  const auto takes_lower_section = [&](const MapEntry& entry) {
    const HostAddress other = entry.address;
    return MayBeBase(entry) && other < base &&
           (other == below || NeighboursOf(other).above == below);
  };
  if (AnyEntry(entries, takes_lower_section)) return above;
  return std::nullopt;
}

std::optional<HostAddress> AnchorOf(DataEnvironment& environment,
                                    const MapEntries& entries,
                                    HostAddress base) {
  LockedEnvironment locked(environment);
  const PresentTable& table = locked.table();
  const Mapping* const around = table.Find(base);
  return around != nullptr ? AnchorInData(table, entries, base, around->host)
                           : SectionAbove(table, base);
}

}  // namespace

void AnchorBases(DataEnvironment& environment, const MapEntries& entries,
                 absl::Span<const PartialStruct> structs,
                 absl::Span<Slot> slots) {
  for (size_t i = 0; i < entries.count; ++i) {
    const HostAddress base = entries[i].address;
    const auto creates_it = [&](const MapEntry& entry) {
      return ActionOf(entry.kind).has_value() && entry.range().Contains(base);
    };
    if (!MayBeBase(entries[i]) || slots[i].address != base ||
        std::ranges::count(structs, base, &PartialStruct::base) > 0 ||
        AnyEntry(entries, creates_it)) {
      continue;
    }
    const std::optional<HostAddress> anchor =
        AnchorOf(environment, entries, base);
    if (!anchor.has_value()) {
      FailForLackOfFacts(absl::StrCat("which section the pointer ",
                                      ToString(base),
                                      " belongs to: the data that it points "
                                      "at, or that of a `data` region at ",
                                      ToString(NeighboursOf(base).above)));
    }
    slots[i].anchor = *anchor;
  }
}

}  // namespace libacc::gcc
