#include "runtime/shape/layout.h"

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/shape/host_copy.h"
#include "runtime/shape/runs.h"
#include "runtime/shape/shape.h"
#include "runtime/shape/slices.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Dimension = Shape::Dimension;

std::string Refusal(const Shape& shape) {
  const absl::Status status = Measure(shape).status();
  EXPECT_TRUE(absl::IsInvalidArgument(status));
  return std::string(status.message());
}

TEST(MeasureTest, SpansReachBelowTheFirstElementForNegativeStrides) {
  const Footprint footprint = *Measure({8, {{3, 16, -8}, {2, -100, 24}}});
  EXPECT_EQ(footprint.bytes, 48);
  EXPECT_EQ(footprint.to.lowest, -100);
  EXPECT_EQ(footprint.to.size, 140);
  EXPECT_EQ(footprint.from.lowest, -16);
  EXPECT_EQ(footprint.from.size, 48);
}

TEST(MeasureTest, AnEmptyShapeCannotOverflow) {
  const Footprint footprint = *Measure({8, {{SIZE_MAX, 99, 99}, {0, 8, 8}}});
  EXPECT_EQ(footprint.bytes, 0);
  EXPECT_EQ(footprint.to.size, 0);
}

TEST(MeasureTest, NamesTheDimensionThatOverflows) {
  EXPECT_THAT(Refusal({8, {{SIZE_MAX, 0, 0}}}), HasSubstr("dimension 1"));
  EXPECT_THAT(Refusal({8, {{2, 8, 8}, {3, PTRDIFF_MAX, 8}}}),
              HasSubstr("dimension 2"));
  EXPECT_THAT(Refusal({1, {{2, 1, PTRDIFF_MIN}}}), HasSubstr("dimension 1"));
  EXPECT_THAT(Refusal({1, {{2, 1L << 62, 1}, {2, -(1L << 62), 1}}}),
              HasSubstr("dimension 2"));
  EXPECT_THAT(Refusal({SIZE_MAX}), HasSubstr("element"));
}

TEST(MeasureTest, RefusesMoreThanFifteenDimensions) {
  Shape shape = {8};
  shape.dimensions.assign(kMaxRank, {1, 8, 8});
  EXPECT_TRUE(Measure(shape).ok());
  shape.dimensions.push_back({1, 8, 8});
  EXPECT_THAT(Refusal(shape), HasSubstr("16 dimensions"));
}

TEST(CanonicalizeTest, AWholeArrayIsOneRowInAnyOrderOrDirection) {
  const Layout layout = Canonicalize(
      {8, {{5, 96, 96}, {1, PTRDIFF_MIN, 7}, {4, -8, -8}, {3, 32, 32}}});
  EXPECT_EQ(layout.row_bytes, 480);
  EXPECT_THAT(layout.dimensions, IsEmpty());
  EXPECT_EQ(layout.to_offset, -24);
  EXPECT_EQ(layout.from_offset, -24);
}

TEST(CanonicalizeTest, FoldsOnlyWhatContinuesOnBothSides) {
  EXPECT_THAT(Canonicalize({8, {{4, 16, 32}, {3, 64, 128}}}).dimensions,
              ElementsAre(Dimension{12, 16, 32}));
  EXPECT_THAT(Canonicalize({8, {{4, 8, 32}, {3, 32, 136}}}).dimensions,
              ElementsAre(Dimension{4, 8, 32}, Dimension{3, 32, 136}));
}

TEST(CanonicalizeTest, AReversalStaysInTheSource) {
  const Layout layout = Canonicalize({4, {{10, -4, 4}}});
  EXPECT_THAT(layout.dimensions, ElementsAre(Dimension{10, 4, -4}));
  EXPECT_EQ(layout.to_offset, -36);
  EXPECT_EQ(layout.from_offset, 36);
}

TEST(LayoutTest, PackingOneSideLetsTheOtherFold) {
  const Layout layout = Canonicalize({8, {{4, 8, 32}, {3, 32, 136}}});
  EXPECT_EQ(PackedOn(Side::kFrom, layout).row_bytes, 96);
  EXPECT_EQ(PackedOn(Side::kTo, layout).rows(), 12);
}

TEST(LayoutTest, InterleavedOrOverlappingRowsAreNotNested) {
  EXPECT_TRUE(IsNested(Canonicalize({1, {{3, 2, 0}, {2, 5, 0}}})));
  EXPECT_FALSE(IsNested(Canonicalize({1, {{3, 2, 0}, {2, 3, 0}}})));
  EXPECT_FALSE(IsNested(Canonicalize({8, {{3, 4, 8}}})));
}

TEST(RunsTest, VisitsContiguousRunsInAscendingOrder) {
  std::vector<std::tuple<ptrdiff_t, ptrdiff_t, size_t>> runs;
  const auto note = [&](ptrdiff_t to, ptrdiff_t from, size_t bytes) {
    runs.emplace_back(to, from, bytes);
  };
  ForEachRun({8, {{2, -100, 200}, {3, 8, 8}}}, note);
  ForEachRun({8, {{0, 8, 8}}}, note);
  EXPECT_THAT(runs,
              ElementsAre(std::tuple(-100, 200, 24), std::tuple(0, 0, 24)));
}

TEST(SlicesTest, CoverEachByteOnceWithinTheLimit) {
  const Layout layout =
      Canonicalize({3, {{4, 5, -7}, {3, 21, 0}, {2, 70, 40}}});
  std::string source(200, 0);
  for (size_t i = 0; i < source.size(); ++i) source[i] = static_cast<char>(i);
  const HostAddress from(&source[50]);
  std::string expected(200, 0);
  CopyOnHost(HostAddress(expected.data()), from, layout);

  for (const auto size : {Slices::Size::kBytes, Slices::Size::kSourceSpan}) {
    for (size_t limit = 1; limit < 100; ++limit) {
      const Slices slices(layout, limit, size);
      std::string actual(200, 0);
      size_t bytes = 0;
      for (size_t i = 0; i < slices.count(); ++i) {
        const Layout slice = slices[i];
        ASSERT_LE(size == Slices::Size::kBytes ? slice.bytes()
                                               : slice.span(Side::kFrom).size,
                  limit);
        CopyOnHost(HostAddress(actual.data()), from, slice);
        bytes += slice.bytes();
      }
      ASSERT_EQ(bytes, layout.bytes());
      ASSERT_EQ(actual, expected);
    }
  }
}

TEST(HostCopyTest, StreamingStoresAreExactAtEveryAlignment) {
  std::string source(1200, 0);
  for (size_t i = 0; i < source.size(); ++i) source[i] = static_cast<char>(i);
  for (size_t offset = 0; offset < 64; ++offset) {
    const size_t bytes = 1024 + 2 * offset;
    std::string actual(1300, '.');
    std::string expected = actual;
    expected.replace(offset, bytes, source, 0, bytes);
    CopyOnHost(HostAddress(&actual[offset]), HostAddress(source.data()),
               {.row_bytes = bytes}, Stores::kStreaming);
    ASSERT_EQ(actual, expected);
  }
}

}  // namespace
}  // namespace libacc
