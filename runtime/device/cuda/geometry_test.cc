#include "runtime/device/cuda/geometry.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace libacc {
namespace {

using ::testing::HasSubstr;

constexpr KernelLimits kH100 = {132, 1024, 264, 1024};
constexpr int kLibgompGangs = 16896;

int Gangs(ptx::Contention contention, std::optional<int64_t> useful) {
  return GangChooser({.contention = contention}, kH100).Choose(useful, 32, [] {
    return false;
  });
}

std::string Refusal(Geometry geometry) {
  const absl::Status status = CompleteGeometry(geometry, kH100).status();
  EXPECT_TRUE(absl::IsInvalidArgument(status));
  return std::string(status.message());
}

TEST(CompleteGeometry, FillsInAsLibgompDoes) {
  EXPECT_EQ(*CompleteGeometry({}, kH100), (Geometry{kLibgompGangs, 32, 32}));
  EXPECT_EQ(*CompleteGeometry({5, 0, 128}, kH100), (Geometry{5, 8, 128}));
  EXPECT_EQ(*CompleteGeometry({5, 0, 64}, kH100), (Geometry{5, 15, 64}));
}

TEST(CompleteGeometry, NamesTheClauseThatIsImpossible) {
  EXPECT_THAT(Refusal({-1, 1, 32}), HasSubstr("num_gangs is -1"));
  EXPECT_THAT(Refusal({1, -2, 32}), HasSubstr("num_workers is -2"));
  EXPECT_THAT(Refusal({1, 1 << 30, 32}), HasSubstr("1024 threads"));
  EXPECT_THAT(Refusal({1, 16, 64}), HasSubstr("barriers"));
}

TEST(FitWorkers, LowersOnlyWhatCannotRun) {
  EXPECT_EQ(FitWorkers({1, 33, 32}, kH100), (Geometry{1, 32, 32}));
  EXPECT_EQ(FitWorkers({1, 16, 64}, kH100), (Geometry{1, 15, 64}));
  EXPECT_EQ(FitWorkers({1, 8, 128}, {.max_threads_per_block = 640}),
            (Geometry{1, 5, 128}));
  EXPECT_EQ(FitWorkers({1, 0, 32}, kH100), (Geometry{1, 0, 32}));
}

TEST(RegistersPerThread, CountsTheFullestQuarter) {
  EXPECT_EQ(RegistersPerThread(1024), 64);
  EXPECT_EQ(RegistersPerThread(512), 128);
  EXPECT_EQ(RegistersPerThread(544), 96);
}

TEST(GangChooser, GivesASmallLoopFewGangsAndALargeOneMany) {
  EXPECT_EQ(Gangs(ptx::Contention::kNone, 1), 1);
  EXPECT_EQ(Gangs(ptx::Contention::kNone, 32), 32);
  EXPECT_EQ(Gangs(ptx::Contention::kNone, INT64_MAX), kLibgompGangs);
  EXPECT_GE(Gangs(ptx::Contention::kNone, std::nullopt), 132 * 64);
}

TEST(GangChooser, FitsATunedLoopButKeepsItsThreadsCountable) {
  const GangChooser chooser({.has_tuned_loops = true, .long_iterations = true},
                            kH100);
  const auto no_room = [] { return false; };
  EXPECT_EQ(chooser.Choose(1, 32, no_room), 1);
  EXPECT_EQ(chooser.Choose(460'799, 32, no_room), 460'800);
  EXPECT_LT(int64_t{1024} * chooser.Choose(INT64_MAX, 1024, no_room),
            INT32_MAX);
}

TEST(GangChooser, UsesFewerWhereTheyContend) {
  const int64_t useful = 1 << 16;
  EXPECT_LT(Gangs(ptx::Contention::kAtomic, useful),
            Gangs(ptx::Contention::kNone, useful));
  EXPECT_LT(Gangs(ptx::Contention::kTakingTurns, useful),
            Gangs(ptx::Contention::kAtomic, useful));
}

TEST(GangChooser, GoesBeyondLibgompsChoiceWhereThereIsRoom) {
  const GangChooser chooser({.long_iterations = true}, kH100);
  const auto yes = [] { return true; };
  EXPECT_EQ(chooser.Choose(30001, 32, yes), 30004);
  EXPECT_EQ(chooser.Choose(INT64_MAX, 32, yes), ptx::KernelFacts::kMostGangs);
}

TEST(GangChooser, OtherwiseDividesLibgompsChoice) {
  for (const auto contention :
       {ptx::Contention::kNone, ptx::Contention::kAtomic,
        ptx::Contention::kTakingTurns}) {
    for (int64_t useful = -1; useful < 1 << 30; useful += useful / 8 + 1) {
      EXPECT_EQ(kLibgompGangs % Gangs(contention, useful), 0) << useful;
    }
  }
}

TEST(GangsPerBlock, KeepsTheCountExactAndEveryMultiprocessorBusy) {
  EXPECT_EQ(GangsPerBlock({8448, 1, 32}, kH100), 4);
  EXPECT_EQ(GangsPerBlock({1058, 1, 32}, kH100), 2);
  EXPECT_EQ(GangsPerBlock({1061, 1, 32}, kH100), 1);
  EXPECT_EQ(GangsPerBlock({128, 1, 32}, kH100), 1);
  EXPECT_EQ(GangsPerBlock({8448, 2, 32}, kH100), 1);
  EXPECT_EQ(GangsPerBlock({8448, 1, 64}, kH100), 1);
}

}  // namespace
}  // namespace libacc
