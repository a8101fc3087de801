#include "tools/installed/compiler/plugin/gfortran.h"

#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {
namespace {

constexpr int kMaxRank = 15;

// Some of the kinds of array.
constexpr int kAssumedShape = 1;
constexpr int kContiguousAssumedShape = 2;
constexpr int kContiguousAssumedRank = 4;

// The start of the record that gfortran keeps on an array type.
struct ArrayRecord {
  int rank;  // The largest, or -1, for an assumed rank.
  int corank;
  int kind;
  tree lower[kMaxRank];
  tree upper[kMaxRank];
  tree stride[kMaxRank];  // In elements.
  tree others[3];
  tree data_pointer_type;
};

// The start of its record on a declaration.
struct DeclarationRecord {
  tree dummy_argument;
  tree others[4];
  unsigned is_scalar_allocatable : 1;
  unsigned is_scalar_pointer : 1;
};

const ArrayRecord& RecordOfArray(tree type) {
  return *reinterpret_cast<const ArrayRecord*>(TYPE_LANG_SPECIFIC(type));
}

const DeclarationRecord* RecordOf(tree decl) {
  return lang_GNU_Fortran() && DECL_P(decl)
             ? reinterpret_cast<DeclarationRecord*>(DECL_LANG_SPECIFIC(decl))
             : nullptr;
}

// The variable or component that an object is.
tree DeclOf(tree object) {
  object = StripCasts(object);
  if (TREE_CODE(object) == INDIRECT_REF) {
    object = StripCasts(TREE_OPERAND(object, 0));
  }
  if (TREE_CODE(object) == COMPONENT_REF) object = TREE_OPERAND(object, 1);
  return DECL_P(object) ? object : NULL_TREE;
}

// Whether the elements may lie further apart than their size, as those of a
// pointer to `cells%rho` do. The strides are then in units of `span`.
bool HasSpan(tree descriptor) {
  tree decl = DeclOf(descriptor);
  return decl && DECL_LANG_FLAG_6(decl);
}

bool IsAssociateName(tree variable) { return DECL_LANG_FLAG_7(variable); }

tree BytesOfType(tree type) {
  if (!IsString(type)) {
    return TYPE_SIZE_UNIT(type) ? Word(TYPE_SIZE_UNIT(type)) : Word(1);
  }
  tree length = TYPE_DOMAIN(type) ? TYPE_MAX_VALUE(TYPE_DOMAIN(type)) : nullptr;
  if (!length) return Word(int64_t{0});
  if (TREE_CODE(length) == SAVE_EXPR) length = TREE_OPERAND(length, 0);
  return Times(Max(length, Word(int64_t{0})), TYPE_SIZE_UNIT(TREE_TYPE(type)));
}

tree ElementTypeOf(tree descriptor_type) {
  tree target = TREE_TYPE(RecordOfArray(descriptor_type).data_pointer_type);
  // The descriptor of a scalar points at no array.
  return TREE_CODE(target) == ARRAY_TYPE && !IsString(target)
             ? TREE_TYPE(target)
             : target;
}

// The hidden variables that hold the lengths of a module's strings, by symbol.
std::map<std::string, tree, std::less<>> module_lengths;
constexpr std::string_view kLengthPrefix = "_F.";

// The length of `__ocean_MOD_name` is in `_F.ocean_MOD_name`.
tree LengthOfModuleString(tree variable) {
  const std::string_view symbol =
      IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(variable));
  const std::string name = std::string(kLengthPrefix).append(symbol.substr(2));
  tree& length = module_lengths[name];
  if (length) return length;
  length = build_decl(input_location, VAR_DECL, get_identifier(name.c_str()),
                      ptrdiff_type_node);
  SET_DECL_ASSEMBLER_NAME(length, DECL_NAME(length));
  DECL_EXTERNAL(length) = TREE_PUBLIC(length) = DECL_ARTIFICIAL(length) = true;
  return length;
}

}  // namespace

void NoteStringLengths(tree code) {
  Walk(&code, [](tree* node) {
    if (VAR_P(*node) && NameOf(*node).starts_with(kLengthPrefix)) {
      module_lengths[std::string(NameOf(*node))] = *node;
    }
    return Next::kEnter;
  });
}

tree TargetTypeOf(tree pointer) {
  tree type = TREE_TYPE(TREE_TYPE(pointer));
  tree name = TYPE_IDENTIFIER(type);
  if (!VAR_P(pointer) || !is_global_var(pointer) || !IsScalar(type) || !name ||
      !std::string_view(IDENTIFIER_POINTER(name)).starts_with("character(")) {
    return type;
  }
  tree string = build_nonshared_array_type(
      type, build_nonshared_range_type(ptrdiff_type_node, Word(1),
                                       LengthOfModuleString(pointer)));
  TYPE_STRING_FLAG(string) = true;
  return string;
}

bool IsDescriptor(tree type) {
  return lang_GNU_Fortran() && TREE_CODE(type) == RECORD_TYPE &&
         TYPE_LANG_FLAG_1(type);
}

bool IsAssumedShape(tree type) {
  return IsDescriptor(type) &&
         (RecordOfArray(type).kind == kAssumedShape ||
          RecordOfArray(type).kind == kContiguousAssumedShape);
}

bool IsContiguousDummy(tree type) {
  return IsDescriptor(type) &&
         (RecordOfArray(type).kind == kContiguousAssumedShape ||
          RecordOfArray(type).kind == kContiguousAssumedRank);
}

bool IsClassContainer(tree type) {
  if (!lang_GNU_Fortran() || TREE_CODE(type) != RECORD_TYPE) return false;
  return TYPE_FIELDS(type) && NameOf(TYPE_FIELDS(type)) == "_data";
}

bool IsHolder(tree type) {
  return IsDescriptor(type) || IsClassContainer(type);
}

bool IsPlainArray(tree type) {
  return lang_GNU_Fortran() && TREE_CODE(type) == ARRAY_TYPE &&
         TYPE_LANG_FLAG_2(type) && TYPE_LANG_SPECIFIC(type);
}

bool IsString(tree type) {
  return lang_GNU_Fortran() && TREE_CODE(type) == ARRAY_TYPE &&
         TYPE_STRING_FLAG(type) && !IsPlainArray(type);
}

tree DataPointerOf(tree holder) {
  while (IsHolder(TREE_TYPE(holder))) {
    holder = Member(holder, TYPE_FIELDS(TREE_TYPE(holder)));
  }
  return holder;
}

bool IsByReference(tree variable) {
  if (!IsVariable(variable)) return false;
  tree type = TREE_TYPE(variable);
  if (!POINTER_TYPE_P(type) || VOID_TYPE_P(TREE_TYPE(type)) ||
      FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type))) {
    return false;
  }
  return TREE_CODE(type) == REFERENCE_TYPE ||
         (lang_GNU_Fortran() &&
          (TREE_CODE(variable) == PARM_DECL || IsAssociateName(variable) ||
           IsPlainArray(TREE_TYPE(type)) ||
           // As a `bind(c)` procedure has for an array of C's.
           IsDescriptor(TREE_TYPE(type))));
}

bool IsScalarPointer(tree variable) {
  const DeclarationRecord* const record = RecordOf(variable);
  // The variable that holds a string's length has the string's flags.
  return record && POINTER_TYPE_P(TREE_TYPE(variable)) &&
         (record->is_scalar_allocatable || record->is_scalar_pointer);
}

// The attribute has two letters for the result, and two for each argument.
bool IsIntentIn(tree call, int argument) {
  tree type = TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(call)));
  tree attribute = lookup_attribute("fn spec", TYPE_ATTRIBUTES(type));
  if (!attribute) return false;
  const std::string_view letters =
      TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(attribute)));
  const size_t at = 2 + 2 * static_cast<size_t>(argument);
  return at < letters.size() && letters[at] == 'r';
}

bool IsTypeTable(tree node) {
  return lang_GNU_Fortran() && VAR_P(node) &&
         NameOf(node).starts_with("__vtab_");
}

tree TablePointerOf(tree node) {
  if (TREE_CODE(node) != INDIRECT_REF) return NULL_TREE;
  tree table = StripCasts(TREE_OPERAND(node, 0));
  return TREE_CODE(table) == COMPONENT_REF &&
                 NameOf(TREE_OPERAND(table, 1)) == "_vptr"
             ? table
             : NULL_TREE;
}

bool HasPointerAttribute(tree object) {
  if (VAR_P(object) && IsAssociateName(object)) return false;
  tree type = TREE_TYPE(object);
  if (IsClassContainer(type)) {
    return IDENTIFIER_POINTER(TYPE_IDENTIFIER(
               type))[IDENTIFIER_LENGTH(TYPE_IDENTIFIER(type)) - 1] == 'p';
  }
  if (IsDescriptor(type)) return HasSpan(object);
  tree decl = DeclOf(object);
  return !decl || !RecordOf(decl) || !RecordOf(decl)->is_scalar_allocatable;
}

tree DummyArgumentOf(tree variable) {
  const DeclarationRecord* const record = RecordOf(variable);
  return record && record->dummy_argument &&
                 TREE_CODE(record->dummy_argument) == PARM_DECL
             ? record->dummy_argument
             : variable;
}

ArrayLayout LayoutOfPlainArray(tree type, tree variable, tree element_bytes) {
  const ArrayRecord& record = RecordOfArray(type);
  ArrayLayout layout = {.element_type = TREE_TYPE(type),
                        .element_bytes = element_bytes
                                             ? element_bytes
                                             : BytesOfType(TREE_TYPE(type)),
                        .is_contiguous = true};
  tree unit = layout.element_bytes;
  if (tree dummy = variable ? DummyArgumentOf(variable) : variable;
      dummy != variable && IsHolder(TREE_TYPE(TREE_TYPE(dummy)))) {
    layout.is_contiguous =
        record.stride[0] && integer_onep(record.stride[0]) && record.rank == 1;
    tree holder = ObjectAt(dummy, TREE_TYPE(TREE_TYPE(dummy)));
    if (IsDescriptor(TREE_TYPE(holder)) && HasSpan(variable)) {
      unit = MemberOf(holder, "span");
      layout.is_contiguous = false;
    }
  }
  for (int i = 0; i < record.rank; ++i) {
    layout.dimensions.push_back(
        {record.lower[i], record.upper[i], Times(record.stride[i], unit)});
  }
  return layout;
}

ArrayLayout LayoutOfDescriptor(tree descriptor, tree element_bytes) {
  tree type = TREE_TYPE(descriptor);
  tree dtype = MemberOf(descriptor, "dtype");
  const int rank = RecordOfArray(type).rank;
  const bool has_any_rank = rank < 0 || rank == kMaxRank;
  ArrayLayout layout = {ElementTypeOf(type), element_bytes};
  if (!element_bytes) {
    tree element = layout.element_type;
    // For `cells%name`, gfortran 12 notes the length of a cell.
    // The type of a component of deferred length has the length 0.
    tree bytes = BytesOfType(element);
    const bool has_any_length =
        IsString(element) && (!CONSTANT_CLASS_P(bytes) || integer_zerop(bytes));
    layout.element_bytes =
        has_any_length || VOID_TYPE_P(element) || has_any_rank
            ? Word(MemberOf(dtype, "elem_len"))
            : bytes;
  }
  const bool has_span = !element_bytes && HasSpan(descriptor);
  tree unit = has_span ? MemberOf(descriptor, "span") : layout.element_bytes;
  tree decl = DeclOf(descriptor);
  // What is left is an allocatable. A dummy argument may be of assumed shape.
  layout.is_contiguous = !element_bytes && !has_span && decl &&
                         !POINTER_TYPE_P(TREE_TYPE(decl)) &&
                         !IsAssociateName(decl);

  for (int i = 0; i < (has_any_rank ? kMaxRank : rank); ++i) {
    tree dimension = ElementOf(MemberOf(descriptor, "dim"), Word(i));
    tree exists = has_any_rank ? build2(LT_EXPR, boolean_type_node, Word(i),
                                        Word(MemberOf(dtype, "rank")))
                               : NULL_TREE;
    const auto read = [&](const char* name) {
      return Guarded(exists, MemberOf(dimension, name));
    };
    layout.dimensions.push_back(
        {read("lbound"), read("ubound"), Times(read("stride"), unit)});
  }
  return layout;
}

tree DynamicBytes(tree container) {
  tree table = MemberOf(container, "_vptr");
  tree bytes =
      Word(MemberOf(ObjectAt(table, TREE_TYPE(TREE_TYPE(table))), "_size"));
  tree length = MemberOf(container, "_len");
  return Guarded(IsNonZero(table),
                 length ? Times(bytes, Max(length, Word(1))) : bytes);
}

tree BytesOf(tree object) {
  tree type = TREE_TYPE(object);
  // A component of deferred length has that in a component beside it.
  if (IsString(type) && TREE_CODE(object) == INDIRECT_REF) {
    tree pointer = StripCasts(TREE_OPERAND(object, 0));
    if (TREE_CODE(pointer) == COMPONENT_REF) {
      const std::string name(NameOf(TREE_OPERAND(pointer, 1)));
      if (tree length =
              MemberOf(TREE_OPERAND(pointer, 0), "_" + name + "_length")) {
        return Times(length, TYPE_SIZE_UNIT(TREE_TYPE(type)));
      }
    }
  }
  return BytesOfType(type);
}

}  // namespace libacc::plugin
