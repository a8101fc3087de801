#include "runtime/memory/staging.h"

#include <memory>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "runtime/device/emulated/platform.h"

namespace libacc {
namespace {

constexpr size_t kLimit = 4096;

class StagingTest : public ::testing::Test {
 protected:
  std::unique_ptr<Platform> platform_ = CreateEmulatedPlatform({});
  std::unique_ptr<Device> device_ = *platform_->Open(0);
  Queues queues_{*device_};
  Staging staging_{*device_, queues_, kLimit};
};

TEST_F(StagingTest, GapsMergeInAnyOrder) {
  std::vector<Staging::Buffer> quarters(4);
  for (Staging::Buffer& buffer : quarters) buffer = *staging_.Lease(kLimit / 4);
  EXPECT_FALSE(*staging_.Lease(1));
  for (const int i : {0, 2, 3}) quarters[i] = {};
  EXPECT_FALSE(*staging_.Lease(kLimit / 4 * 3));
  quarters[1] = {};
  EXPECT_TRUE(*staging_.Lease(kLimit));
  EXPECT_EQ(staging_.held(), kLimit);
}

TEST_F(StagingTest, ShrinkingFreesTheTail) {
  Staging::Buffer head = *staging_.Lease(kLimit);
  head.ShrinkTo(1);
  const Staging::Buffer tail = *staging_.Lease(kLimit - Device::kAlignment);
  EXPECT_EQ(tail.host(), head.host() + Device::kAlignment);
}

TEST_F(StagingTest, TakesBackTheBuffersOfWorkThatHasPassed) {
  for (const QueueId queue : {QueueId::kSync, QueueId{1}}) {
    Staging::Buffer buffer = *staging_.Lease(kLimit);
    const auto hold = [&](Submission& submission) {
      submission.OnCompletion({}, [buffer = std::move(buffer)] {});
      return absl::OkStatus();
    };
    ASSERT_TRUE(queues_.Enqueue(queue, Effect::kKeepsEpoch, hold).ok());
    EXPECT_TRUE(*staging_.Lease(kLimit));
  }
}

}  // namespace
}  // namespace libacc
