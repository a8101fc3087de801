// Small tools for reading and building GENERIC, GCC's trees.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_TREES_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_TREES_H_

#include "tools/installed/compiler/plugin/gcc.h"

namespace libacc::plugin {

// Marks a variable that no two iterations share, or a pointer to such memory.
inline constexpr char kPrivate[] = "accx private";

// ---- Reading ---------------------------------------------------------------

enum class Next : uint8_t { kEnter, kSkip };

// Visits each node under `*root`, a parent before its operands. `visit` may
// replace the node; kEnter then leads into the new one.
void Walk(tree* root, const std::function<Next(tree*)>& visit);
bool AnyNode(tree root, const std::function<bool(tree)>& matches);

// Replaces each node for which `replacement` gives a tree, and does not look
// inside that. Statements change in place. Expressions are copied if they
// change, since front ends share them with code elsewhere.
void Rewrite(tree* root, const std::function<tree(tree)>& replacement);

// Empty if the declaration has none.
std::string_view NameOf(tree decl);
// Empty unless `node` calls a function by name.
std::string_view CalleeOf(tree node);
bool IsVariable(tree node);
bool IsScalar(tree type);
bool IsDereference(tree node);
// An assignment, increment or decrement of its first operand.
bool IsWrite(tree node);
bool IsComputeConstruct(tree node);
bool HasAttribute(tree decl, const char* name);
tree StripCasts(tree expression);
// Also finds the members of base classes, parent types and anonymous structs.
// Null if there is none.
tree MemberOf(tree object, std::string_view name);

// Whether both name the same object, whatever casts the front end has added.
bool SameObject(tree a, tree b);
// Makes `*code` use `replacement` wherever it uses `object`, or its address.
void ReplaceObject(tree* code, tree object, tree replacement);
// The variables that are declared under `root`.
std::unordered_set<tree> DeclaredIn(tree root);
// The variable of a run-time size that the statement declares; else null.
tree VariableArrayOf(tree statement);
// The pointer that an address is computed from.
tree OriginOf(tree address);
tree ElementOf(tree array, tree index);
// The scalars that an object of a fixed size consists of.
std::vector<tree> LeavesOf(tree object);

// ---- Arithmetic on words, which are ptrdiff_t ------------------------------

tree Word(tree value);
tree Word(int64_t value);
tree Plus(tree a, tree b);
tree Minus(tree a, tree b);
tree Times(tree a, tree b);
tree Min(tree a, tree b);
tree Max(tree a, tree b);
tree IsNonZero(tree value);
// `guard` may be null, for true.
tree Both(tree guard, tree condition);
// `value` is evaluated only if `guard` holds, and is 0 otherwise.
tree Guarded(tree guard, tree value);

// ---- Building --------------------------------------------------------------

tree AddressOf(tree object);
// Keeps `&*p` as it is, so that the reference can still be found and replaced.
tree UnfoldedAddressOf(tree object);
tree ObjectAt(tree address, tree type);
tree Member(tree object, tree field);
tree Assign(tree object, tree value);
tree If(tree condition, tree then, tree otherwise = NULL_TREE);
tree EmptyStatement();
// `value` makes the object's new value of its old one.
tree Atomically(tree object, const std::function<tree(tree)>& value);
// Runs `cleanup` however `body` is left.
tree Finally(tree body, tree cleanup);
// Moves the statements that follow `position` in its list to a new list.
tree TakeRest(tree_stmt_iterator position);
void AddAttribute(tree decl, const char* name, tree value = NULL_TREE);

// Lets `change` set the optimization options of one function.
void ChangeOptions(tree function,
                   const std::function<void(gcc_options&)>& change);

// A variable of the current function, which a Scope has yet to adopt.
tree NewVariable(tree type, std::string_view name = {});

// Collects statements, and the variables that only they use.
class Scope {
 public:
  tree Declare(tree type, std::string_view name = {});
  tree Adopt(tree variable);
  void Add(tree statement);
  // A constant as it is, and otherwise a variable that holds the value.
  tree Keep(tree value);
  tree* statements() { return &statements_; }
  // With a `value`, the result is an expression.
  tree Finish(tree value = NULL_TREE);

 private:
  tree variables_ = NULL_TREE;
  tree statements_ = NULL_TREE;
};

// for (index = 0; index < count; ++index) body(index)
tree Repeat(tree count, const std::function<tree(tree index)>& body);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_TREES_H_
