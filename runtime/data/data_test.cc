#include <algorithm>
#include <array>
#include <atomic>
#include <thread>
#include <utility>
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
  EXPECT_FALSE(
      RowUpdates()
          .Update(environment_, RangeOf(s), Direction::kToHost, QueueId::kSync)
          .value());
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

// The second word of each row is a column, which is fetched row by row.
class RowTest : public EnvironmentFixture {
 protected:
  static constexpr QueueId kQueue{1};
  static constexpr size_t kRows = 20'000;  // More than one batch holds.

  RowTest() {
    for (size_t i = 0; i < kRows; ++i) grid_[i] = {1, i + 1};
    Enter({{{all_, kCopyIn}}});
    std::ranges::fill(grid_, std::array<size_t, 2>());
  }

  // Returns how many rows took no lock.
  size_t Fetch(size_t first, size_t end) {
    size_t unlocked = 0;
    for (size_t i = first; i < end; ++i) {
      const HostRange row = RangeOf(grid_[i][1]);
      if (rows_.DownloadNext(environment_, row, kQueue)) {
        ++unlocked;
      } else if (!rows_.Update(environment_, row, Direction::kToHost, kQueue)
                      .value()) {
        EXPECT_EQ(Update(environment_, {{row}}, kQueue), absl::OkStatus());
      }
    }
    return unlocked;
  }
  void ExpectFetched(size_t count) {
    ASSERT_EQ(queues_.Wait(kQueue), absl::OkStatus());
    for (size_t i = 0; i < grid_.size(); ++i) {
      ASSERT_EQ(grid_[i][0], 0);
      ASSERT_EQ(grid_[i][1], i < count ? i + 1 : 0) << i;
    }
  }

  std::vector<std::array<size_t, 2>> grid_{kRows + 1};
  const HostRange all_ = {HostAddress(grid_.data()), kRows * sizeof grid_[0]};
  RowUpdates rows_;
};
INSTANTIATE_TEST_SUITE_P(FastPaths, RowTest, ::testing::Values(true));

TEST_P(RowTest, OnlyTheRowsThatWereAskedForArrive) {
  EXPECT_GT(Fetch(0, 100), 80);
  ExpectFetched(100);
  EXPECT_GT(Fetch(100, kRows), kRows - 200);
  EXPECT_FALSE(
      rows_.DownloadNext(environment_, RangeOf(grid_[kRows][1]), kQueue));
  ExpectFetched(kRows);
}

TEST_P(RowTest, AnotherThreadsWaitsLoseNoRow) {
  std::atomic<bool> is_done = false;
  std::thread waiter([&] {
    while (!is_done) queues_.Wait(kQueue).IgnoreError();
  });
  Fetch(0, kRows);
  is_done = true;
  waiter.join();
  ExpectFetched(kRows);
}

TEST_P(RowTest, PointerThatIsAttachedMeanwhileIsLeftOut) {
  const int target = 0;
  const size_t address = HostAddress(&target).value();
  Enter({{{RangeOf(target), kCreate}}});
  Fetch(0, 50);
  grid_[70][1] = address;
  Enter({{}, {{RangeOf(grid_[70][1])}}, QueueId{2}});
  Fetch(50, 100);
  ASSERT_EQ(queues_.WaitAll(), absl::OkStatus());
  EXPECT_EQ(std::exchange(grid_[70][1], 71), address);
  ExpectFetched(100);
}

}  // namespace
}  // namespace libacc
