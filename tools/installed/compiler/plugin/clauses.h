// The clauses that a directive spells out, as items of its site.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_CLAUSES_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_CLAUSES_H_

#include "tools/installed/compiler/plugin/site.h"
#include "tools/installed/compiler/plugin/usage.h"

namespace libacc::plugin {

// A variable that a clause names.
struct Named {
  Clause clause;
  std::string modifier;
  std::string text;
  Section section;
  // From the section's base to its first element. For a clause of a region it
  // is the value that held at the region's entry.
  tree distance;
  // The section's base at that entry, if the region may change the pointer.
  tree base = NULL_TREE;
  // Of a region's `no_create`: the bytes that it named at that entry.
  tree lowest = NULL_TREE;
  tree span = NULL_TREE;
  bool is_implied = false;  // By a reduction.
};

// What the regions around a directive make visible to it (2.6.2).
struct Surroundings {
  // Adds a construct inside all the others.
  void Add(const Directive& directive, std::span<const Named> inner);
  // From where the clause's pointer now leads, to a byte that is present.
  tree DistanceOf(const Named& named) const;

  std::vector<Named> clauses;  // The innermost first.
  std::optional<Clause> default_clause;
  // The pointers that a compute construct, as written, does nothing with but
  // follow. Its checks for overlap come later, and take them for integers.
  std::vector<Usage> only_followed;
};

std::vector<Named> Resolve(const Directive& directive);

// Whether both are sections of one array, and are not spelled alike.
bool AreNeighbours(const Named& one, const Named& other);
// Marks the data clauses that have such a neighbour, if `is_used` holds for
// their variable.
std::vector<Named> WithNeighbours(std::vector<Named> clauses,
                                  const std::function<bool(tree)>& is_used);

// Whether the section is the target of a variable that `code` may change.
bool IsAimedAnew(const Section& section, tree code);

// Adds async, wait and the like.
void AddValues(const Directive& directive, Site& site);
// Adds what the runtime maps, moves or attaches.
void AddData(const Directive& directive, std::span<const Named> clauses,
             Site& site);

// A C or C++ pointer with no subscript, or a c_ptr.
bool IsBarePointer(const Section& section);
// The pointer or descriptor that the section ends in, if it does.
std::optional<Section::Link> LinkOf(const Section& section);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_CLAUSES_H_
