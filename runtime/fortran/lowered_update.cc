// The module accx_lowered: acc-gfortran's translation of an `update` directive
// collects its sections here, so that all are checked before any moves.

#include <climits>
#include <memory>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "include/accx.h"
#include "runtime/base/call_site.h"
#include "runtime/fortran/argument.h"
#include "runtime/process/error.h"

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
  const size_t size = ObjectSize(*section);
  const ptrdiff_t span = update->objects_have_span ? section->span : size;
  update->items.push_back({FortranArgument::FromStrided(*section, size, span),
                           action, flags, name});
}

// These two are about the section that was added last.
bool accx_f_lowered_lacks_size(const LoweredUpdate* update) {
  return update->items.back().section.lacks_element_size();
}

void accx_f_lowered_set_size(LoweredUpdate* update, size_t bits) {
  update->items.back().section.SetElementSize(bits / CHAR_BIT);
}

// `version` reads "GCC version 12.2.0".
void accx_f_lowered_compiler(LoweredUpdate* update, const char* version) {
  update->objects_have_span = std::string_view(version) < "GCC version 15";
}

// Also frees `update`.
void accx_f_lowered_run(LoweredUpdate* update, int async) {
  const std::unique_ptr<LoweredUpdate> owner(update);
  const CallScope scope({InternCaller("update", update->file, update->line),
                         __builtin_return_address(0)});
  absl::InlinedVector<accx_clause, 4> clauses;
  for (const LoweredUpdate::Item& item : update->items) {
    OrFail(item.section.CheckElementSize());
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
