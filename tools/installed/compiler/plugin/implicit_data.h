// The data attributes of what a kernel uses (2.6.2).
//
//   #pragma acc parallel copy(s.v[0:n])     as if it also had
//   { s.v[0] = a[k] + *p; }                   copy(s, a) firstprivate(k, p)
//
// A parent is named whole, and each pointer is translated to its target's
// device copy. Where a visible clause names a section, that section is the one
// meant.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_IMPLICIT_DATA_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_IMPLICIT_DATA_H_

#include "tools/installed/compiler/plugin/clause_lists.h"
#include "tools/installed/compiler/plugin/clauses.h"
#include "tools/installed/compiler/plugin/usage.h"

namespace libacc::plugin {

// How to find the device's value of a pointer.
struct Translation {
  tree distance;  // From the pointer to a byte that is present.
  unsigned flags;
  std::string name;
};

class ImplicitData {
 public:
  // The first `own` clauses that are visible are the construct's own.
  ImplicitData(const Directive& directive, const Surroundings& visible,
               size_t own, Site& site)
      : directive_(directive), visible_(visible), own_(own), site_(site) {}

  std::vector<Usage> UsageOf(tree construct) const;

  // Whether the kernel uses the device's own global by its symbol.
  bool StaysGlobal(const Usage& usage) const;
  // Whether a scalar is the device's copy, and not each gang's own.
  bool IsShared(const Usage& usage) const;

  // These add the items that the variable needs.
  void AddSharedScalar(const Usage& usage);
  void AddGlobal(const Usage& usage);
  // For a pointer, a holder, or the address of an aggregate. Nothing if its
  // value is right as it is.
  std::optional<Translation> AddTarget(const Usage& usage);
  // For a descriptor that the kernel needs in memory. See device_pointers.h.
  std::optional<Translation> AddDescriptor(const Usage& usage);
  // For a pointer or reference that a lambda has captured.
  Translation AddCaptured(tree member);

 private:
  // The innermost clause that `matches`, or null.
  const Named* Find(tree variable,
                    const std::function<bool(const Named&)>& matches) const;
  const Named* FindClause(tree variable, Clause clause) const;
  bool IsOwn(const Named* named) const;

  Translation AddAggregate(const Usage& usage, const Section& whole);
  Translation AddPointer(const Usage& usage, tree pointer);
  // The elements behind a C pointer whose members or targets are named, as the
  // distances to their start and end. Null if none is known.
  std::pair<tree, tree> ParentsBehind(tree variable, tree pointer) const;
  void AddParents(const Named& named);
  void AddMember(tree member, const std::string& owner);
  // Attaches a member's descriptor. See device_pointers.h.
  void AddUnlessAimed(const Section::Link& link, const std::string& name);
  accx_item_kind DefaultKind(tree variable, const std::string& name) const;

  const Directive& directive_;
  const Surroundings& visible_;
  const size_t own_;
  Site& site_;
};

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_IMPLICIT_DATA_H_
