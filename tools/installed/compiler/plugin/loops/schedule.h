// Shares out gangs, workers and vector lanes among the loops of a nest. Pure.
//
// A *band* is a run of tightly nested loops whose iterations are all free of
// each other, so that they can run as one loop.

#ifndef TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_SCHEDULE_H_
#define TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_SCHEDULE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace libacc::plugin {

// A set of levels of parallelism. An outer level has a lower bit.
using Levels = unsigned;
inline constexpr Levels kGang = 1;
inline constexpr Levels kWorker = 2;
inline constexpr Levels kVector = 4;
inline constexpr Levels kAllLevels = kGang | kWorker | kVector;

// Fewer iterations than this are not worth a warp.
inline constexpr int64_t kFewIterations = 16;

struct BandShape {
  Levels asked = 0;  // By the program, and so binding.
  Levels possible = kAllLevels;
  Levels used_by_calls = 0;
  bool has_directive = false;
  std::optional<int64_t> count = {};
  // Whether its trip count comes from an array, as a sparse row's does.
  bool is_irregular = false;
  // How many of its accesses are contiguous along it, and along the outermost
  // band.
  int contiguous_here = 0;
  int contiguous_outside = 0;
  std::vector<BandShape> inner = {};

  Levels levels = 0;  // The result. With none, it runs in order.
};

// Sets `levels` in the outermost band of a nest, and in those within.
void ChooseLevels(BandShape& outermost);

// "gang vector"
std::string Describe(Levels levels);

}  // namespace libacc::plugin

#endif  // TOOLS_INSTALLED_COMPILER_PLUGIN_LOOPS_SCHEDULE_H_
