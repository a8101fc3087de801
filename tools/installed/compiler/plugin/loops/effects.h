// What a piece of code reads, writes and calls.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_EFFECTS_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_EFFECTS_H_

#include "tools/installed/compiler/plugin/loops/schedule.h"
#include "tools/installed/compiler/plugin/trees.h"

namespace libacc::plugin {

// Orders declarations the same way in every run of the compiler.
struct ByUid {
  bool operator()(tree a, tree b) const { return DECL_UID(a) < DECL_UID(b); }
};
using Decls = std::set<tree, ByUid>;
template <typename T>
using DeclMap = std::map<tree, T, ByUid>;

// Those that a routine may use.
Levels LevelsOf(tree function);
// A scalar variable that has no other name. All else counts as memory.
bool IsPlainScalar(tree node);
// A bound, a stride or the like, or the data pointer.
bool IsDescriptorField(tree reference);

enum class Use : uint8_t {
  kRead,
  kWrite,
  kAtomicUpdate,
  kPassed,     // By address, to a function that may do anything with it.
  kAddressed,  // Its address is taken for some other purpose.
};

// Goes through code in the order of its text, operands before their use.
class Visitor {
 public:
  virtual ~Visitor() = default;
  void Visit(tree node);

 protected:
  // Returns true if it has dealt with the whole node.
  virtual bool Intercept(tree /*node*/) { return false; }
  virtual void OnDeclaration(tree /*decl*/) {}
  // `value` is what a write assigns, if that is a tree.
  virtual void OnScalar(tree /*variable*/, Use /*use*/, tree /*value*/) {}
  virtual void OnMemory(tree /*reference*/, Use /*use*/) {}
  // A call, or another node, with effects that can't be seen.
  virtual void OnOpaque(tree /*node*/) {}

  void VisitOperands(tree node);

 private:
  void VisitReference(tree reference, Use use, tree value = NULL_TREE);
  void VisitTarget(tree pointer, Use use);
  void VisitCall(tree call);
  void VisitAtomic(tree atomic);

  tree atomic_target_ = NULL_TREE;
};

struct Effects {
  bool Mentions(tree variable) const {
    return read.contains(variable) || written.contains(variable) ||
           escaped.contains(variable);
  }
  // Whether it only computes with what it reads, and assigns to scalars.
  bool IsPure() const {
    return stores.empty() && escaped.empty() && !opaque && !may_stop;
  }
  // The labels outside that it may jump to.
  Decls Exits() const;

  Decls declared;
  // Of plain scalars:
  Decls read;
  DeclMap<int> written;  // With the number of assignments.
  Decls escaped;         // Passed, addressed or updated atomically.
  Decls addressed;
  Decls atomic;

  std::vector<tree> loads;
  std::vector<tree> stores;  // Also what it passes to opaque functions.

  Decls labels;
  DeclMap<int> jumps;  // With the number of gotos.
  tree opaque = NULL_TREE;
  bool may_stop = false;
  Levels used_by_calls = 0;
};

Effects EffectsOf(tree code);
Effects EffectsOf(std::span<const tree> code);
// Without those of the parts that match.
Effects EffectsOutside(tree code, const std::function<bool(tree)>& matches);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_EFFECTS_H_
