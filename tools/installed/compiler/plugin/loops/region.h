// What is known about the variables and the memory of one compute construct.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_REGION_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_REGION_H_

#include "tools/installed/compiler/plugin/loops/counted_loop.h"

namespace libacc::plugin {

// The memory that a reference leads into.
struct Origin {
  enum class Kind : uint8_t {
    kObject,     // A variable, or memory that the construct has allocated.
    kExclusive,  // Through `restrict`, or a Fortran array that is no target.
    kComponent,  // An allocatable one.
    kPointer,
    kAnywhere,  // Through an associate name or an EQUIVALENCE.
  };

  tree reference;
  Kind kind = Kind::kAnywhere;
  tree root = NULL_TREE;    // The variable from which it is reached.
  tree member = NULL_TREE;  // The last one on the way that holds a pointer.
};

bool MayOverlap(const Origin& a, const Origin& b);
std::string Quoted(const Origin& origin);

// A *definition* is a variable that equals one expression wherever it can be
// seen: its block assigns it once, and changes nothing that it was made from.
// gfortran's temporaries for bounds and addresses are definitions.
class Region {
 public:
  Region(tree construct, Loops& loops);

  tree construct() const { return construct_; }
  const Effects& effects() const { return effects_; }
  // Null unless the statement is a counted loop.
  Loop* LoopAt(tree statement) const;

  // Null unless the variable is a definition.
  tree DefinitionOf(tree variable) const;
  // With no definition left in it.
  tree Expand(tree expression) const;

  // For when the code under `block` gets another variable.
  void ReplaceInDefinitions(tree block, tree variable, tree replacement);

  Origin OriginOf(tree reference) const;
  // Whether the memory belongs to one of the variables, and lasts no longer.
  static bool IsOwnedBy(const Origin& origin, const Decls& variables);
  // Whether `code` may change memory that `reader` loads. Calls don't count.
  bool MayOverwrite(const Effects& code, const Effects& reader) const;
  // Whether `code` may write the scalar through a pointer or an associate name,
  // or read it so while it assigns to it.
  bool MayUseByAnotherName(const Effects& code, tree scalar) const;

 private:
  void FindDefinitions(tree block);
  Origin OriginOfTarget(tree pointer) const;

  const tree construct_;
  Loops& loops_;
  const Effects effects_;
  DeclMap<tree> definitions_;
  Decls allocations_;
};

// Whether the variable points to memory that is private to its block.
bool IsScratchPointer(tree variable);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_REGION_H_
