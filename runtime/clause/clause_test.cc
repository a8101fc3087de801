#include <algorithm>
#include <array>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/clause/plan.h"
#include "runtime/clause/ranges.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

HostRange Bytes(uintptr_t begin, uintptr_t end) {
  return HostRange::Between(HostAddress(begin), HostAddress(end));
}

TEST(Ranges, OverlappingOnesMergeButTouchingOnesDoNot) {
  EXPECT_THAT(Normalize({Bytes(30, 40), Bytes(15, 30), Bytes(10, 20)}),
              ElementsAre(Bytes(10, 30), Bytes(30, 40)));
}

TEST(Ranges, OneHoleMayCutSeveralRanges) {
  EXPECT_THAT(Subtract({Bytes(10, 20), Bytes(22, 24), Bytes(30, 40)},
                       {Bytes(1, 11), Bytes(18, 32), Bytes(35, 36)}),
              ElementsAre(Bytes(11, 18), Bytes(32, 35), Bytes(36, 40)));
}

TEST(Ranges, IntersectClipsAtBothEnds) {
  const Ranges ranges = {Bytes(10, 20), Bytes(30, 40)};
  EXPECT_THAT(Intersect(ranges, Bytes(15, 35)),
              ElementsAre(Bytes(15, 20), Bytes(30, 35)));
  EXPECT_THAT(Intersect(ranges, Bytes(20, 30)), IsEmpty());
}

TEST(Ranges, AnArrayOfStructsWithTwoPointersIsAFewSeries) {
  constexpr size_t kStructs = 1000;
  constexpr size_t kSize = 40;
  Ranges pointers;
  for (uintptr_t base = kSize; base <= kStructs * kSize; base += kSize) {
    pointers.push_back(Bytes(base + 8, base + 16));
    pointers.push_back(Bytes(base + 20, base + 28));
  }
  const Ranges rest =
      Subtract({Bytes(kSize, (kStructs + 1) * kSize)}, pointers);
  const auto series = FindSeries(rest);
  EXPECT_LE(series.size(), 5);

  Ranges expanded;
  for (const auto& [first, count, stride] : series) {
    for (size_t i = 0; i < count; ++i) {
      expanded.push_back({first.begin + i * stride, first.size});
    }
  }
  std::ranges::sort(expanded, {}, &HostRange::begin);
  EXPECT_EQ(expanded, rest);
}

TEST(Plan, TheOrderOfClausesDoesNotMatter) {
  const std::array<DataClause, 3> clauses = {
      {{Bytes(10, 30), Action::kCopyIn},
       {Bytes(20, 40), Action::kCopyOut},
       {Bytes(40, 50), Action::kCreate}}};
  std::array order = {0, 1, 2};
  do {
    const std::vector shuffled = {clauses[order[0]], clauses[order[1]],
                                  clauses[order[2]]};
    const auto storage = PlanStorage(shuffled);
    ASSERT_EQ(storage.size(), 2);
    EXPECT_EQ(storage[0].range, Bytes(10, 40));
    EXPECT_EQ(storage[1].range, Bytes(40, 50));
    EXPECT_THAT(BytesMoved(shuffled, Direction::kToDevice),
                ElementsAre(Bytes(10, 30)));
    EXPECT_THAT(BytesMoved(shuffled, Direction::kToHost),
                ElementsAre(Bytes(20, 40)));
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST(Plan, AnImplicitClauseLeavesNamedBytesAlone) {
  const std::vector<DataClause> clauses = {
      {.range = Bytes(10, 50), .action = Action::kCopy, .implicit = true},
      {Bytes(20, 30), Action::kCopyIn}};
  EXPECT_THAT(BytesMoved(clauses, Direction::kToHost),
              ElementsAre(Bytes(10, 20), Bytes(30, 50)));
}

TEST(Plan, AMemberNamedWithItsStructIsPartOfAWhole) {
  const DataClause member = {.range = Bytes(18, 22), .parent = HostAddress(10)};
  EXPECT_EQ(PlanStorage({member})[0].parent, HostAddress(10));
  EXPECT_FALSE(PlanStorage({member, {Bytes(10, 40)}})[0].parent);
}

TEST(Plan, OnlyAnExplicitClauseSatisfiesAnExplicitPresent) {
  std::vector<DataClause> clauses = {{Bytes(20, 30), Action::kPresent},
                                     {Bytes(10, 50), Action::kCopy}};
  EXPECT_EQ(FindUnsatisfied(clauses), nullptr);
  clauses[1].implicit = true;
  EXPECT_EQ(FindUnsatisfied(clauses), clauses.data());
}

}  // namespace
}  // namespace libacc
