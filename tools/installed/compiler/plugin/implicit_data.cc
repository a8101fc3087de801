#include "tools/installed/compiler/plugin/implicit_data.h"

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/device_pointers.h"
#include "tools/installed/compiler/plugin/gfortran.h"
#include "tools/installed/compiler/plugin/stand_ins.h"

namespace libacc::plugin {
namespace {

tree Zero() { return Word(int64_t{0}); }

// The variable that a clause would start with.
tree RootOf(tree variable) {
  tree root = WholeOf(Original(variable)).variable;
  return root ? root : variable;
}

// gfortran adds a number to the names of its own variables.
std::string Spelling(tree variable) {
  const std::string_view name = NameOf(variable);
  return std::string(name.substr(0, name.find('.')));
}

std::string Spelling(tree member, const std::string& owner) {
  if (TREE_CODE(member) == ARRAY_REF) {
    return Spelling(TREE_OPERAND(member, 0), owner);
  }
  if (TREE_CODE(member) != COMPONENT_REF) return owner;
  tree parent = TREE_OPERAND(member, 0);
  const char* const separator = lang_GNU_Fortran()                  ? "%"
                                : TREE_CODE(parent) == INDIRECT_REF ? "->"
                                                                    : ".";
  return Spelling(parent, owner) + separator +
         std::string(NameOf(TREE_OPERAND(member, 1)));
}

bool MapsData(const Named& named) {
  return named.clause <= Clause::kNoCreate ||
         named.clause == Clause::kDeviceResident;
}

bool IsDeclared(tree variable) {
  return VAR_P(variable) && is_global_var(variable) &&
         HasAttribute(variable, "omp declare target") &&
         !HasAttribute(variable, "omp declare target link");
}

bool LeadsToData(tree variable) {
  return IsHolder(TREE_TYPE(variable)) || IsScalarPointer(variable);
}

// A C pointer, or one of the compiler's: nothing tells the size of its target.
bool IsPlainPointer(tree variable) {
  if (!POINTER_TYPE_P(TREE_TYPE(variable)) || IsByReference(variable)) {
    return false;
  }
  return !IsScalarPointer(RootOf(variable));
}

unsigned WriteFlags(bool is_written) {
  return is_written ? 0 : accx_item_unwritten;
}

}  // namespace

std::vector<Usage> ImplicitData::UsageOf(tree construct) const {
  std::vector<tree> members;
  for (const Named& named : visible_.clauses) {
    const Section& section = named.section;
    if (!MapsData(named) || !section.parent || section.has_subscripts) continue;
    // The kernel spells the path with stand-ins.
    Walk(&construct, [&](tree* node) {
      if (TREE_CODE(*node) == COMPONENT_REF &&
          TREE_CODE(section.object) == COMPONENT_REF &&
          NameOf(TREE_OPERAND(*node, 1)) ==
              NameOf(TREE_OPERAND(section.object, 1)) &&
          SameObject(Original(*node), section.object)) {
        members.push_back(*node);
      }
      return Next::kEnter;
    });
  }
  std::vector<Usage> usages = FindUsage(construct, members);
  for (const Usage& written : visible_.only_followed) {
    const auto usage =
        std::ranges::find(usages, written.variable, &Usage::variable);
    if (usage == usages.end()) continue;
    usage->is_followed = true;
    usage->escapes = usage->is_compared = usage->is_passed_on = false;
    usage->is_target_written &= written.is_target_written;
  }
  return usages;
}

const Named* ImplicitData::Find(
    tree variable, const std::function<bool(const Named&)>& matches) const {
  tree root = RootOf(variable);
  const auto found =
      std::ranges::find_if(visible_.clauses, [&](const Named& named) {
        return named.section.variable == root && matches(named);
      });
  return found != visible_.clauses.end() ? &*found : nullptr;
}

const Named* ImplicitData::FindClause(tree variable, Clause clause) const {
  return Find(variable, [&](const Named& named) {
    return named.clause == clause && !named.section.names_member;
  });
}

bool ImplicitData::IsOwn(const Named* named) const {
  return named && named < visible_.clauses.data() + own_;
}

bool ImplicitData::StaysGlobal(const Usage& usage) const {
  tree variable = usage.variable;
  if (!IsDeclared(variable) || usage.is_reduced || !usage.is_exposed ||
      FindClause(variable, Clause::kFirstPrivate) ||
      FindClause(variable, Clause::kPrivate)) {
    return false;
  }
  // An allocatable's bounds are the host's, and faster to reach as arguments.
  return !LeadsToData(variable) || usage.is_written ||
         HasPointerAttribute(variable);
}

void ImplicitData::AddGlobal(const Usage& usage) {
  tree variable = usage.variable;
  if (!LeadsToData(variable) || usage.is_written || !AddTarget(usage) ||
      IsOwn(Find(variable, MapsData))) {
    return;
  }
  Section::Link link = WholeOf(variable).links.back();
  link.guard = invert_truthvalue(IsAimedAnywhere(variable));
  site_.AddPointer(accx_item_attach, link, 0, Spelling(variable));
}

bool ImplicitData::IsShared(const Usage& usage) const {
  tree variable = usage.variable;
  if (usage.is_reduced) return true;
  if (FindClause(variable, Clause::kFirstPrivate) ||
      FindClause(variable, Clause::kPrivate)) {
    return false;
  }
  const auto names_it = [&](const Named& named) {
    return MapsData(named) &&
           SameObject(named.section.element, Original(variable));
  };
  if (POINTER_TYPE_P(TREE_TYPE(variable))) {
    // A clause on the target, or a mere `present`, is about where it leads.
    const Named* const named = Find(variable, MapsData);
    return named && named->clause <= Clause::kCreate && names_it(*named) &&
           !Find(variable,
                 [&](const Named& other) { return !names_it(other); });
  }
  if (Find(variable, names_it)) return true;
  // A member of a common block has the block's `declare`.
  if (DECL_HAS_VALUE_EXPR_P(variable) &&
      IsDeclared(get_base_address(DECL_VALUE_EXPR(variable)))) {
    return true;
  }
  const bool is_hosts_own =
      DECL_ARTIFICIAL(variable) || TREE_READONLY(variable);
  return directive_.kind == marker::Directive::kKernels &&
         (usage.is_written || !is_hosts_own);
}

void ImplicitData::AddSharedScalar(const Usage& usage) {
  tree object = Original(usage.variable);
  const std::string name = Spelling(usage.variable);
  Section whole = WholeOf(object);
  if (!usage.is_written && IsBarePointer(whole)) {
    site_.AddPointer(accx_item_attach, *LinkOf(whole), accx_item_implicit,
                     name);
  }
  const Named* const named = Find(usage.variable, [&](const Named& named) {
    return MapsData(named) && SameObject(named.section.element, object);
  });
  // An array's clause does not tell the runtime that this element is written.
  if ((IsOwn(named) && !named->section.is_array) ||
      (named && named->clause == Clause::kNoCreate)) {
    return;
  }
  // The program knows that a reduction's result is coming.
  site_.AddObject(accx_item_copy, whole.guard, object,
                  TYPE_SIZE_UNIT(TREE_TYPE(object)),
                  (usage.is_reduced ? 0 : accx_item_implicit) |
                      WriteFlags(usage.is_written),
                  name);
}

std::optional<Translation> ImplicitData::AddTarget(const Usage& usage) {
  tree variable = usage.variable;
  tree type = TREE_TYPE(variable);
  if (IsTypeTable(variable) || FindClause(variable, Clause::kDevicePointer) ||
      FindClause(variable, Clause::kPrivate) ||
      (POINTER_TYPE_P(type) && FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type)))) {
    return std::nullopt;
  }
  const bool has_pointer = POINTER_TYPE_P(type) || IsHolder(type);
  if (has_pointer && !usage.reaches_target()) {
    if (!usage.is_compared) return std::nullopt;
    return Translation{Zero(), accx_item_unwritten | accx_item_may_be_end,
                       Spelling(variable)};
  }

  tree object = Original(variable);
  if (IsByReference(object) && !lang_GNU_Fortran()) {
    object = ObjectAt(object, TREE_TYPE(type));
  }
  const Translation translation = IsPlainPointer(variable)
                                      ? AddPointer(usage, object)
                                      : AddAggregate(usage, WholeOf(object));
  // If only a part is present, the kernel is to get the host's address
  // (2.7.10).
  if (const Named* const named = Find(variable, MapsData);
      named && named->lowest) {
    site_.AddData(accx_item_no_create,
                  {.is_array = true,
                   .element = named->section.element,
                   .address = named->lowest,
                   .element_bytes = named->span},
                  0, named->text);
  }
  for (size_t i = 0; i < own_; ++i) {
    if (visible_.clauses[i].section.variable == RootOf(variable)) {
      AddParents(visible_.clauses[i]);
    }
  }
  for (tree member : usage.members) AddMember(member, translation.name);
  return translation;
}

std::optional<Translation> ImplicitData::AddDescriptor(const Usage& usage) {
  const Section whole = WholeOf(Original(usage.variable));
  if (!IsAimedOnDevice(whole) || FindClause(usage.variable, Clause::kPrivate) ||
      FindClause(usage.variable, Clause::kFirstPrivate)) {
    return std::nullopt;
  }
  const std::string name = Spelling(usage.variable);
  site_.AddObject(accx_item_copyin, whole.guard, whole.object,
                  TYPE_SIZE_UNIT(TREE_TYPE(whole.object)), accx_item_implicit,
                  name);
  // Its association may be undefined until the kernel aims it.
  if (Find(usage.variable, MapsData) || !usage.is_written) {
    site_.AddData(accx_item_copy, whole, accx_item_implicit, name);
  } else {
    site_.AddPointer(accx_item_attach, whole.links.back(), accx_item_implicit,
                     name);
  }
  return Translation{Zero(), 0, name};
}

Translation ImplicitData::AddAggregate(const Usage& usage,
                                       const Section& whole) {
  tree variable = usage.variable;
  const bool is_direct = IsVariable(whole.object) && !whole.pointer;
  const unsigned flags =
      WriteFlags(is_direct ? usage.is_written : usage.is_target_written);
  Translation translation = {Zero(), flags, Spelling(variable)};
  const Named* const named = Find(variable, [](const Named& named) {
    return MapsData(named) && !named.section.names_member;
  });
  if (named) translation.distance = visible_.DistanceOf(*named);
  if (IsOwn(named) || (named && (named->section.has_subscripts ||
                                 named->clause == Clause::kNoCreate))) {
    return translation;
  }
  if (whole.is_unsized) {
    translation.flags |= usage.escapes ? 0 : accx_item_followed;
    return translation;
  }
  // `default` asks nothing of a variable whose members are named.
  const accx_item_kind kind = Find(variable, MapsData)
                                  ? accx_item_copy
                                  : DefaultKind(variable, translation.name);
  const unsigned aims = StaysGlobal(usage) ? accx_item_device_aims : 0;
  site_.AddData(kind, whole, accx_item_implicit | flags | aims,
                translation.name);
  return translation;
}

Translation ImplicitData::AddPointer(const Usage& usage, tree pointer) {
  const unsigned flags = WriteFlags(usage.is_target_written);
  Translation translation = {Zero(), flags, Spelling(usage.variable)};
  const Named* const named = Find(usage.variable, [](const Named& named) {
    return MapsData(named) && !named.section.names_member &&
           named.section.pointer;
  });
  if (named) {
    translation.distance = visible_.DistanceOf(*named);
    return translation;
  }
  tree type = TREE_TYPE(TREE_TYPE(pointer));
  const Named* const member = Find(usage.variable, [](const Named& named) {
    return MapsData(named) && named.section.names_member;
  });
  const bool is_this = lang_GNU_CXX() && translation.name == "this";
  const bool has_parts =
      POINTER_TYPE_P(type) ||
      (RECORD_OR_UNION_TYPE_P(type) && COMPLETE_TYPE_P(type));
  if (has_parts && (member || is_this)) {
    const auto [begin, end] = member ? ParentsBehind(usage.variable, pointer)
                                     : std::pair(Zero(), TYPE_SIZE_UNIT(type));
    if (!begin) return translation;
    tree first = Plus(pointer, begin);
    site_.AddData(accx_item_copy,
                  {.is_array = true,
                   .element = ObjectAt(first, type),
                   .address = first,
                   .element_bytes = Minus(end, begin)},
                  accx_item_implicit | flags, translation.name);
    translation.distance = begin;
  } else if (!FindClause(usage.variable, Clause::kNoCreate)) {
    if (!usage.escapes && !usage.is_compared)
      translation.flags |= accx_item_followed;
    if (usage.is_followed || usage.is_compared || usage.is_passed_on) {
      translation.flags |= accx_item_may_be_end;
    }
  }
  return translation;
}

std::pair<tree, tree> ImplicitData::ParentsBehind(tree variable,
                                                  tree pointer) const {
  tree type = TREE_TYPE(TREE_TYPE(pointer));
  tree lowest = NULL_TREE;
  tree highest = NULL_TREE;
  for (const Named& named : visible_.clauses) {
    const Section& section = named.section;
    const bool is_direct = section.links.size() <= 1;
    tree parent = is_direct ? section.parent : section.links[1].parent;
    if (section.variable != RootOf(variable) || !MapsData(named) || !parent) {
      continue;
    }
    tree begin = SameObject(parent, ObjectAt(pointer, type))
                     ? Zero()
                     : Minus(AddressOf(parent), pointer);
    // A region's clause may have had a subscript that has changed since.
    if (!IsOwn(&named) && !CONSTANT_CLASS_P(begin)) continue;
    tree end = Plus(begin, TYPE_SIZE_UNIT(type));
    // A flexible array member shares a block with the struct if they overlap.
    if (is_direct && !COMPLETE_TYPE_P(TREE_TYPE(section.object))) {
      tree first = Minus(Plus(section.Base(), named.distance), pointer);
      end = Max(end, Plus(first, Min(section.Span(), Word(1))));
    }
    lowest = lowest ? Min(lowest, begin) : begin;
    highest = highest ? Max(highest, end) : end;
  }
  return {lowest, highest};
}

// The structs between a variable and the member that a clause names.
void ImplicitData::AddParents(const Named& named) {
  const Section& section = named.section;
  if (!MapsData(named) || named.clause == Clause::kNoCreate) return;
  // The first is the variable's own data, or a part of that.
  bool is_first = true;
  bool follows_reference = false;
  const auto add = [&](tree guard, tree parent, tree bytes) {
    if (!parent || std::exchange(is_first, false) ||
        (IsScalar(TREE_TYPE(parent)) && !follows_reference)) {
      return;
    }
    site_.AddObject(accx_item_copy, guard, parent, bytes, accx_item_implicit,
                    named.text);
  };
  for (const Section::Link& link : section.links) {
    add(link.guard, link.parent, link.parent_bytes);
    follows_reference = TREE_CODE(TREE_TYPE(link.pointer)) == REFERENCE_TYPE;
    const bool is_last = &link == &section.links.back() && section.pointer;
    if (link.parent && !is_last) {
      site_.AddPointer(accx_item_attach, link, accx_item_implicit, named.text);
    }
  }
  add(section.guard, section.parent, section.parent_bytes);
}

void ImplicitData::AddMember(tree member, const std::string& owner) {
  member = Original(member);
  const std::string name = Spelling(member, owner);
  const Section whole = WholeOf(member);
  const std::optional<Section::Link> link = LinkOf(whole);
  if (!link || (IsBarePointer(whole) &&
                FUNC_OR_METHOD_TYPE_P(TREE_TYPE(TREE_TYPE(member))))) {
    return;
  }
  const auto found =
      std::ranges::find_if(visible_.clauses, [&](const Named& named) {
        return named.section.object &&
               SameObject(named.section.object, member) &&
               (named.section.pointer ||
                named.clause >= Clause::kDevicePointer);
      });
  const Named* const named =
      found != visible_.clauses.end() ? &*found : nullptr;
  if (IsOwn(named) || (named && !MapsData(*named))) return;
  if (named && named->section.has_subscripts) {
    // Its first byte leads to the section.
    Section first = named->section;
    first.address =
        Guarded(IsNonZero(first.pointer), Plus(first.pointer, named->distance));
    first.element_bytes = Word(1);
    first.dimensions.clear();
    site_.AddData(accx_item_no_create, first, accx_item_implicit, name);
  } else if (!named && IsDescriptor(TREE_TYPE(member)) &&
             !HasPointerAttribute(member) && !visible_.default_clause) {
    site_.AddData(accx_item_copy, whole, accx_item_implicit, name);
  } else if (IsHolder(TREE_TYPE(member)) && HasPointerAttribute(member)) {
    AddUnlessAimed(*link, name);
  } else {
    site_.AddPointer(accx_item_attach, *link, accx_item_implicit, name);
  }
}

void ImplicitData::AddUnlessAimed(const Section::Link& link,
                                  const std::string& name) {
  tree is_aimed = IsAimedAnywhere(link.pointer);
  Section::Link guarded = link;
  guarded.guard = Both(link.guard, invert_truthvalue(is_aimed));
  site_.AddPointer(accx_item_attach, guarded, accx_item_implicit, name);
  guarded.guard = Both(link.guard, is_aimed);
  site_.AddPointer(accx_item_attach, guarded,
                   accx_item_implicit | accx_item_device_aims, name);
}

Translation ImplicitData::AddCaptured(tree member) {
  member = Original(member);
  std::string name(NameOf(TREE_OPERAND(member, 1)));
  name.erase(0, name.find_first_not_of('_'));
  tree type = TREE_TYPE(TREE_TYPE(member));
  const bool has_object =
      TREE_CODE(TREE_TYPE(member)) == REFERENCE_TYPE || name == "this";
  if (has_object && TYPE_SIZE_UNIT(type)) {
    tree object = ObjectAt(member, type);
    site_.AddObject(accx_item_copy, NULL_TREE, object, TYPE_SIZE_UNIT(type),
                    accx_item_implicit, name);
    if (POINTER_TYPE_P(type)) {
      site_.AddPointer(accx_item_attach, {NULL_TREE, object},
                       accx_item_implicit, name);
    }
  }
  return {Zero(), accx_item_may_be_end, name};
}

accx_item_kind ImplicitData::DefaultKind(tree variable,
                                         const std::string& name) const {
  // A table of constants is no variable of the program's to manage.
  if (is_global_var(variable) && TREE_READONLY(variable))
    return accx_item_copyin;
  // Nor is a temporary of the compiler's. gfortran marks an array dummy as one.
  tree root = RootOf(variable);
  const bool is_temporary =
      DECL_ARTIFICIAL(root) &&
      !(lang_GNU_Fortran() && TREE_CODE(root) == PARM_DECL);
  if (!visible_.default_clause || is_temporary) {
    return accx_item_copy;
  }
  if (visible_.default_clause == Clause::kDefaultNone &&
      !IsDeclared(variable)) {
    error_at(directive_.location,
             "%qs has no data clause, which %<default(none)%> requires",
             name.c_str());
  }
  return accx_item_present;
}

}  // namespace libacc::plugin
