#include "runtime/shape/plan.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Dimension = Shape::Dimension;

constexpr size_t kMaxPitch = (size_t{1} << 31) - 1;
constexpr Conditions kDownload = {Direction::kToHost, kMaxPitch};
constexpr Conditions kUpload = {Direction::kToDevice, kMaxPitch};
constexpr Conditions kWithin = {Direction::kWithinDevice, kMaxPitch};

Layout Rows(size_t count, size_t bytes, ptrdiff_t pitch) {
  return Canonicalize({bytes, {{count, pitch, pitch}}});
}

TEST(BoxesTest, PlanesNeedAStrideThatIsAMultipleOfTheRow) {
  const Dimension rows = {10, 64, 32};
  const Dimension stacked = {4, 768, 320};
  const Dimension skewed = {4, 776, 320};

  Boxes boxes = SplitIntoBoxes(Canonicalize({8, {rows, stacked}}), kMaxPitch);
  EXPECT_EQ(boxes.rows, rows);
  EXPECT_EQ(boxes.planes, stacked);
  EXPECT_THAT(boxes.loops, IsEmpty());

  boxes = SplitIntoBoxes(Canonicalize({8, {rows, skewed}}), kMaxPitch);
  EXPECT_EQ(boxes.rows, rows);
  EXPECT_THAT(boxes.loops, ElementsAre(skewed));
}

TEST(BoxesTest, TheLongestDimensionBecomesTheRows) {
  const Dimension few = {2, 16, 16};
  const Dimension many = {1000, 100, 100};
  const Boxes boxes = SplitIntoBoxes(Canonicalize({8, {few, many}}), kMaxPitch);
  EXPECT_EQ(boxes.rows, many);
  EXPECT_THAT(boxes.loops, ElementsAre(few));
}

TEST(BoxesTest, OversizedNegativeAndOverlappingPitchesAreLooped) {
  for (const ptrdiff_t pitch : {1L << 31, -16L, 0L, 4L}) {
    const Dimension d = {5, 16, pitch};
    EXPECT_THAT(SplitIntoBoxes(Canonicalize({8, {d}}), kMaxPitch).loops,
                ElementsAre(d));
  }
}

TEST(PlanTest, ShortRowsOfOrdinaryMemoryAreStaged) {
  for (const Conditions& conditions : {kUpload, kDownload}) {
    EXPECT_EQ(ChooseStrategy(Rows(65536, 8, 2048), conditions).path,
              Path::kStaged);
  }
}

TEST(PlanTest, OneCoreLeavesBulkCopiesToTheDriver) {
  for (Conditions conditions : {kUpload, kDownload}) {
    const Layout bulk = {.row_bytes = 1 << 28};
    EXPECT_EQ(ChooseStrategy(bulk, conditions).path, Path::kDirect);
    conditions.threads = 2;
    EXPECT_EQ(ChooseStrategy(bulk, conditions).path, Path::kStaged);
  }
}

TEST(PlanTest, AFewLongRowsThatAliasAreLeftToTheDriver) {
  for (const Conditions& conditions : {kUpload, kDownload}) {
    EXPECT_EQ(ChooseStrategy(Rows(200, 2048, 1 << 19), conditions),
              (Strategy{Path::kDirect, Method::kBoxes}));
  }
}

TEST(PlanTest, AGapIsNeverUploaded) {
  EXPECT_FALSE(IsPossible({Path::kStaged, Method::kWide}, kUpload));
  EXPECT_FALSE(IsPossible({Path::kStaged, Method::kWide}, kWithin));
}

TEST(PlanTest, NarrowGapsAreDownloadedToo) {
  EXPECT_EQ(ChooseStrategy(Rows(500, 23, 24), kDownload).method, Method::kWide);
}

TEST(PlanTest, WhatNoBoxCanExpressGoesToTheKernel) {
  const Layout reversed = Canonicalize({8, {{100000, 8, -8}}});
  EXPECT_EQ(ChooseStrategy(reversed, kWithin).method, Method::kKernel);
  const Layout skewed = Canonicalize({8, {{50, 16, 16}, {50, 808, 808}}});
  EXPECT_EQ(ChooseStrategy(skewed, kWithin).method, Method::kKernel);
}

TEST(PlanTest, PinnedMemoryGoesDirectly) {
  Conditions pinned = kDownload;
  pinned.host_is_pinned = true;
  pinned.threads = 12;
  EXPECT_EQ(ChooseStrategy({.row_bytes = 1 << 28}, pinned),
            (Strategy{Path::kDirect, Method::kRows}));
  EXPECT_EQ(ChooseStrategy(Rows(65536, 8, 2048), pinned),
            (Strategy{Path::kDirect, Method::kBoxes}));
}

TEST(PlanTest, WithoutStagingOrKernelsBoxesRemain) {
  for (Conditions conditions : {kUpload, kDownload, kWithin}) {
    conditions.may_stage = conditions.may_use_kernel = false;
    EXPECT_EQ(ChooseStrategy(Rows(65536, 8, 2056), conditions),
              (Strategy{Path::kDirect, Method::kBoxes}));
  }
}

}  // namespace
}  // namespace libacc
