// What gfortran's trees say about a variable. In C and C++ the tests are false.
//
// GCC installs no header for these. The flags and records that they read are
// the same in releases 12 to 16.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_GFORTRAN_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_GFORTRAN_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

bool IsDescriptor(tree type);
// The descriptor of such a dummy argument.
bool IsAssumedShape(tree type);
// That of one with the CONTIGUOUS attribute, and an assumed shape or rank.
bool IsContiguousDummy(tree type);
// The record of a polymorphic variable: `_data`, and the type's table `_vptr`.
bool IsClassContainer(tree type);
// Either of those: it holds a pointer to the data, and is not the data.
bool IsHolder(tree type);
// An array whose bounds are in its type.
bool IsPlainArray(tree type);
bool IsString(tree type);

// The pointer to the data, within a holder.
tree DataPointerOf(tree holder);
// Whether `variable` holds only the address of what the program calls by that
// name: a dummy argument, an associate name or a C++ reference.
bool IsByReference(tree variable);
// Whether it is the pointer of a scalar that is a pointer or allocatable.
bool IsScalarPointer(tree variable);
// Whether a holder or such a scalar has the POINTER attribute.
bool HasPointerAttribute(tree object);
// Whether the callee only reads what that argument leads to, and keeps no
// pointer.
bool IsIntentIn(tree call, int argument);
// gfortran gives an assumed-shape array a local variable beside its dummy
// argument. Returns the argument for the one, and else `variable` itself.
tree DummyArgumentOf(tree variable);

// What a scalar pointer or allocatable leads to. Newer releases leave the
// length out of the type of a module's deferred-length string. It is put back
// here, from the code that NoteStringLengths has seen.
tree TargetTypeOf(tree pointer);
void NoteStringLengths(tree code);

struct ArrayLayout {
  struct Dimension {
    tree lower;
    tree upper;   // Null for an assumed size.
    tree stride;  // In bytes.
  };

  tree element_type;
  tree element_bytes;
  std::vector<Dimension> dimensions;  // The fastest first.
  bool is_contiguous;
};

// `element_bytes` is null, unless the elements are polymorphic.
ArrayLayout LayoutOfPlainArray(tree type, tree variable, tree element_bytes);
ArrayLayout LayoutOfDescriptor(tree descriptor, tree element_bytes);

// The table of a dynamic type, which serves the GPU only by its address.
bool IsTypeTable(tree node);
// The `_vptr` through which the node reads such a table; else null.
tree TablePointerOf(tree node);
// The bytes of an object of the container's dynamic type.
tree DynamicBytes(tree container);
// The bytes of an object that is no array. A string's length may change.
tree BytesOf(tree object);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_GFORTRAN_H_
