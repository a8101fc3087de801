// The bytes that a variable or a designator names, as expressions.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_SECTION_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_SECTION_H_

#include "tools/installed/compiler/plugin/directive.h"

namespace libacc::plugin {

struct Section {
  struct Dimension {
    tree count;
    tree stride;  // In bytes.
    // Set if it steps through pointers: what to add to each.
    tree offset = NULL_TREE;
  };
  // A pointer or descriptor that leads on, and the struct or array it lies in.
  struct Link {
    tree guard;
    tree pointer;
    tree parent;  // Null if the pointer is a variable of its own.
    tree parent_bytes;
  };

  // The address that `offset` counts from.
  tree Base() const { return Word(pointer ? pointer : AddressOf(object)); }
  // From the lowest byte of any element to the highest.
  tree LowestOffset() const;
  tree Span() const;

  tree variable = NULL_TREE;  // The one that the designator starts with.
  // Whether it is a member, or what an element points at, and so is not the
  // variable's own data.
  bool names_member = false;
  bool is_array = false;
  bool has_subscripts = false;
  // Fortran's subscripts lead to it, so other code spells it in another way.
  bool is_known_by_address = false;
  bool is_unsized = false;  // An assumed-size array, whose first element it is.

  // Nothing below may be evaluated unless this holds, or is null.
  tree guard = NULL_TREE;
  tree element = NULL_TREE;  // The first.
  tree address = NULL_TREE;  // Of that; 0 if there is no data.
  tree offset = NULL_TREE;   // Of that, as far as the path's subscripts go.
  tree element_bytes = NULL_TREE;
  std::vector<Dimension> dimensions;  // The slowest first; none if contiguous.

  // What other code goes through to reach the data: the last pointer or holder
  // on the way, and its pointer. Without a pointer it is the whole array, or
  // the element itself.
  tree object = NULL_TREE;
  tree pointer = NULL_TREE;
  // The struct of which the data is a member, if it is one.
  tree parent = NULL_TREE;
  tree parent_bytes = NULL_TREE;
  // An address that it has in common with the other sections of its array, if a
  // kernel uses them together.
  tree common_base = NULL_TREE;
  std::vector<Link> links;  // From the variable to the data.
};

// Nothing for a named constant, or after an error. In C and C++, a pointer with
// no subscript stands for itself.
std::optional<Section> SectionOf(const Item& item);
// All the data of a variable or component.
Section WholeOf(tree object);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_SECTION_H_
