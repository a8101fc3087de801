// Runs on two emulated devices.

#include <thread>

#include "gtest/gtest.h"
#include "runtime/process/directives.h"

namespace libacc {
namespace {

using ::testing::ExitedWithCode;

class ProcessTest : public ::testing::Test {
 protected:
  static constexpr Caller kCaller = {"a test"};

  ProcessTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
  ~ProcessTest() override {
    const CallScope scope({&kCaller});
    thread_.Shutdown();
    Choose(0);
  }

  void Choose(int number) { thread_.Choose({DeviceType::kEmulated, number}); }
  void Do(Operation operation, Action action, const char* advice = nullptr) {
    const CallScope scope({&kCaller});
    const DataClause clause = {range_, action};
    Perform(thread_, {.operation = operation,
                      .directive = {{&clause, 1}},
                      .advice = advice});
  }
  void End() {
    const CallScope scope({&kCaller});
    EndRegion(thread_);
  }
  bool IsPresent() {
    const CallScope scope({&kCaller});
    return thread_.device().environment().OverlapsAny(range_);
  }

  ThreadState& thread_ = ThreadState::Get();
  int data_ = 1;
  const HostRange range_ = {HostAddress(&data_), sizeof data_};
};

TEST_F(ProcessTest, RegionEndsOnTheDeviceThatItBeganOn) {
  Do(Operation::kBeginRegion, Action::kCopy);
  data_ = 2;
  Choose(1);
  EXPECT_FALSE(IsPresent());
  End();
  EXPECT_EQ(data_, 1);
}

TEST_F(ProcessTest, ShutdownInsideARegionCopiesNothingBack) {
  Do(Operation::kBeginRegion, Action::kCopy);
  data_ = 2;
  thread_.Shutdown();
  End();
  EXPECT_EQ(data_, 2);
  EXPECT_FALSE(IsPresent());
}

TEST_F(ProcessTest, RegionKeepsNothingOfTheOneBefore) {
  Do(Operation::kEnterData, Action::kCopyIn);
  Do(Operation::kBeginRegion, Action::kCopy);
  End();
  Do(Operation::kBeginRegion, Action::kPresent);
  Do(Operation::kExitData, Action::kDelete);
  data_ = 2;
  End();
  EXPECT_EQ(data_, 2);
  EXPECT_FALSE(IsPresent());
}

TEST_F(ProcessTest, HostMemoryEndsOnEveryDevice) {
  for (const int number : {0, 1}) {
    Choose(number);
    Do(Operation::kEnterData, Action::kCreate);
  }
  EndHostMemory(range_);
  EXPECT_FALSE(IsPresent());
  Choose(0);
  EXPECT_FALSE(IsPresent());
}

TEST_F(ProcessTest, DefaultQueueBelongsToOneThread) {
  thread_.SetDefaultQueue(7);
  EXPECT_EQ(thread_.Queue(acc_async_noval), QueueId{7});
  std::thread([] {
    EXPECT_NE(ThreadState::Get().Queue(acc_async_noval), QueueId{7});
  }).join();
}

TEST_F(ProcessTest, ErrorsEndTheProcessAndSayWhy) {
  EXPECT_EXIT(Do(Operation::kBeginRegion, Action::kPresent, "Try this."),
              ExitedWithCode(1), "a test.*not present.*Try this");
  EXPECT_EXIT(End(), ExitedWithCode(1), "none is open");
  EXPECT_EXIT(NamedRange(&data_, SIZE_MAX), ExitedWithCode(1), "negative size");
}

}  // namespace
}  // namespace libacc
