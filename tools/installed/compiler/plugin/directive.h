// A directive as the plugin knows it: its marker, with the operands as trees.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_DIRECTIVE_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_DIRECTIVE_H_

#include "tools/installed/compiler/plugin/gcc.h"
// GCC's headers come first.
#include "tools/installed/compiler/marker/marker.h"
#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {

using marker::Clause;

struct Item : marker::Item {
  // The object that the path starts from; null for a named constant.
  tree root = NULL_TREE;
  // Of the root's strings, where gfortran's descriptor has it wrong.
  tree length = NULL_TREE;
  // These have no side effects.
  std::vector<tree> operands = {};
};

struct Directive {
  bool Has(Clause clause) const {
    return std::ranges::count(items, clause, &Item::clause) > 0;
  }

  marker::Directive kind;
  location_t location;
  std::string file;
  int line;
  std::string routine;
  std::vector<Item> items = {};
  tree condition = NULL_TREE;
  // What the directive becomes. It starts with the code that the operands need.
  Scope scope = {};
};

// Each directive by the node that stands for it: GCC's construct, the call of
// acc_is_present, or else an empty OACC_UPDATE.
using Directives = std::unordered_map<tree, Directive>;

// Takes the markers out of the current function.
Directives ReadMarkers(tree* body);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_DIRECTIVE_H_
