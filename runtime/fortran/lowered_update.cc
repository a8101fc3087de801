// The module accx_lowered: acc-gfortran's translation of an `update` directive
// collects its sections here, so that all are checked before any moves.

#include <atomic>
#include <climits>
#include <cstring>
#include <memory>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "include/accx.h"
#include "runtime/base/call_site.h"
#include "runtime/fortran/argument.h"
#include "runtime/gcc/declared_lifetimes.h"
#include "runtime/process/directives.h"
#include "runtime/process/error.h"

namespace libacc {

struct LoweredUpdate {
  // How a section lies in the present table.
  enum class Place : uint8_t {
    kUnknown,
    kEmpty,     // Or the device shares the host's memory.
    kOneRange,  // Contiguous, and inside a mapping.
    kStrided,   // It has gaps, and its first element is present.
    kStickingOut,
    kAbsent,
  };

  struct Item {
    FortranArgument section;
    accx_action action;
    unsigned flags;
    const char* name;
    Place place = Place::kUnknown;
    size_t bytes = 0;  // Set with `place`.
  };

  explicit LoweredUpdate(const Caller* caller) : caller(caller) {}

  const Caller* caller;
  absl::InlinedVector<Item, 2> items;
  // Whether the descriptor of a class(*) argument has a span. From release 15,
  // gfortran leaves it unset, and steps by the size of the dynamic type.
  bool objects_have_span = true;
};

namespace {

// gfortran passes a class(*) array as its descriptor, followed by a pointer to
// a table on its dynamic type.
size_t ObjectSize(const GfortranDescriptor& array) {
  return (*reinterpret_cast<const GfortranTypeTable* const*>(array.dimensions +
                                                             array.rank))
      ->size;
}

using Item = LoweredUpdate::Item;
using Place = LoweredUpdate::Place;

// InternCaller takes a lock, and the rows of a halo come in thousands.
const Caller* CallerAt(const char* file, int line) {
  static constinit std::atomic<const Caller*> recent[256] = {};
  auto& slot = recent[static_cast<unsigned>(line) % std::size(recent)];
  const Caller* caller = slot.load(std::memory_order_acquire);
  if (caller == nullptr || caller->line != line || caller->file == nullptr ||
      std::strcmp(caller->file, file) != 0) {
    caller = InternCaller("update", file, line);
    slot.store(caller, std::memory_order_release);
  }
  return caller;
}

// A size that overflows must not pass for a small one.
size_t SaturatedBytes(const FortranArgument& section) {
  size_t bytes = section.element_size();
  for (const accx_dimension& dimension : section.dimensions()) {
    if (__builtin_mul_overflow(bytes, dimension.count, &bytes)) {
      bytes = SIZE_MAX;
    }
  }
  return bytes;
}

Place PlaceOf(DeviceRuntime& device, const Item& item) {
  if (item.bytes == 0 || device.shares_memory()) return Place::kEmpty;
  const auto is_present = [&](size_t bytes) {
    const HostRange range = {HostAddress(item.section.data()), bytes};
    return !range.wraps() && device.environment().Locate(range).device;
  };
  if (!item.section.IsContiguous()) {
    return is_present(1) ? Place::kStrided : Place::kAbsent;
  }
  if (is_present(item.bytes)) return Place::kOneRange;
  return is_present(1) ? Place::kStickingOut : Place::kAbsent;
}

bool MayBeAbsent(const Item& item) {
  return (item.flags & accx_if_present) != 0;
}

// An update may be the first use of a module's `declare create` array.
void Find(Item& item) {
  OrFail(item.section.CheckElementSize());
  ThreadState& thread = gcc::BeginDirective();
  item.bytes = SaturatedBytes(item.section);
  item.place = PlaceOf(thread.device(), item);
  if (item.place == Place::kAbsent && !MayBeAbsent(item)) [[unlikely]] {
    gcc::CreateIfDeclared(thread, HostAddress(item.section.data()));
    item.place = PlaceOf(thread.device(), item);
  }
}

// The short way, which also lets evenly spaced rows be fused.
void UpdateRanges(const LoweredUpdate& update, int async) {
  absl::InlinedVector<UpdateClause, 4> clauses;
  for (const Item& item : update.items) {
    clauses.push_back(
        {.range = {HostAddress(item.section.data()), item.bytes},
         .direction = item.action == accx_self ? Direction::kToHost
                                               : Direction::kToDevice,
         .presence = MayBeAbsent(item) ? UpdateClause::Presence::kOptional
                                       : UpdateClause::Presence::kRequired,
         .name = item.name});
  }
  ThreadState& thread = ThreadState::Get();
  Perform(thread,
          {Operation::kUpdate, {.queue = thread.Queue(async)}, clauses});
}

void UpdateSections(const LoweredUpdate& update, int async) {
  absl::InlinedVector<accx_clause, 4> clauses;
  for (const Item& item : update.items) {
    accx_clause& clause =
        clauses.emplace_back(item.section.ToClause(item.action));
    clause.flags = item.flags;
    clause.name = item.name;
  }
  const accx_directive directive{clauses.data(), clauses.size(), async};
  accx_update(&directive);
}

}  // namespace

extern "C" {

void accx_f_lowered_begin(LoweredUpdate** update, const char* file, int line) {
  *update = new LoweredUpdate(CallerAt(file, line));
}

void accx_f_lowered_add(LoweredUpdate* update, accx_action action,
                        unsigned flags, const CFI_cdesc_t* section,
                        const char* name) {
  update->items.push_back(
      {FortranArgument::FromC(section), action, flags, name});
}

void accx_f_lowered_add_objects_(LoweredUpdate* update, accx_action action,
                                 unsigned flags,
                                 const GfortranDescriptor* section,
                                 const char* name) {
  const size_t size = ObjectSize(*section);
  const ptrdiff_t span = update->objects_have_span ? section->span : size;
  update->items.push_back({FortranArgument::FromStrided(*section, size, span),
                           action, flags, name});
}

// These three are about the section that was added last.
bool accx_f_lowered_lacks_size(const LoweredUpdate* update) {
  return update->items.back().section.lacks_element_size();
}

void accx_f_lowered_set_size(LoweredUpdate* update, size_t bits) {
  update->items.back().section.SetElementSize(bits / CHAR_BIT);
}

// GCC's own directive knows better what to do with a named constant, a section
// of an unallocated array, or an array of which only a part is present.
bool accx_f_lowered_declines(LoweredUpdate* update) {
  const CallScope scope({update->caller, __builtin_return_address(0)});
  Item& item = update->items.back();
  Find(item);
  const bool declines = item.place == Place::kStickingOut ||
                        (item.place == Place::kAbsent && !MayBeAbsent(item));
  if (declines) update->items.pop_back();
  return declines;
}

// `version` reads "GCC version 12.2.0".
void accx_f_lowered_compiler(LoweredUpdate* update, const char* version) {
  update->objects_have_span = std::string_view(version) < "GCC version 15";
}

// Also frees `update`.
void accx_f_lowered_run(LoweredUpdate* update, int async) {
  const std::unique_ptr<LoweredUpdate> owner(update);
  const CallScope scope({update->caller, __builtin_return_address(0)});
  if (update->items.empty()) return;
  bool all_are_ranges = true;
  for (Item& item : update->items) {
    if (item.place == Place::kUnknown) Find(item);
    all_are_ranges &=
        item.place == Place::kOneRange || item.place == Place::kEmpty;
  }
  (all_are_ranges ? UpdateRanges : UpdateSections)(*update, async);
}

}  // extern "C"
}  // namespace libacc
