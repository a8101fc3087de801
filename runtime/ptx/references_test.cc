#include "runtime/ptx/references.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace libacc::ptx {
namespace {

using ::testing::Contains;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr std::string_view kKernels = R"(
.version 6.0
.extern .func ping;
.visible .entry calls (.param .u64 %block) { call ping; ret; }
.visible .entry reads (.param .u64 %block) { ld.global.u64 %r1,[near+8]; }
)";
constexpr std::string_view kRoutines = R"(
.visible .func ping { call pong; ret; }
.visible .func pong { cvta.global.u64 %r1,far; call ping; ret; }
)";

TEST(ReferencesTest, FollowsCallsAcrossObjectsAndInCircles) {
  References references({kKernels, kRoutines});
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT(references.ReachedFrom("calls"), Contains("far"));
    EXPECT_THAT(references.ReachedFrom("calls"), Not(Contains("near")));
    EXPECT_THAT(references.ReachedFrom("reads"), Contains("near"));
    EXPECT_THAT(references.ReachedFrom("reads"), Not(Contains("far")));
  }
}

TEST(ReferencesTest, AFunctionWithoutABodyReachesNothing) {
  EXPECT_THAT(References({kKernels}).ReachedFrom("ping"), IsEmpty());
}

}  // namespace
}  // namespace libacc::ptx
