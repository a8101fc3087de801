#include <array>
#include <vector>

#include "gmock/gmock.h"
#include "runtime/data/environment_fixture.h"
#include "runtime/data/host_lifetime.h"
#include "runtime/data/present_row.h"
#include "runtime/data/update.h"
#include "runtime/data/user_memory.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using enum Action;

using DataTest = EnvironmentFixture;
INSTANTIATE_TEST_SUITE_P(FastPaths, DataTest, ::testing::Bool());

TEST_P(DataTest, OnlyTheFirstEntryAndTheLastExitCopy) {
  int a = 1;
  Enter({{{RangeOf(a), kCopyIn}}});
  a = 2;
  Enter({{{RangeOf(a), kCopyIn}}});
  Exit({{{RangeOf(a), kCopyOut}}});
  EXPECT_EQ(a, 2);
  Exit({{{RangeOf(a), kCopyOut}}});
  EXPECT_EQ(a, 1);
  EXPECT_FALSE(IsPresent(RangeOf(a)));
}

TEST_P(DataTest, ClausesThatOverlapMakeOneMapping) {
  std::array a = {1, 2, 3};
  Enter({{{{HostAddress(a.data()), 8}, kCopyIn},
          {{HostAddress(&a[1]), 8}, kCopyIn}}});
  ASSERT_TRUE(IsPresent(RangeOf(a)));
  EXPECT_THAT(OnDevice(a), ElementsAre(1, 2, 3));
}

TEST_P(DataTest, DirectiveThatFindsNoRoomLeavesNothingBehind) {
  const std::vector<std::array<char, 400'000>> big(3);
  const absl::Status status = EnterData(
      environment_,
      {{{RangeOf(big[0]), kCreate},
        {RangeOf(big[1]), kCreate},
        {.range = RangeOf(big[2]), .action = kCreate, .name = "third"}}});
  EXPECT_TRUE(absl::IsResourceExhausted(status)) << status;
  EXPECT_THAT(status.message(), HasSubstr("third"));
  EXPECT_FALSE(IsPresent(RangeOf(big[0])));
  EXPECT_EQ(pool_.usage().live, 0);
}

TEST_P(DataTest, AttachedPointerNeverCrosses) {
  int target = 0;
  struct {
    int* p;
    long n;
  } s = {&target, 1};
  Enter(
      {{{RangeOf(s), kCopyIn}, {RangeOf(target), kCreate}}, {{RangeOf(s.p)}}});
  EXPECT_EQ(OnDevice(s).p, &OnDevice(target));
  OnDevice(s).n = 2;
  EXPECT_THAT(UpdatePresentRow(environment_, RangeOf(s), Direction::kToHost,
                               QueueId::kSync)
                  .value(),
              false);
  Exit({{{RangeOf(s), kCopyOut}}});
  EXPECT_EQ(s.p, &target);
  EXPECT_EQ(s.n, 2);
}

TEST_P(DataTest, LateParentAdoptsItsPointer) {
  int target = 0;
  int* pointer = &target;
  Enter({{{RangeOf(target), kCreate}}, {{RangeOf(pointer)}}});
  Enter({{{RangeOf(pointer), kCopyIn}}});
  EXPECT_EQ(OnDevice(pointer), &OnDevice(target));
}

TEST_P(DataTest, BlockOfAStructLastsUntilItsLastMemberLeaves) {
  std::array s = {1, 2};
  const DataClause member = {
      .range = RangeOf(s[1]), .action = kCopyIn, .parent = HostAddress(&s)};
  Enter({{member}});
  s[1] = 3;
  Enter({{{RangeOf(s), kCopyIn}}});
  EXPECT_THAT(OnDevice(s), ElementsAre(1, 2));
  EXPECT_EQ(LockedEnvironment(environment_).DeviceMemory().size(), 1);
  Exit({{{RangeOf(s), kDelete}}});
  EXPECT_GT(pool_.usage().live, 0);
  Exit({{member}});
  EXPECT_EQ(pool_.usage().live, 0);
}

TEST_P(DataTest, ImplicitParentDoesNotCopyBackNamedElements) {
  std::array c = {1, 1, 1, 1};
  const Shape evens = {sizeof(int), {{2, 8, 8}}};
  const std::array<DataClause, 2> clauses = {
      {{.range = {HostAddress(&c), 12}, .action = kCopyIn, .elements = &evens},
       {.range = RangeOf(c), .implicit = true}}};
  Region region;
  ASSERT_EQ(BeginRegion(environment_, {clauses}, region), absl::OkStatus());
  OnDevice(c).fill(5);
  ASSERT_EQ(EndRegion(environment_, region, QueueId::kSync, Construct::kData),
            absl::OkStatus());
  EXPECT_THAT(c, ElementsAre(1, 5, 1, 5));
}

TEST_P(DataTest, UpdateWithOneBadClauseMovesNothing) {
  int present = 1;
  const int absent = 0;
  Enter({{{RangeOf(present), kCopyIn}}});
  present = 2;
  EXPECT_TRUE(absl::IsNotFound(Update(
      environment_, {{RangeOf(present)}, {RangeOf(absent)}}, QueueId::kSync)));
  EXPECT_EQ(present, 2);
}

TEST_P(DataTest, FinalizeLeavesTheCountOfADeclare) {
  int a = 1;
  ASSERT_EQ(EnterDeclared(environment_, {{{RangeOf(a), kCopyIn}}}),
            absl::OkStatus());
  Enter({{{RangeOf(a), kCreate}}});
  Exit({{{.range = RangeOf(a), .action = kDelete, .finalize = true}}});
  a = 2;
  ASSERT_EQ(ExitDeclared(environment_, {{{RangeOf(a), kCopyOut}}}),
            absl::OkStatus());
  EXPECT_EQ(a, 1);
}

TEST_P(DataTest, UserBlockIsFreedOnceAndOnlyWhenUnmapped) {
  const int a = 0;
  const DeviceAddress block = Malloc(environment_, sizeof a).value();
  ASSERT_EQ(MapData(environment_, RangeOf(a), block), absl::OkStatus());
  EXPECT_THAT(Free(environment_, block).message(),
              HasSubstr("acc_unmap_data first"));
  ASSERT_EQ(UnmapData(environment_, HostAddress(&a)), absl::OkStatus());
  EXPECT_EQ(Free(environment_, block), absl::OkStatus());
  EXPECT_THAT(Free(environment_, block).message(), HasSubstr("freed by"));
}

}  // namespace
}  // namespace libacc
