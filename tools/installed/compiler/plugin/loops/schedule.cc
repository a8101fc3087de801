#include "tools/installed/compiler/plugin/loops/schedule.h"

#include <bit>
#include <utility>

namespace libacc::plugin {
namespace {

// With fewer iterations than this, the outermost band can't fill a GPU.
constexpr int64_t kManyIterations = 1024;

// The levels outside all of `levels`.
Levels Above(Levels levels) {
  return levels == 0 ? kAllLevels : (1U << std::countr_zero(levels)) - 1;
}

// The levels inside all of `levels`.
Levels Below(Levels levels) {
  return kAllLevels & ~((1U << std::bit_width(levels)) - 1);
}

// The levels that the program has spoken for, inside the band.
Levels Claimed(const BandShape& band) {
  Levels claimed = band.used_by_calls;
  for (const BandShape& inner : band.inner) {
    claimed |= inner.asked | Claimed(inner);
  }
  return claimed;
}

bool DeservesLanes(const BandShape& band, bool outermost_needs_help) {
  if (band.count && *band.count < kFewIterations) return false;
  if (outermost_needs_help) return true;
  if (band.has_directive) {
    return band.contiguous_here >= band.contiguous_outside;
  }
  return !band.is_irregular && band.contiguous_here > band.contiguous_outside;
}

// Returns the levels that the band and those within it take.
Levels ChooseInner(BandShape& band, Levels free, bool outermost_needs_help) {
  Levels within = Claimed(band);
  for (BandShape& inner : band.inner) {
    within |=
        ChooseInner(inner, free & Below(band.asked), outermost_needs_help);
  }
  free &= band.possible & Above(within);
  band.levels = band.asked;
  if (band.asked == 0 && within != 0) {
    const bool is_short = band.count && *band.count < kFewIterations;
    band.levels = is_short ? 0 : free & kWorker;
  } else if (band.asked == 0 && DeservesLanes(band, outermost_needs_help)) {
    band.levels = free & kVector;
  }
  return band.levels | within;
}

}  // namespace

void ChooseLevels(BandShape& outermost) {
  Levels within = Claimed(outermost);
  outermost.levels = outermost.asked != 0
                         ? outermost.asked
                         : outermost.possible & Above(within) & kGang;
  const bool needs_help =
      (outermost.possible & kVector) == 0 ||
      (outermost.count && *outermost.count < kManyIterations);
  for (BandShape& inner : outermost.inner) {
    within |= ChooseInner(inner, Below(outermost.levels | kGang), needs_help);
  }
  outermost.levels |= outermost.possible & Above(within) & kVector;
}

std::string Describe(Levels levels) {
  std::string text;
  for (const auto& [level, name] : {std::pair(kGang, " gang"),
                                    {kWorker, " worker"},
                                    {kVector, " vector"}}) {
    if ((levels & level) != 0) text += name;
  }
  return text.empty() ? "seq" : text.substr(1);
}

}  // namespace libacc::plugin
