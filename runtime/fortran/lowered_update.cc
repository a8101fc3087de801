// The module accx_lowered: acc-gfortran's translation of an `update` directive
// collects its sections here, so that all are checked before any moves.

#include <memory>

#include "absl/container/inlined_vector.h"
#include "include/accx.h"
#include "runtime/base/call_site.h"
#include "runtime/fortran/argument.h"

namespace libacc {

struct LoweredUpdate {
  struct Item {
    FortranArgument section;
    accx_action action;
    unsigned flags;
    const char* name;
  };

  const char* file;
  int line;
  absl::InlinedVector<Item, 2> items;
};

namespace {

// gfortran passes a class(*) array as its descriptor, followed by a pointer to
// a table on its dynamic type.
size_t ObjectSize(const GfortranDescriptor& array) {
  struct TypeTable {
    int32_t hash;
    size_t size;
  };
  return (*reinterpret_cast<const TypeTable* const*>(array.dimensions +
                                                     array.rank))
      ->size;
}

}  // namespace

extern "C" {

void accx_f_lowered_begin(LoweredUpdate** update, const char* file, int line) {
  *update = new LoweredUpdate{file, line};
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
  update->items.push_back(
      {FortranArgument::FromStrided(*section, ObjectSize(*section)), action,
       flags, name});
}

// Also frees `update`.
void accx_f_lowered_run(LoweredUpdate* update, int async) {
  const std::unique_ptr<LoweredUpdate> owner(update);
  const CallScope scope({InternCaller("update", update->file, update->line),
                         __builtin_return_address(0)});
  absl::InlinedVector<accx_clause, 4> clauses;
  for (const LoweredUpdate::Item& item : update->items) {
    accx_clause& clause =
        clauses.emplace_back(item.section.ToClause(item.action));
    clause.flags = item.flags;
    clause.name = item.name;
  }
  const accx_directive directive{clauses.data(), clauses.size(), async};
  accx_update(&directive);
}

}  // extern "C"
}  // namespace libacc
