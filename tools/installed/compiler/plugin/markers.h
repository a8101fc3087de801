// The two readers behind ReadMarkers. marker/marker.h describes their input.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_MARKERS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_MARKERS_H_

#include "tools/installed/compiler/plugin/directive.h"

namespace libacc::plugin {

Directives ReadCMarkers(tree* body);
Directives ReadFortranMarkers(tree* body);

// Decodes the first argument of a marker's call. The items have no operands
// yet.
Directive StartDirective(tree call, int* number = nullptr);

// How many operands an item has, not counting its root.
size_t OperandCount(const marker::Item& item);

// Whether one of GCC's constructs follows the marker.
inline bool HasConstruct(const Directive& directive) {
  return directive.kind <= marker::Directive::kHostData;
}

// A launch needs its queue even if it stays on the host. Any other directive
// evaluates nothing if its condition is false.
inline tree ConditionOfOperands(const Directive& directive) {
  return directive.kind <= marker::Directive::kSerial ? NULL_TREE
                                                      : directive.condition;
}

tree NewStatement(tree_code code);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_MARKERS_H_
