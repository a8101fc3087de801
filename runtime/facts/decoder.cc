#include "runtime/facts/decoder.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "runtime/clause/section.h"
#include "runtime/facts/item.h"

namespace libacc::facts {
namespace {

using IfAbsent = PointerClause::IfAbsent;

static_assert(static_cast<int>(Action::kCopy) == accx_item_copy &&
              static_cast<int>(Action::kCopyIn) == accx_item_copyin &&
              static_cast<int>(Action::kCopyOut) == accx_item_copyout &&
              static_cast<int>(Action::kCreate) == accx_item_create &&
              static_cast<int>(Action::kPresent) == accx_item_present &&
              static_cast<int>(Action::kNoCreate) == accx_item_no_create &&
              static_cast<int>(Action::kDelete) == accx_item_delete);

[[gnu::noinline]] absl::Status About(const Item& item,
                                     std::string_view problem) {
  return absl::InvalidArgumentError(absl::StrCat(
      item.name != nullptr ? item.name : "a clause", ": ", problem));
}

[[gnu::noinline]] absl::Status NegativeLength(const Item& item,
                                              intptr_t length) {
  return About(item, absl::StrCat("the length is negative, ", length));
}

class Decoder {
 public:
  Decoder(const accx_site& site, Clauses& clauses)
      : site_(site), clauses_(clauses) {}

  absl::Status Add(const Item& item) {
    const int kind = item.facts.kind;
    if (kind >= accx_item_async) return AddOption(item);
    if (kind >= accx_item_gang_scratch) return AddScratch(item);
    if (clauses_.options.on_host) return absl::OkStatus();
    if (item.is_data()) return AddData(item);
    if (kind == accx_item_firstprivate) return AddFirstPrivate(item);
    if (kind == accx_item_translate) {
      clauses_.is_unsettled |= item.Has(accx_item_unwritten);
      clauses_.if_present |= item.Has(accx_item_if_present);
      Translation& translation = clauses_.translations.emplace_back();
      translation.cell = item.AddressAt(0);
      translation.anchor = item.AddressAt(1);
      translation.name = item.name;
      translation.is_unwritten = item.Has(accx_item_unwritten);
      translation.is_only_followed = item.Has(accx_item_followed);
      translation.may_be_end = item.Has(accx_item_may_be_end);
    } else {
      AddPointer(item, item.RangeAt(0));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status AddOption(const Item& item) {
    const intptr_t wide = item.values[0];
    const int kind = item.facts.kind;
    Options& options = clauses_.options;
    if (kind == accx_item_on_host) {
      options.on_host = wide != 0;
      return absl::OkStatus();
    }
    if (kind == accx_item_wait_all) {
      options.waits_for_all = true;
      return absl::OkStatus();
    }
    if (wide < INT_MIN || wide > INT_MAX) {
      return About(item, absl::StrCat(wide, " is out of range"));
    }
    const int value = static_cast<int>(wide);
    switch (kind) {
      case accx_item_async:
        options.async = value;
        break;
      case accx_item_wait:
        options.waits.push_back(value);
        break;
      case accx_item_wait_device:
        options.wait_device = value;
        break;
      case accx_item_num_gangs:
        options.gangs = value;
        break;
      case accx_item_num_workers:
        options.workers = value;
        break;
      case accx_item_vector_length:
        options.vector_length = value;
        break;
      case accx_item_device_type:
        options.device_types.push_back(value);
        break;
      case accx_item_device_num:
        options.device_number = value;
        break;
      case accx_item_default_async:
        options.default_async = value;
        break;
      default:
        return absl::UnimplementedError(
            absl::StrCat("the compiler passed the unknown item ", kind));
    }
    return absl::OkStatus();
  }

  absl::Status AddScratch(const Item& item) {
    if (item.values[1] < 0) return NegativeLength(item, item.values[1]);
    const auto unit =
        static_cast<Scratch::Unit>(item.facts.kind - accx_item_gang_scratch);
    clauses_.scratch.push_back({item.AddressAt(0), item.RangeAt(0).size, unit,
                                item.alignment(), item.name});
    return absl::OkStatus();
  }

  absl::Status AddFirstPrivate(const Item& item) {
    const HostRange data = item.RangeAt(1);
    if (!data.begin || data.empty()) return absl::OkStatus();
    if (item.values[2] < 0) return NegativeLength(item, item.values[2]);
    clauses_.firstprivates.push_back({item.AddressAt(0), data, item.alignment(),
                                      item.Has(accx_item_unwritten),
                                      item.name});
    return absl::OkStatus();
  }

  // Null if there is no pointer.
  PointerClause* AddPointer(const Item& item, HostRange pointer) {
    if (!pointer.begin || site_.kind == accx_site_update) return nullptr;
    const bool implicit = item.Has(accx_item_implicit);
    clauses_.is_unsettled |= implicit;
    PointerClause& clause = clauses_.pointers.emplace_back();
    clause.pointer.begin = pointer.begin;
    clause.pointer.size = std::max(pointer.size, sizeof(void*));
    clause.if_absent = item.Has(accx_item_pointer_is_member) && !implicit
                           ? IfAbsent::kRemember
                           : IfAbsent::kIgnore;
    clause.finalize = item.Has(accx_item_finalize);
    clause.implicit = implicit;
    clause.device_aims = item.Has(accx_item_device_aims);
    clause.name = item.name;
    return &clause;
  }

  absl::Status AddData(const Item& item) {
    if (item.is_update() != (site_.kind == accx_site_update)) [[unlikely]] {
      return absl::UnimplementedError(
          "the compiler passed a clause that this directive does not take");
    }
    const HostAddress first = item.AddressAt(0);
    if (first && item.Has(accx_item_unsized)) [[unlikely]] {
      return About(item,
                   "the size of an assumed-size array is unknown\n  Pass the "
                   "length in bytes, or name a section.");
    }
    bool is_empty = true;
    if (first) {
      const size_t before = clauses_.data.size();
      const HostAddress parent = item.Has(accx_item_has_parent)
                                     ? item.AddressAt(item.parent_index())
                                     : HostAddress();
      const HostRange dense = {first,
                               item.facts.indirections == 0
                                   ? DenseSize(item.values, item.facts.rank)
                                   : 0};
      if (static_cast<ptrdiff_t>(dense.size) > 0 && !dense.wraps()) [[likely]] {
        AddBytes(item, dense, nullptr, parent);
      } else {
        RETURN_IF_ERROR(AddLevel(item, first, 0, 2, parent));
      }
      is_empty = clauses_.data.size() == before;
    }
    if (item.Has(accx_item_has_pointer)) AddPointerTo(item, first, is_empty);
    return absl::OkStatus();
  }

  void AddPointerTo(const Item& item, HostAddress first, bool is_empty) {
    const HostRange pointer = item.RangeAt(item.pointer_index());
    if (item.facts.kind == accx_item_present &&
        item.Has(accx_item_is_pointer)) {
      if (is_empty || !pointer.begin) return;
      clauses_.present_pointers.push_back({clauses_.data.size() - 1, pointer});
      clauses_.is_unsettled = true;
    }
    PointerClause* const clause = AddPointer(item, pointer);
    if (clause == nullptr) return;
    if (first) clause->bias = first - LoadPointer(pointer.begin);
    if (!is_empty) clause->section = first;
    clause->describes_nothing = is_empty && pointer.size > sizeof(void*);
  }

  // `elements` is null if all of the hull is named.
  void AddBytes(const Item& item, HostRange hull, const Shape* elements,
                HostAddress parent) {
    if (hull.empty()) return;
    if (item.is_update()) {
      using Presence = UpdateClause::Presence;
      clauses_.updates.push_back({.range = hull,
                                  .direction = item.facts.kind == accx_item_self
                                                   ? Direction::kToHost
                                                   : Direction::kToDevice,
                                  .presence = item.Has(accx_item_if_present)
                                                  ? Presence::kOptional
                                                  : Presence::kRequired,
                                  .shape = elements,
                                  .first_element = hull.begin,
                                  .name = item.name});
      return;
    }
    clauses_.is_unsettled |= item.Has(accx_item_unwritten);
    if (item.Has(accx_item_is_section)) [[unlikely]] {
      clauses_.sections.push_back(clauses_.data.size());
    }
    // In place: a copy of what was just written field by field stalls the
    // processor.
    DataClause& clause = clauses_.data.emplace_back();
    clause.range = hull;
    clause.action = static_cast<Action>(item.facts.kind);
    clause.implicit = item.Has(accx_item_implicit);
    clause.finalize = item.Has(accx_item_finalize);
    clause.zero = item.Has(accx_item_zero);
    clause.is_scalar = item.Has(accx_item_is_scalar);
    clause.is_unwritten = item.Has(accx_item_unwritten);
    clause.alignment = item.alignment();
    clause.parent = parent;
    clause.name = item.name;
    clause.elements = elements;
  }

  // Adds the dimensions from `dimension` on, whose values start at `index`. A
  // level ends with the last of them, or with one that steps through pointers.
  [[gnu::noinline]] absl::Status AddLevel(const Item& item, HostAddress first,
                                          int dimension, size_t index,
                                          HostAddress parent) {
    if (item.values[1] < 0) return NegativeLength(item, item.values[1]);
    Shape shape = {static_cast<size_t>(item.values[1])};
    bool has_pointers = false;
    for (; dimension < item.facts.rank && !has_pointers; ++dimension) {
      const intptr_t count = item.values[index++];
      const intptr_t stride = item.values[index++];
      if (count < 0) return NegativeLength(item, count);
      shape.dimensions.push_back({static_cast<size_t>(count), stride, stride});
      has_pointers =
          dimension < 16 && (item.facts.indirections >> dimension & 1);
    }
    if (has_pointers) shape.element_bytes = sizeof(void*);
    absl::StatusOr<Section> section = MakeSection(first, std::move(shape));
    if (!section.ok()) return About(item, section.status().message());
    const Shape* const elements =
        section->elements
            ? &clauses_.shapes.emplace_front(*std::move(section->elements))
            : nullptr;
    const HostRange hull = section->hull;
    if (!has_pointers) {
      AddBytes(item, hull, elements, parent);
      return absl::OkStatus();
    }
    if (hull.empty()) return absl::OkStatus();
    if (!item.is_update()) AddPointerArray(item, hull, parent);
    for (const HostRange run :
         elements != nullptr ? RunsOf(hull.begin, *elements) : Ranges{hull}) {
      for (HostAddress pointer = run.begin; pointer < run.end();
           pointer = pointer + sizeof(void*)) {
        RETURN_IF_ERROR(AddRow(item, pointer, dimension, index));
      }
    }
    return absl::OkStatus();
  }

  // The host's pointers go in, for those that are null, and never come back.
  void AddPointerArray(const Item& item, HostRange hull, HostAddress parent) {
    AddBytes(item, hull, nullptr, parent);
    DataClause& clause = clauses_.data.back();
    clause.zero = clause.is_unwritten = false;
    clause.alignment = alignof(void*);
    if (site_.kind == accx_site_exit_data) {
      clause.action = Action::kDelete;
    } else if (Creates(clause.action)) {
      clause.action = Action::kCopyIn;
    }
  }

  // The offset into each row stands at `index`.
  absl::Status AddRow(const Item& item, HostAddress pointer, int dimension,
                      size_t index) {
    const HostAddress row = LoadPointer(pointer);
    if (!row) return absl::OkStatus();
    const auto offset = static_cast<uintptr_t>(item.values[index]);
    const size_t before = clauses_.data.size();
    RETURN_IF_ERROR(AddLevel(item, row + offset, dimension, index + 1, {}));
    if (clauses_.data.size() == before) return absl::OkStatus();
    clauses_.pointers.push_back({.pointer = {pointer, sizeof(void*)},
                                 .bias = offset,
                                 .if_absent = IfAbsent::kIgnore,
                                 .finalize = item.Has(accx_item_finalize),
                                 .section = row + offset,
                                 .name = item.name});
    return absl::OkStatus();
  }

  const accx_site& site_;
  Clauses& clauses_;
};

}  // namespace

[[gnu::flatten]] absl::Status Decode(const accx_site& site,
                                     absl::Span<const char* const> names,
                                     const intptr_t* values, Clauses& clauses) {
  Decoder decoder(site, clauses);
  for (size_t i = 0; i < site.item_count; ++i) {
    const Item item = {site.items[i], names[i], values};
    RETURN_IF_ERROR(decoder.Add(item));
    values += item.value_count();
  }
  return absl::OkStatus();
}

}  // namespace libacc::facts
