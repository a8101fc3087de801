// Lets a thread start the loads of several iterations before it waits for one.
//
// A GPU reaches its memory's speed only with many loads under way. Neither GCC
// nor the driver moves a load above a store that it can't tell apart from it.
//
//   b(i) = 2 * a(i)          x = a(i); y = a(k)
//   b(k) = 2 * a(k)          b(i) = 2 * x; b(k) = 2 * y

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_INTERLEAVE_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_INTERLEAVE_H_

#include "tools/installed/compiler/plugin/loops/region.h"

namespace libacc::plugin {

class Interleaver {
 public:
  enum class Order : uint8_t { kFree, kKept };  // Of the iterations.

  // `iteration` is tidy, and stays as it is. It only reads the `given`
  // variables, which tell one iteration from another.
  Interleaver(const Region& region, tree iteration, const Decls& given,
              Order order);

  // Whether an iteration has no loop, jump or call of a routine.
  bool is_straight() const { return size_ && !effects_.opaque; }
  // How many iterations are best taken together; 1 if none can be.
  int width() const;
  // Each of `iterations` has values for the given variables.
  tree Build(const std::vector<DeclMap<tree>>& iterations) const;

 private:
  void Add(tree statement);
  bool MayRunEarly(const Effects& code) const;
  tree WithEarlyLoads(tree value);

  const Region& region_;
  const Effects effects_;
  const Decls given_;
  const std::optional<int> size_;  // In nodes, if it is straight.
  bool is_possible_;
  Statements early_;
  Statements late_;
  Effects ahead_;  // Of the late code that an early statement would pass.
  std::vector<std::pair<tree, tree>> loads_;  // Each with its variable.
};

// Interleaves a short loop that runs in order, if that gains anything.
void Unroll(const Region& region, const Loop& loop);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_INTERLEAVE_H_
