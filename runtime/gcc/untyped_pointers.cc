#include "runtime/gcc/untyped_pointers.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "runtime/data/messages.h"
#include "runtime/gcc/descriptor.h"
#include "runtime/gcc/map_entries.h"
#include "runtime/process/error.h"

namespace libacc::gcc {
namespace {

// Counts and sizes look like the low addresses of a program that is not a PIE.
constexpr uintptr_t kLowestPointer = uintptr_t{1} << 40;
constexpr uintptr_t kEndOfAddresses = uintptr_t{1} << 47;

struct Suspect {
  size_t slot;
  HostAddress scalar;
  HostAddress value;
};

// An `end` pointer counts too, and so does `this` if only members are named.
bool LeadsToData(const DataEnvironment& environment,
                 const ComputeConstruct& construct, HostAddress value) {
  const auto holds = [&](const DataClause& clause) {
    return Creates(clause.action) &&
           value - clause.range.begin < clause.range.size + !clause.is_scalar;
  };
  return environment.OverlapsAny({value - 1, 2}) ||
         std::ranges::any_of(construct.directive.data, holds) ||
         std::ranges::count(construct.structs, value, &PartialStruct::base) > 0;
}

// The suspect whose value alone makes up a stored one, which then shows whether
// it was translated. A difference of two addresses does not.
const Suspect* SoleSource(const ptx::Places& stored,
                          absl::Span<const Suspect> suspects) {
  const auto is_source = [&](const Suspect& suspect) {
    return stored.Contains(suspect.slot, 1);
  };
  if (stored.HasSlot() || std::ranges::count_if(suspects, is_source) != 1) {
    return nullptr;
  }
  return std::ranges::find_if(suspects, is_source);
}

void RefuseDoubtful(const ptx::ArgumentUses& uses,
                    absl::Span<const Suspect> suspects) {
  for (const ptx::Places& stored : uses.stored) {
    const Suspect* const suspect = SoleSource(stored, suspects);
    if (suspect == nullptr || uses.Reach(suspect->slot, 1) > 0) continue;
    FailForLackOfFacts(
        absl::StrCat("whether the scalar at ", ToString(suspect->scalar),
                     " is a pointer: it holds ", ToString(suspect->value),
                     ", an address of present data, which the kernel stores"));
  }
}

}  // namespace

void FindUntypedPointers(const DataEnvironment& environment,
                         const ComputeConstruct& construct, UsesOfKernel uses,
                         Translations& translations) {
  absl::InlinedVector<Suspect, 4> suspects;
  for (const DataClause& clause : construct.directive.data) {
    if (clause.range.size != sizeof(void*) || clause.parent ||
        !Moves(clause.action, Direction::kToDevice)) {
      continue;
    }
    const Slot* const slot =
        std::ranges::find(construct.slots, clause.range.begin, &Slot::address);
    if (slot == construct.slots.end() ||
        (clause.action != Action::kCopyIn &&
         slot->kind != Slot::Kind::kKernelsScalar))
      continue;
    // The host's side of present data need not be memory that can be read.
    if (environment.OverlapsAny(clause.range)) continue;
    const HostAddress value(ReadUnchecked<uintptr_t>(slot->address));
    if (value.value() < kLowestPointer || value.value() >= kEndOfAddresses ||
        !LeadsToData(environment, construct, value)) {
      continue;
    }
    // A queued download may be about to replace it with a number.
    OrFail(environment.services().queues.SettleDownloads(clause.range));
    if (ReadUnchecked<uintptr_t>(slot->address) == value.value()) {
      suspects.push_back({static_cast<size_t>(slot - construct.slots.begin()),
                          slot->address, value});
    }
  }
  if (suspects.empty()) return;
  if (environment.services().settings.strict) {
    Fail(
        NotPortableError({"implicit copy", {suspects[0].scalar, sizeof(void*)}},
                         "a pointer to present data (" +
                             ToString(suspects[0].value) + ") has no clause",
                         "Name its target, as in `present(p[0:n])`."));
  }
  if (const ptx::ArgumentUses* code = uses()) RefuseDoubtful(*code, suspects);
  for (const Suspect& suspect : suspects) {
    translations.push_back(
        {.cell = suspect.scalar, .anchor = suspect.value, .may_be_end = true});
  }
}

}  // namespace libacc::gcc
