#include "tools/installed/compiler/plugin/clauses.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/device_pointers.h"
#include "tools/installed/compiler/plugin/gfortran.h"

namespace libacc::plugin {
namespace {

std::optional<accx_item_kind> KindOf(Clause clause) {
  static const std::map<Clause, accx_item_kind> kKinds = {
      {Clause::kCopy, accx_item_copy},
      {Clause::kCopyIn, accx_item_copyin},
      {Clause::kCopyOut, accx_item_copyout},
      {Clause::kCreate, accx_item_create},
      {Clause::kDeviceResident, accx_item_create},
      {Clause::kPresent, accx_item_present},
      {Clause::kNoCreate, accx_item_no_create},
      {Clause::kDelete, accx_item_delete},
      {Clause::kAttach, accx_item_attach},
      {Clause::kDetach, accx_item_detach},
      {Clause::kSelf, accx_item_self},
      {Clause::kDevice, accx_item_device},
      {Clause::kAsync, accx_item_async},
      {Clause::kWait, accx_item_wait},
      {Clause::kWaitAll, accx_item_wait_all},
      {Clause::kWaitDevice, accx_item_wait_device},
      {Clause::kDeviceType, accx_item_device_type},
      {Clause::kDeviceNum, accx_item_device_num},
      {Clause::kDefaultAsync, accx_item_default_async}};
  const auto found = kKinds.find(clause);
  return found != kKinds.end() ? std::optional(found->second) : std::nullopt;
}

// Of a routine that is given a length.
void SetBytes(Section& section, tree bytes) {
  section.element_bytes = Word(bytes);
  section.dimensions.clear();
  section.is_array = true;
  section.is_unsized = false;
}

// `present(p)` is met by the pointer or by its target.
void AddPresentPointer(const Named& named, unsigned flags, Site& site) {
  Section target = {.guard = named.section.guard,
                    .element = named.section.element,
                    .address = named.section.element,
                    .element_bytes = Word(1),
                    .pointer = named.section.element,
                    .links = {*LinkOf(named.section)}};
  site.AddData(accx_item_present, target, flags | accx_item_is_pointer,
               named.text);
}

void AddClause(const Directive& directive, const Named& named,
               accx_item_kind kind, Site& site) {
  const Section& section = named.section;
  unsigned flags = named.modifier == "zero" ? accx_item_zero : 0;
  if (directive.Has(Clause::kFinalize)) flags |= accx_item_finalize;
  if (directive.Has(Clause::kIfPresent)) flags |= accx_item_if_present;

  if (kind == accx_item_attach || kind == accx_item_detach) {
    if (const auto link = LinkOf(section)) {
      site.AddPointer(kind, *link, flags, named.text);
    } else if (directive.routine.empty()) {
      error_at(directive.location, "%qs is not a pointer, so it has no target",
               named.text.c_str());
    }
    return;
  }
  if (kind == accx_item_present && !lang_GNU_Fortran() &&
      IsBarePointer(section)) {
    return AddPresentPointer(named, flags, site);
  }
  if (section.is_unsized && kind != accx_item_no_create &&
      kind != accx_item_present) {
    // A construct can do without the length if the array is there already.
    if (directive.kind <= marker::Directive::kData) {
      kind = accx_item_present;
    } else {
      flags |= accx_item_unsized;
    }
  }
  // For accx_is_declared.
  if (directive.kind == marker::Directive::kDeclare && lang_GNU_Fortran() &&
      section.pointer && kind <= accx_item_create) {
    flags |= accx_item_has_pointer;
  }
  site.AddData(kind, section, flags, named.text);
  if (IsAimedOnDevice(section) &&
      directive.kind != marker::Directive::kUpdate &&
      directive.routine.empty()) {
    const bool is_exit = directive.kind == marker::Directive::kExitData;
    site.AddObject(is_exit ? accx_item_delete : accx_item_copyin, section.guard,
                   section.object, TYPE_SIZE_UNIT(TREE_TYPE(section.object)),
                   flags & accx_item_finalize, named.text);
  }
}

// An element of a C array is its own `object`.
tree ArrayStartOf(const Section& section) {
  if (section.pointer || section.names_member || !section.variable)
    return section.Base();
  return IsByReference(section.variable) ? section.variable
                                         : AddressOf(section.variable);
}

// C's front end turns `p[0]` into `*p`.
bool IsPartOfArray(const Section& section) {
  return (section.has_subscripts || (section.pointer && !lang_GNU_Fortran())) &&
         section.object &&
         std::ranges::none_of(section.dimensions, std::identity(),
                              &Section::Dimension::offset);
}

}  // namespace

void Surroundings::Add(const Directive& directive,
                       std::span<const Named> inner) {
  clauses.insert(clauses.begin(), inner.begin(), inner.end());
  for (const Clause clause : {Clause::kDefaultNone, Clause::kDefaultPresent}) {
    if (directive.Has(clause)) default_clause = clause;
  }
}

tree Surroundings::DistanceOf(const Named& named) const {
  if (!named.base) return named.distance;
  tree now = Guarded(named.section.guard, named.section.Base());
  const auto choose = [](tree a, tree b, tree if_equal, tree otherwise) {
    return fold_build3(
        COND_EXPR, ptrdiff_type_node,
        fold_build2(EQ_EXPR, boolean_type_node, Word(a), Word(b)),
        Word(if_equal), otherwise);
  };
  // It may have moved some way towards its section.
  tree zero = Word(int64_t{0});
  tree left = Minus(Plus(named.base, named.distance), now);
  tree on_the_way =
      Min(Max(left, Min(named.distance, zero)), Max(named.distance, zero));
  tree distance = integer_zerop(named.distance)
                      ? zero
                      : choose(left, on_the_way, left, zero);
  // Or it has changed places with another.
  for (const Named& other : clauses) {
    if (&other == &named || !other.base || integer_zerop(other.distance)) {
      continue;
    }
    distance = choose(now, other.base, other.distance, distance);
  }
  return choose(now, named.base, named.distance, distance);
}

bool IsAimedAnew(const Section& section, tree code) {
  if (!section.pointer || section.names_member) return false;
  return AnyNode(code, [&](tree node) {
    switch (TREE_CODE(node)) {
      case ADDR_EXPR:
        // gfortran passes most arrays by their descriptor's address.
        if (lang_GNU_Fortran()) return false;
        [[fallthrough]];
      case MODIFY_EXPR:
      case PREINCREMENT_EXPR:
      case PREDECREMENT_EXPR:
      case POSTINCREMENT_EXPR:
      case POSTDECREMENT_EXPR:
        return SameObject(TREE_OPERAND(node, 0), section.object) ||
               SameObject(TREE_OPERAND(node, 0), section.pointer);
      default:
        return false;
    }
  });
}

std::vector<Named> Resolve(const Directive& directive) {
  std::vector<Named> clauses;
  bool follows_section = false;
  for (const Item& item : directive.items) {
    if (item.clause == Clause::kBytes && follows_section) {
      SetBytes(clauses.back().section, item.operands[0]);
    }
    const std::optional<Section> section =
        marker::NamesVariable(item.clause) ? SectionOf(item) : std::nullopt;
    follows_section = section.has_value();
    if (!section) continue;
    // C's front end may have taken some of the subscripts.
    tree distance =
        lang_GNU_Fortran() || !section->object || !section->has_subscripts
            ? section->offset
            : Minus(section->address, ArrayStartOf(*section));
    clauses.push_back({item.clause, item.modifier, item.text, *section,
                       section->has_subscripts ? distance : Word(int64_t{0})});
  }
  return clauses;
}

bool AreNeighbours(const Named& one, const Named& other) {
  const Section& a = one.section;
  const Section& b = other.section;
  return one.text != other.text && IsPartOfArray(a) && IsPartOfArray(b) &&
         (SameObject(a.object, b.object) ||
          (a.variable == b.variable && !a.names_member && !b.names_member));
}

std::vector<Named> WithNeighbours(std::vector<Named> clauses,
                                  const std::function<bool(tree)>& is_used) {
  for (auto first = clauses.begin(); first != clauses.end(); ++first) {
    if (first->clause > Clause::kPresent || first->section.common_base)
      continue;
    tree is_found = IsPartOfArray(first->section)
                        ? IsNonZero(first->section.Span())
                        : NULL_TREE;
    for (Named& other : std::span(first + 1, clauses.end())) {
      if (other.clause > Clause::kPresent || !AreNeighbours(*first, other) ||
          !is_used(other.section.variable)) {
        continue;
      }
      first->section.common_base = other.section.common_base =
          first->section.Base();
      // The kernel finds the array by the first clause, which may name nothing.
      first->distance =
          fold_build3(COND_EXPR, ptrdiff_type_node, unshare_expr(is_found),
                      Word(first->distance), Word(other.distance));
      is_found = fold_build2(TRUTH_OR_EXPR, boolean_type_node, is_found,
                             IsNonZero(other.section.Span()));
    }
  }
  return clauses;
}

void AddValues(const Directive& directive, Site& site) {
  for (const Item& item : directive.items) {
    const std::optional<accx_item_kind> kind = KindOf(item.clause);
    if (!kind || marker::NamesVariable(item.clause)) continue;
    site.AddValue(*kind, item.operands.empty() ? Word(1) : item.operands[0]);
  }
}

void AddData(const Directive& directive, std::span<const Named> clauses,
             Site& site) {
  for (const Named& named : clauses) {
    if (const std::optional<accx_item_kind> kind = KindOf(named.clause)) {
      AddClause(directive, named, *kind, site);
    }
  }
}

bool IsBarePointer(const Section& section) {
  return !section.is_array && POINTER_TYPE_P(TREE_TYPE(section.element));
}

std::optional<Section::Link> LinkOf(const Section& section) {
  if (IsBarePointer(section)) {
    tree parent = section.parent;
    if (!parent && section.has_subscripts) parent = section.element;
    return Section::Link{section.guard, section.element, parent,
                         section.parent_bytes};
  }
  if (section.pointer) return section.links.back();
  return std::nullopt;
}

}  // namespace libacc::plugin
