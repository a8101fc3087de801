#include "tools/installed/compiler/plugin/site.h"

#include "tools/installed/compiler/plugin/classes.h"
#include "tools/installed/compiler/plugin/device_pointers.h"
// GCC's other headers come after its main ones.
#include "varasm.h"

namespace libacc::plugin {
namespace {

constexpr const char* kRoutineNames[] = {"accx_execute",
                                         "accx_region_begin",
                                         "accx_region_end",
                                         "accx_launch",
                                         "accx_freeing",
                                         "accx_is_declared",
                                         "accx_declared_changed",
                                         "accx_expiring",
                                         "accx_copyin_without_result",
                                         "accx_create_without_result",
                                         "accx_launch_marker",
                                         "accx_scratch_marker"};

tree routines[std::size(kRoutineNames)];

tree Text(std::string_view text) {
  if (text.empty()) return null_pointer_node;
  return build_string_literal(text.size() + 1, std::string(text).c_str());
}

// The tables are arrays of words, so that no option can change their layout.
tree Words(const std::vector<tree>& words) {
  vec<constructor_elt, va_gc>* elements = nullptr;
  for (tree word : words) {
    tree index = size_int(vec_safe_length(elements));
    CONSTRUCTOR_APPEND_ELT(elements, index, fold_convert(ptr_type_node, word));
  }
  tree table = build_constructor(
      build_array_type_nelts(ptr_type_node, words.size()), elements);
  TREE_CONSTANT(table) = TREE_STATIC(table) = true;
  return table;
}

// No OpenMP region around it asks for a clause on such a constant.
tree InConstantPool(tree value) {
  return build_fold_addr_expr(tree_output_constant_def(value));
}

// One constant of the pool can't point at another.
tree InVariable(tree value) {
  tree variable =
      build_decl(input_location, VAR_DECL, create_tmp_var_name("accx_items"),
                 TREE_TYPE(value));
  SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
  TREE_STATIC(variable) = TREE_READONLY(variable) = TREE_USED(variable) = true;
  DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = true;
  DECL_INITIAL(variable) = value;
  varpool_node::finalize_decl(variable);
  return AddressOf(variable);
}

// The word of the struct that starts at `offset`.
template <typename Struct>
tree WordOf(const Struct& value, size_t offset) {
  int64_t word = 0;
  memcpy(&word, reinterpret_cast<const char*>(&value) + offset, sizeof word);
  return Word(word);
}

// Only a member, an element or a variable with a device copy can be attached.
// A dummy argument may be any of those.
bool MayBePresent(const Section::Link& link) {
  tree base = get_base_address(link.pointer);
  return link.parent || !DECL_P(base) ||
         HasAttribute(base, "omp declare target");
}

// Only what the program attaches is remembered for a parent that comes later.
unsigned MemberFlag(const Section::Link& link, unsigned flags) {
  return link.parent && !(flags & accx_item_implicit)
             ? accx_item_pointer_is_member
             : 0;
}

// Null unless the section is one object that may be the base of another, whose
// members may then lie in its padding.
tree OwnBytesOfBase(const Section& section) {
  tree type = TREE_TYPE(section.element);
  tree own = BytesBeforeSharedPadding(type);
  const bool is_one_object =
      own && TREE_CODE(section.element) == INDIRECT_REF &&
      section.dimensions.empty() &&
      TREE_CODE(section.element_bytes) == INTEGER_CST &&
      tree_int_cst_equal(section.element_bytes, TYPE_SIZE_UNIT(type));
  return is_one_object && !integer_zerop(own) ? own : NULL_TREE;
}

bool ComesFirst(const accx_item& item) { return item.kind >= accx_item_async; }

bool IsNeededOnHost(const accx_item& item) {
  return item.kind >= accx_item_gang_scratch;
}

}  // namespace

tree DeclarationOf(Routine routine) {
  tree& decl = routines[static_cast<size_t>(routine)];
  if (decl) return decl;
  tree result = routine == Routine::kExecute || routine == Routine::kIsDeclared
                    ? integer_type_node
                : routine == Routine::kScratchMarker ? ptr_type_node
                                                     : void_type_node;
  decl = build_fn_decl(kRoutineNames[static_cast<size_t>(routine)],
                       build_function_type(result, NULL_TREE));
  SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
  DECL_VISIBILITY(decl) = VISIBILITY_DEFAULT;
  DECL_VISIBILITY_SPECIFIED(decl) = true;
  // A source with no directive does not need the library.
  DECL_WEAK(decl) =
      routine >= Routine::kFreeing && routine <= Routine::kDeclaredChanged;
  return decl;
}

tree Call(Routine routine, std::vector<tree> arguments) {
  return build_call_expr_loc_array(input_location, DeclarationOf(routine),
                                   arguments.size(), arguments.data());
}

const ggc_root_tab* RoutineRoots() {
  static const ggc_root_tab kRoots[] = {
      {routines, std::size(routines), sizeof(tree), gt_ggc_mx_tree_node,
       gt_pch_nx_tree_node},
      LAST_GGC_ROOT_TAB};
  return kRoots;
}

Site::Entry& Site::Add(accx_item_kind kind, unsigned flags,
                       std::string_view name) {
  return entries_.emplace_back(Entry{{.kind = static_cast<uint8_t>(kind),
                                      .flags = static_cast<uint16_t>(flags)},
                                     std::string(name)});
}

std::map<std::string, std::string> Site::ImplicitClauses() const {
  static const std::map<int, std::string> kNames = {
      {accx_item_copy, "copy"},
      {accx_item_copyin, "copyin"},
      {accx_item_present, "present"}};
  std::map<std::string, std::string> clauses;
  for (const Entry& entry : entries_) {
    const auto action = kNames.find(entry.item.kind);
    if (action != kNames.end() && (entry.item.flags & accx_item_implicit) &&
        !entry.name.empty()) {
      clauses.emplace(entry.name, action->second);
    }
  }
  return clauses;
}

void Site::AddValue(accx_item_kind kind, tree value) {
  Add(kind, 0, {}).values = {value};
}

void Site::AddData(accx_item_kind kind, const Section& section, unsigned flags,
                   std::string_view name) {
  const bool moves_back =
      (kind == accx_item_copy || kind == accx_item_copyout) &&
      !(flags & accx_item_unwritten);
  tree own = moves_back || kind_ == accx_site_update ? OwnBytesOfBase(section)
                                                     : NULL_TREE;
  if (!own) return AddBytes(kind, section, flags, name);
  // All of it is present, but the padding is never written over.
  Section part = section;
  part.element_bytes = own;
  AddBytes(kind, part, flags, name);
  if (kind_ >= accx_site_data) {
    AddBytes(kind == accx_item_copy ? accx_item_copyin : accx_item_create,
             section, flags, name);
  }
}

void Site::AddBytes(accx_item_kind kind, const Section& section, unsigned flags,
                    std::string_view name) {
  tree type = TREE_TYPE(section.element);
  if (!section.is_array && IsScalar(type) && !(flags & accx_item_is_pointer)) {
    flags |= accx_item_is_scalar;
  }
  Entry& entry = Add(kind, flags, name);
  entry.item.rank = section.dimensions.size();
  entry.item.alignment_log2 = floor_log2(MAX(TYPE_ALIGN_UNIT(type), 1U));
  entry.guard = section.guard;
  const auto add = [&](tree value) { entry.values.push_back(value); };
  add(section.address);
  add(section.element_bytes);
  for (size_t i = 0; i < section.dimensions.size(); ++i) {
    const auto& [count, stride, offset] = section.dimensions[i];
    add(count);
    add(stride);
    if (!offset) continue;
    entry.item.indirections |= 1U << i;
    add(offset);
  }
  // A routine is given the data alone, and so attaches nothing.
  const bool attaches =
      section.pointer && directive_.routine.empty() &&
      (MayBePresent(section.links.back()) || IsAimedOnDevice(section));
  if (attaches || flags & (accx_item_has_pointer | accx_item_is_pointer)) {
    const Section::Link& link = section.links.back();
    entry.item.flags |= accx_item_has_pointer;
    entry.item.flags |= MemberFlag(link, flags);
    add(AddressOf(link.pointer));
    add(TYPE_SIZE_UNIT(TREE_TYPE(link.pointer)));
  }
  if (section.parent) {
    entry.item.flags |= accx_item_has_parent;
    add(AddressOf(section.parent));
  } else if (section.common_base) {
    entry.item.flags |= accx_item_has_parent | accx_item_is_section;
    add(section.common_base);
  }
}

void Site::AddObject(accx_item_kind kind, tree guard, tree object, tree bytes,
                     unsigned flags, std::string_view name) {
  AddData(kind,
          {.guard = guard,
           .element = object,
           .address = AddressOf(object),
           .element_bytes = bytes},
          flags, name);
}

void Site::AddPointer(accx_item_kind kind, const Section::Link& link,
                      unsigned flags, std::string_view name) {
  Entry& entry = Add(kind, flags | MemberFlag(link, flags), name);
  entry.guard = link.guard;
  entry.values = {AddressOf(link.pointer),
                  TYPE_SIZE_UNIT(TREE_TYPE(link.pointer))};
}

void Site::AddCell(accx_item_kind kind, tree cell,
                   const std::vector<tree>& values, unsigned flags,
                   std::string_view name) {
  Entry& entry = Add(kind, flags, name);
  entry.values = {AddressOf(cell)};
  entry.values.insert(entry.values.end(), values.begin(), values.end());
}

void Site::AssumeAllWritten() {
  for (Entry& entry : entries_) entry.item.flags &= ~accx_item_unwritten;
}

tree Site::Table() const {
  static_assert(sizeof(accx_item) == 2 * sizeof(void*) &&
                sizeof(accx_site) == 6 * sizeof(void*));
  std::vector<tree> items;
  for (const Entry& entry : entries_) {
    items.push_back(Text(entry.name));
    items.push_back(WordOf(entry.item, offsetof(accx_item, kind)));
  }
  const accx_site site = {ACCX_FACTS_VERSION, static_cast<uint16_t>(kind_),
                          static_cast<uint32_t>(directive_.line)};
  const char* const function =
      lang_hooks.decl_printable_name(current_function_decl, 1);
  return InConstantPool(
      Words({WordOf(site, 0), Text(directive_.file), Text(function),
             Text(directive_.routine),
             items.empty() ? null_pointer_node : InVariable(Words(items)),
             Word(entries_.size())}));
}

std::vector<tree> Site::Finish(Scope& scope, tree condition) {
  std::stable_partition(
      entries_.begin(), entries_.end(),
      [](const Entry& entry) { return ComesFirst(entry.item); });
  size_t count = 0;
  for (const Entry& entry : entries_) count += entry.values.size();
  if (count == 0) return {Table(), null_pointer_node};

  tree values = scope.Declare(build_array_type_nelts(ptrdiff_type_node, count));
  Scope conditional;
  size_t index = 0;
  for (const Entry& entry : entries_) {
    Scope& code =
        condition && !IsNeededOnHost(entry.item) ? conditional : scope;
    Scope set;
    Scope clear;
    tree guard = entry.guard;
    for (tree value : entry.values) {
      tree word = ElementOf(values, Word(index++));
      // GCC would take long to find the best order for so many stores.
      TREE_THIS_VOLATILE(word) = TREE_SIDE_EFFECTS(word) = true;
      (guard ? set : code).Add(Assign(word, value));
      if (guard) clear.Add(Assign(word, Word(int64_t{0})));
    }
    if (guard) code.Add(If(guard, set.Finish(), clear.Finish()));
  }
  if (condition) scope.Add(If(condition, conditional.Finish()));
  return {Table(), AddressOf(values)};
}

}  // namespace libacc::plugin
