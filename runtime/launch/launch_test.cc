#include <array>
#include <cstring>

#include "gmock/gmock.h"
#include "runtime/data/environment_fixture.h"
#include "runtime/launch/argument_builder.h"
#include "runtime/launch/private_memory.h"
#include "runtime/launch/temporaries.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using enum Action;

class LaunchTest : public EnvironmentFixture {
 protected:
  DividedClauses Divide(const Directive& directive) {
    DividedClauses divided;
    LockedEnvironment locked(environment_);
    FindTemporaries(locked, {directive}, divided);
    return divided;
  }

  // What the kernel finds in a private pointer that is translated so.
  const void* Translate(const void* pointer, const void* anchor,
                        bool may_be_end = false, const void* used = nullptr) {
    const std::array<Slot, 2> slots = {
        {{HostAddress(&pointer), Slot::Kind::kPrivate, sizeof pointer},
         {HostAddress(used)}}};
    const Translation translation = {.cell = HostAddress(&pointer),
                                     .anchor = HostAddress(anchor),
                                     .may_be_end = may_be_end};
    ArgumentBuilder builder;
    builder.Bind(LockedEnvironment(environment_).table(),
                 {.slots = slots, .translations = {&translation, 1}}, {},
                 Region());
    absent_ = builder.absent().size();
    const Arguments arguments = builder.arguments();
    const void* seen = nullptr;
    std::memcpy(&seen, &arguments.bytes[arguments.temporaries[0].offset],
                sizeof seen);
    return seen;
  }

  size_t absent_ = 0;
};
INSTANTIATE_TEST_SUITE_P(FastPaths, LaunchTest, ::testing::Values(true));

TEST_P(LaunchTest, OnlySmallAbsentDataTravelsWithTheLaunch) {
  const int scalar = 0;
  const int present = 0;
  const int result = 0;
  const std::array<char, 257> large = {};
  Enter({{{RangeOf(present), kCreate}}});
  const DividedClauses divided = Divide({{{RangeOf(present)},
                                          {RangeOf(scalar)},
                                          {RangeOf(result), kCopyOut},
                                          {RangeOf(large)}}});
  EXPECT_THAT(divided.temporary,
              ElementsAre(Field(&DataClause::range, RangeOf(scalar))));
  EXPECT_EQ(divided.mapped.size(), 3);
}

TEST_P(LaunchTest, DataThatIsReferredToTwiceIsMapped) {
  const std::array a = {0, 0};
  const int* const pointer = a.data();
  EXPECT_TRUE(Divide({{{RangeOf(a)}, {RangeOf(a[1])}}}).temporary.empty());
  EXPECT_TRUE(Divide({{{RangeOf(a)}, {RangeOf(pointer)}}, {{RangeOf(pointer)}}})
                  .temporary.empty());
}

TEST_P(LaunchTest, PointerMovesWithItsAnchorAndNotWithWhatItPointsAt) {
  std::array<std::array<int, 4>, 2> a = {};
  Enter({{{RangeOf(a[0]), kCreate}}});
  Enter({{{RangeOf(a[1]), kCreate}}});
  EXPECT_EQ(Translate(&a[0][3], &a[1]), OnDevice(a[1]).data() - 1);
  EXPECT_EQ(Translate(&a[0][3], nullptr), &OnDevice(a[0])[3]);
}

TEST_P(LaunchTest, EndPointerMovesOnlyWithDataThatTheLaunchUses) {
  std::array<int, 4> a = {};
  Enter({{{RangeOf(a), kCreate}}});
  EXPECT_EQ(Translate(a.end(), a.end(), true, &a), OnDevice(a).end());
  EXPECT_EQ(absent_, 0);
  EXPECT_EQ(Translate(a.end(), a.end(), false, &a), a.end());
  EXPECT_EQ(Translate(a.end(), a.end(), true), a.end());
  EXPECT_EQ(absent_, 1);
}

TEST(ScratchTest, EachUnitHasItsBytesAndOverflowSaturates) {
  constexpr Geometry kGeometry = {100, 4, 32};
  EXPECT_EQ(BytesPerGang({{}, 8, Scratch::Unit::kGang}, kGeometry), 8);
  EXPECT_EQ(BytesPerGang({{}, 8, Scratch::Unit::kWorker}, kGeometry), 32);
  EXPECT_EQ(BytesPerGang({{}, 8, Scratch::Unit::kLane}, kGeometry), 1024);
  EXPECT_EQ(BytesPerGang({{}, SIZE_MAX / 2, Scratch::Unit::kLane}, kGeometry),
            SIZE_MAX);
}

}  // namespace
}  // namespace libacc
