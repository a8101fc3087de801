// Chooses how to carry out a copy, by estimating the time that each way takes.
// docs/copy-engine.md says how the estimates were measured.

#ifndef RUNTIME_SHAPE_PLAN_H_
#define RUNTIME_SHAPE_PLAN_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/base/address.h"
#include "runtime/shape/layout.h"

namespace libacc {

// How the device's side of a copy is done.
enum class Method : uint8_t {
  kBoxes,   // A 2D or 3D copy, or a loop of those.
  kRows,    // A flat copy for each row: just one if the layout is contiguous.
  kKernel,  // One kernel, whatever the strides.
  kWide,    // A flat download of the source's span, gaps included.
};

// What the device reads or writes on the host.
enum class Path : uint8_t {
  kDirect,  // The program's memory; or none, for a copy within the device.
  kStaged,  // A pinned buffer of libacc's, which the host packs or unpacks.
};

struct Strategy {
  Path path = Path::kDirect;
  Method method = Method::kRows;

  bool operator==(const Strategy&) const = default;
};

// Of two that cost the same, the earlier is chosen.
inline constexpr std::array<Strategy, 7> kStrategies = {{
    {Path::kDirect, Method::kBoxes},
    {Path::kDirect, Method::kRows},
    {Path::kDirect, Method::kKernel},
    {Path::kStaged, Method::kBoxes},
    {Path::kStaged, Method::kRows},
    {Path::kStaged, Method::kKernel},
    {Path::kStaged, Method::kWide},
}};

// All that the choice depends on, besides the layout.
struct Conditions {
  Direction direction = Direction::kToDevice;
  size_t max_pitch = 0;
  bool host_is_pinned = false;
  bool may_go_direct = true;
  bool may_stage = true;
  bool may_use_kernel = true;
  int threads = 1;  // That can pack or unpack.
};

bool IsPossible(Strategy strategy, const Conditions& conditions);

// What one more driver call adds to a copy.
inline constexpr double kCallNanoseconds = 2500;

// `layout` is canonical and not empty, and the strategy is possible.
double EstimateNanoseconds(Strategy strategy, const Layout& layout,
                           const Conditions& conditions);

// The possible strategy with the least estimate. Some path must be allowed.
Strategy ChooseStrategy(const Layout& layout, const Conditions& conditions);

// How long one thread takes to pack or unpack `layout`, of which `host_side` is
// the program's memory.
double PackingNanoseconds(const Layout& layout, Side host_side);

// A layout as a loop of the 2D or 3D copies that a copy engine accepts.
struct Boxes {
  // The count is 1 if no dimension has valid pitches.
  Layout::Dimension rows = {.count = 1};
  Layout::Dimension planes = {.count = 1};
  absl::InlinedVector<Layout::Dimension, 3> loops;
};

// Makes the loop as short as it can be.
Boxes SplitIntoBoxes(const Layout& layout, size_t max_pitch);

}  // namespace libacc

#endif  // RUNTIME_SHAPE_PLAN_H_
