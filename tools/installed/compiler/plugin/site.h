// Builds the calls of include/accx_facts.h: a read-only site, and its values.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_SITE_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_SITE_H_

#include "tools/installed/compiler/plugin/section.h"
// GCC's headers come first.
#include "include/accx_facts.h"

namespace libacc::plugin {

enum class Routine : uint8_t {
  kExecute,
  kRegionBegin,
  kRegionEnd,
  kLaunch,
  kFreeing,
  kIsDeclared,
  kDeclaredChanged,
  kExpiring,
  kCopyIn,
  kCreate,
  kLaunchMarker,   // See launch_pass.h.
  kScratchMarker,  // See scratch.h.
};

tree DeclarationOf(Routine routine);
tree Call(Routine routine, std::vector<tree> arguments);
// For the garbage collector.
const ggc_root_tab* RoutineRoots();

class Site {
 public:
  Site(accx_site_kind kind, const Directive& directive)
      : kind_(kind), directive_(directive) {}

  // An item that comes first, and has one value.
  void AddValue(accx_item_kind kind, tree value);
  void AddData(accx_item_kind kind, const Section& section, unsigned flags,
               std::string_view name);
  // The same for all of one object.
  void AddObject(accx_item_kind kind, tree guard, tree object, tree bytes,
                 unsigned flags, std::string_view name);
  void AddPointer(accx_item_kind kind, const Section::Link& link,
                  unsigned flags, std::string_view name);
  // `values` follow the cell's address.
  void AddCell(accx_item_kind kind, tree cell, const std::vector<tree>& values,
               unsigned flags, std::string_view name);

  // Takes accx_item_unwritten from the items so far.
  void AssumeAllWritten();

  // The clauses that the program did not write, such as "copy", by variable.
  std::map<std::string, std::string> ImplicitClauses() const;

  // Adds the code that sets the values, and returns the first two arguments.
  // Those of data are set only if `condition` holds, or is null.
  std::vector<tree> Finish(Scope& scope, tree condition = NULL_TREE);

 private:
  struct Entry {
    accx_item item;
    std::string name;
    tree guard;  // Unless it holds, the values are 0.
    std::vector<tree> values;
  };

  Entry& Add(accx_item_kind kind, unsigned flags, std::string_view name);
  void AddBytes(accx_item_kind kind, const Section& section, unsigned flags,
                std::string_view name);
  tree Table() const;

  const accx_site_kind kind_;
  const Directive& directive_;
  std::vector<Entry> entries_;
};

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_SITE_H_
