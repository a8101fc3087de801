// Runs on the stand-in driver, which puts work off as long as CUDA allows, so
// that a missing order gives a wrong value.

#include "runtime/queue/queues.h"

#include <cuda.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <memory>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/device/cuda/platform.h"
#include "runtime/device/emulated/platform.h"
#include "runtime/device/testing.h"
#include "tests/stand_in/control.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;
using Work = absl::AnyInvocable<absl::Status(Submission&)>;

constexpr QueueId kSync = QueueId::kSync;
constexpr QueueId kOne{1};
constexpr QueueId kTwo{2};
constexpr QueueId kThree{INT_MAX};
constexpr Effect kWrites = Effect::kWritesDevice;

HostRange BytesOf(const int& value) { return {HostAddress(&value), 4}; }

class TestBatch final : public Batch {
 public:
  TestBatch(Work work, HostRange downloads)
      : work_(std::move(work)), downloads_(downloads) {}
  absl::Status Flush(Submission& submission) override {
    return work_(submission);
  }
  bool DownloadsInto(HostRange range) const override {
    return downloads_.Overlaps(range);
  }

 private:
  Work work_;
  const HostRange downloads_;
};

std::unique_ptr<Device> OpenStandIn() {
  stand_in_reset();
  return Must(CreateCudaPlatform({})->Open(0));
}

// The device has one int, the cell, which starts at 0.
class QueuesTest : public testing::Test {
 protected:
  QueuesTest() {
    Enqueue(kSync, Store(0));
    EXPECT_OK(queues_.Wait(kSync));
    stand_in_reset_counts();
  }

  Work Store(int value) {
    int* const staged = &(NextStaged() = value);
    return [this, staged](Submission& submission) {
      return submission.stream().Upload(cell_, HostAddress(staged), 4);
    };
  }
  // Through staging memory, with a completion.
  Work Load(int& to) {
    return [this, &to, staged = &NextStaged()](Submission& submission) {
      submission.OnCompletion(BytesOf(to), [&to, staged] { to = *staged; });
      return submission.stream().Download(HostAddress(staged), cell_, 4);
    };
  }
  static Work Complete(absl::AnyInvocable<void()> step) {
    return [step = std::move(step)](Submission& submission) mutable {
      submission.OnCompletion({}, std::move(step));
      return absl::OkStatus();
    };
  }

  Ticket Enqueue(QueueId queue, Work work) {
    return Must(queues_.Enqueue(queue, kWrites,
                                [&](Submission& each) { return work(each); }));
  }
  Ticket Defer(QueueId queue, Work work, HostRange downloads = {}) {
    return Must(
        queues_.Defer(queue, kWrites,
                      std::make_unique<TestBatch>(std::move(work), downloads)));
  }
  bool HasOpenBatch(QueueId queue) {
    return Must(queues_.Append(queue, kWrites, [](Batch&) { return true; }));
  }
  int LoadAndWait(QueueId queue) {
    int value = -1;
    Enqueue(queue, Load(value));
    EXPECT_OK(queues_.Wait(queue));
    return value;
  }

  // What the program does with a stream of its own, without libacc.
  CUstream AdoptUnorderedStream(QueueId queue) {
    CUstream stream = nullptr;
    EXPECT_EQ(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), CUDA_SUCCESS);
    EXPECT_OK(queues_.AdoptStream(queue, stream));
    return stream;
  }
  void StoreNatively(void* stream, int value) {
    EXPECT_EQ(cuMemcpyHtoDAsync(cell_.value(), &(NextStaged() = value), 4,
                                static_cast<CUstream>(stream)),
              CUDA_SUCCESS);
  }

  int& NextStaged() {
    return reinterpret_cast<int*>(staging_.host)[staged_count_++];
  }

  const std::unique_ptr<Device> device_ = OpenStandIn();
  const DeviceAddress cell_ = Must(device_->Allocate(4));
  const PinnedMemory staging_ = Must(device_->AllocatePinned(4096));
  size_t staged_count_ = 0;
  Queues queues_{*device_};
};

TEST_F(QueuesTest, UnknownAndIdleQueuesCostNoDriverCall) {
  EXPECT_OK(queues_.Wait(kThree));
  EXPECT_TRUE(Must(queues_.Test(kThree)));
  EXPECT_OK(queues_.Order(kOne, kOne));
  EXPECT_OK(queues_.WaitAll());
  EXPECT_OK(queues_.Flush());
  EXPECT_OK(queues_.SettleDownloads({HostAddress(this), 8}));
  EXPECT_TRUE(Must(queues_.Passed(Ticket())));
  EXPECT_TRUE(queues_.TakeFence().empty());
  EXPECT_EQ(stand_in_usage().calls, 0u);
}

TEST_F(QueuesTest, SynchronousWorkFollowsEveryQueueAndItsCompletions) {
  int loaded = -1;
  Defer(QueueId::kInitialDefault, Store(5));
  Defer(QueueId::kInitialDefault, Load(loaded));
  EXPECT_OK(queues_.Submit(kSync, [&](Stream&) {
    EXPECT_EQ(loaded, 5);
    return absl::OkStatus();
  }));
  EXPECT_FALSE(queues_.AnyBusy());
}

TEST_F(QueuesTest, DeferredSynchronousWorkFollowsEveryQueue) {
  int loaded = -1;
  Defer(kOne, Load(loaded));
  Defer(kSync, Store(5));
  EXPECT_EQ(loaded, 0);
}

TEST_F(QueuesTest, DeferredSynchronousWorkPrecedesEveryQueue) {
  Defer(kSync, Store(5));
  EXPECT_TRUE(HasOpenBatch(kSync));
  EXPECT_EQ(LoadAndWait(kOne), 5);

  Defer(kSync, Store(6));
  int loaded = -1;
  Defer(kTwo, Load(loaded));
  EXPECT_OK(queues_.Wait(kTwo));
  EXPECT_EQ(loaded, 6);
}

TEST_F(QueuesTest, SynchronousWorkPrecedesAnAdoptedStream) {
  AdoptUnorderedStream(kOne);
  Defer(kSync, Store(5));
  EXPECT_EQ(LoadAndWait(kOne), 5);

  Defer(kSync, Store(6));
  Enqueue(kTwo, Complete(nullptr));  // Flushes the store, which may not run.
  EXPECT_EQ(LoadAndWait(kOne), 6);
}

TEST_F(QueuesTest, FlushLeavesNothingForTheProgramsOwnWorkToMiss) {
  Defer(kSync, Store(5));
  EXPECT_OK(queues_.Flush());
  EXPECT_EQ(stand_in_usage().uploads, 1u);
  EXPECT_EQ(stand_in_usage().queued_operations, 0u);

  Defer(kOne, Store(6));
  EXPECT_OK(queues_.Flush());
  EXPECT_EQ(stand_in_usage().uploads, 2u);
}

TEST_F(QueuesTest, ABatchKeepsItsPlaceAndOutlastsWorkOnOtherQueues) {
  Defer(kOne, Store(5));
  Enqueue(kTwo, Complete(nullptr));
  EXPECT_OK(queues_.Wait(kTwo));
  EXPECT_TRUE(HasOpenBatch(kOne));
  EXPECT_FALSE(
      Must(queues_.Append(kOne, kWrites, [](Batch&) { return false; })));
  EXPECT_EQ(LoadAndWait(kOne), 5);
  EXPECT_FALSE(HasOpenBatch(kOne));
}

TEST_F(QueuesTest, PollingFlushesAndCompletes) {
  int loaded = -1;
  Defer(kOne, Load(loaded));
  while (!Must(queues_.Test(kOne))) std::this_thread::yield();
  EXPECT_EQ(loaded, 0);

  Defer(kOne, Store(5));
  Defer(kOne, Load(loaded));
  while (!Must(queues_.TestAll())) std::this_thread::yield();
  EXPECT_EQ(loaded, 5);

  Defer(kOne, Store(6));
  const Ticket ticket = Defer(kOne, Load(loaded));
  EXPECT_FALSE(queues_.KnownToHavePassed(ticket));
  while (!Must(queues_.Passed(ticket))) std::this_thread::yield();
  EXPECT_EQ(loaded, 6);
}

TEST_F(QueuesTest, AWaitCompletesTheQueuesThatWereAwaited) {
  int early = -1;
  int late = -1;
  Defer(kOne, Store(5));
  Defer(kOne, Load(early));
  EXPECT_OK(queues_.Order(kOne, kTwo));
  Enqueue(kOne, Load(late));
  EXPECT_OK(queues_.Order(kTwo, kThree));
  EXPECT_OK(queues_.Wait(kThree));
  EXPECT_EQ(early, 5);
  EXPECT_EQ(late, -1);
  EXPECT_OK(queues_.Order(kOne, kSync));
  EXPECT_EQ(late, 5);
}

TEST_F(QueuesTest, CompletionsRunInCausalOrder) {
  std::vector<int> order;
  const auto note = [&](int n) {
    return Complete([&order, n] { order.push_back(n); });
  };
  Enqueue(kTwo, note(1));
  EXPECT_OK(queues_.OrderAll(kOne));
  Enqueue(kOne, note(2));
  EXPECT_OK(queues_.OrderAll(kTwo));
  Enqueue(kTwo, note(3));
  EXPECT_OK(queues_.Wait(kTwo));
  EXPECT_THAT(order, ElementsAre(1, 2, 3));
}

TEST_F(QueuesTest, MarkersAreLazyAndRecycled) {
  for (int i = 0; i < 100; ++i) {
    Enqueue(kOne, Store(i));
    queues_.TakeFence();
  }
  EXPECT_EQ(stand_in_calls("cuEventRecord"), 0u);
  for (int i = 0; i < 100; ++i)
    EXPECT_OK(queues_.Await(Enqueue(kOne, Store(i))));
  EXPECT_EQ(stand_in_calls("cuEventCreate"), 1u);
}

TEST_F(QueuesTest, AwaitingATicketSparesLaterWork) {
  const Ticket marked = Enqueue(kOne, Store(1));
  EXPECT_OK(queues_.Mark(marked));
  const Ticket later = Enqueue(kOne, Store(2));
  EXPECT_OK(queues_.Await(marked));
  EXPECT_FALSE(queues_.KnownToHavePassed(later));

  const Ticket deferred = Defer(kOne, Store(3));
  EXPECT_OK(queues_.Await(later));
  EXPECT_TRUE(HasOpenBatch(kOne));
  EXPECT_FALSE(queues_.KnownToHavePassed(deferred));
}

TEST_F(QueuesTest, SettlesOnlyTheDownloadsIntoTheRange) {
  int loaded[] = {-1, -1, -1, -1};
  Enqueue(kOne, Load(loaded[0]));
  Enqueue(kTwo, Load(loaded[2]));
  Defer(kThree, Load(loaded[3]), BytesOf(loaded[3]));
  EXPECT_OK(queues_.SettleDownloads(BytesOf(loaded[1])));
  EXPECT_THAT(loaded, ElementsAre(-1, -1, -1, -1));
  EXPECT_OK(queues_.SettleDownloads({HostAddress(loaded) + 3, 5}));
  EXPECT_THAT(loaded, ElementsAre(0, -1, -1, -1));
  EXPECT_OK(queues_.SettleDownloads(BytesOf(loaded[3])));
  EXPECT_THAT(loaded, ElementsAre(0, -1, -1, 0));
  queues_.Abandon();
}

TEST_F(QueuesTest, SharingAStreamLeavesNothingToLibacc) {
  int loaded = -1;
  Defer(kOne, Load(loaded));
  EXPECT_FALSE(queues_.IsShared(kOne));
  void* const stream = Must(queues_.ShareStream(kOne));
  EXPECT_TRUE(queues_.IsShared(kOne));
  EXPECT_EQ(loaded, 0);

  StoreNatively(stream, 5);
  Defer(kOne, Load(loaded));
  EXPECT_EQ(loaded, 5);

  Enqueue(kTwo, Store(6));
  Enqueue(kTwo, Load(loaded));
  EXPECT_OK(queues_.Order(kTwo, kOne));
  EXPECT_EQ(loaded, 6);
}

TEST_F(QueuesTest, AnAdoptedStreamIsAlwaysBusy) {
  Enqueue(kOne, Store(4));
  const CUstream stream = AdoptUnorderedStream(kOne);
  EXPECT_EQ(LoadAndWait(kOne), 4);
  StoreNatively(stream, 5);
  EXPECT_EQ(LoadAndWait(kSync), 5);

  StoreNatively(stream, 6);
  const Fence fence = queues_.TakeFence();
  ASSERT_EQ(fence.size(), 1u);
  EXPECT_OK(queues_.Await(fence[0]));
  EXPECT_EQ(LoadAndWait(kTwo), 6);
}

// The program may be capturing it, and then CUDA refuses any wait.
TEST_F(QueuesTest, WorkOnAStreamThatWasJustSharedWaitsForNothing) {
  Defer(kSync, Store(1));
  Enqueue(kOne, Store(2));
  Must(queues_.ShareStream(kOne));
  stand_in_reset_counts();
  Enqueue(kOne, Store(3));
  EXPECT_EQ(stand_in_calls("cuStreamSynchronize"), 0);
  EXPECT_EQ(LoadAndWait(kOne), 3);
}

// Or the program could not capture that work into a graph.
TEST_F(QueuesTest, WorkOnAnAdoptedStreamDoesNotWaitForTheDefaultOne) {
  Defer(kSync, Store(3));
  AdoptUnorderedStream(kOne);
  stand_in_reset_counts();
  Enqueue(kOne, Store(4));
  EXPECT_EQ(stand_in_calls("cuStreamSynchronize"), 0);
  EXPECT_EQ(LoadAndWait(kOne), 4);
}

TEST_F(QueuesTest, AQueueMayAdoptItsOwnStream) {
  EXPECT_OK(queues_.AdoptStream(kOne, Must(queues_.ShareStream(kOne))));
  EXPECT_EQ(LoadAndWait(kOne), 0);
}

TEST_F(QueuesTest, SynchronousWorkFollowsTheStreamThatItWasGiven) {
  EXPECT_EQ(Must(queues_.ShareStream(kSync)), nullptr);
  const CUstream stream = AdoptUnorderedStream(kSync);
  EXPECT_EQ(Must(queues_.ShareStream(kSync)), stream);
  StoreNatively(stream, 5);
  EXPECT_EQ(LoadAndWait(kSync), 5);
}

TEST_F(QueuesTest, AReplacedStreamCanBePutBack) {
  Enqueue(kOne, Store(4));
  void* const own = Must(queues_.ShareStream(kOne));
  AdoptUnorderedStream(kOne);
  AdoptUnorderedStream(kOne);
  ASSERT_OK(queues_.AdoptStream(kOne, own));
  StoreNatively(own, 5);
  EXPECT_EQ(LoadAndWait(kOne), 5);
  queues_.Abandon();
  EXPECT_EQ(stand_in_usage().streams, 2u);  // The program's.
}

TEST_F(QueuesTest, TheEpochChangesWithEveryPossibleWrite) {
  uint64_t epoch = queues_.write_epoch();
  const auto changed = [&] {
    return std::exchange(epoch, queues_.write_epoch()) != queues_.write_epoch();
  };
  for (const QueueId queue : {kSync, kOne}) {
    EXPECT_OK(queues_.Submit(queue, [](Stream&) { return absl::OkStatus(); }));
    EXPECT_TRUE(changed());
    Defer(queue, Store(1));
    EXPECT_TRUE(changed());
    EXPECT_TRUE(HasOpenBatch(queue));
    EXPECT_TRUE(changed());
    Must(queues_.Enqueue(queue, Effect::kKeepsEpoch,
                         [](Submission&) { return absl::OkStatus(); }));
    EXPECT_FALSE(changed());
  }
}

TEST_F(QueuesTest, FailedWorkKeepsItsMemoryButDeliversNothing) {
  const auto owned = std::make_shared<int>(0);
  const auto fail = [&](Submission& submission) {
    submission.OnCompletion({}, [owned] { *owned = 1; });
    return absl::InternalError("refused");
  };
  EXPECT_FALSE(queues_.Enqueue(kOne, kWrites, fail).ok());
  EXPECT_EQ(owned.use_count(), 2);
  EXPECT_OK(queues_.Wait(kOne));
  EXPECT_EQ(owned.use_count(), 1);
  EXPECT_EQ(*owned, 0);
}

TEST_F(QueuesTest, ALostBatchIsNeverForgotten) {
  Defer(kSync,
        [](Submission&) { return absl::ResourceExhaustedError("full"); });
  EXPECT_TRUE(absl::IsInternal(queues_.Flush()));
  EXPECT_TRUE(absl::IsInternal(queues_.Flush()));
  for (const QueueId queue : {kSync, kOne}) {
    EXPECT_TRUE(absl::IsInternal(
        queues_.Submit(queue, [](Stream&) { return absl::OkStatus(); })));
  }
}

TEST_F(QueuesTest, AFaultEndsEveryWaitAndDeliversNothing) {
  int loaded = -1;
  const Ticket ticket = Enqueue(kOne, Load(loaded));
  stand_in_inject({"cuStreamSynchronize", 1, 1, CUDA_ERROR_ILLEGAL_ADDRESS});
  EXPECT_TRUE(absl::IsAborted(queues_.Wait(kOne)));
  EXPECT_TRUE(absl::IsAborted(queues_.TestAll().status()));
  EXPECT_TRUE(absl::IsAborted(queues_.Await(ticket)));
  EXPECT_TRUE(absl::IsAborted(queues_.SettleDownloads(BytesOf(loaded))));
  EXPECT_EQ(loaded, -1);
}

TEST_F(QueuesTest, AProgramThatNeverWaitsHasABoundedBacklog) {
  int completed = 0;
  for (int i = 0; i < 20'000; ++i)
    Enqueue(kOne, Complete([&] { ++completed; }));
  EXPECT_GT(completed, 15'000);
  for (int i = 0; i < 3000; ++i) Enqueue(QueueId{i}, Complete(nullptr));
  EXPECT_LE(queues_.TakeFence().size(), 1024u);
  EXPECT_OK(queues_.WaitAll());
  EXPECT_EQ(completed, 20'000);
}

TEST_F(QueuesTest, AWaitOutlastsCompletionsOnAnotherThread) {
  std::atomic<bool> started = false;
  std::atomic<bool> waited = false;
  Enqueue(kOne, Complete([&] {
            started = true;
            // Gives a wait that is too short its chance to return.
            for (int i = 0; i < 200 && !waited; ++i) usleep(100);
            EXPECT_FALSE(waited);
          }));
  std::thread runner([&] { EXPECT_OK(queues_.Wait(kOne)); });
  while (!started) std::this_thread::yield();
  EXPECT_OK(queues_.Wait(kOne));
  waited = true;
  runner.join();
}

TEST_F(QueuesTest, ThreadsShareQueues) {
  std::vector<std::jthread> threads(6);
  for (int t = 0; t < 6; ++t) {
    threads[t] = std::jthread([this, t] {
      int completed = 0;
      for (int i = 1; i <= 300; ++i) {
        const QueueId queue = i % 7 == 0 ? kSync : QueueId{(i + t) % 3};
        Work work = Complete([&] { ++completed; });
        const Ticket ticket = i % 2 == 0 ? Enqueue(queue, std::move(work))
                                         : Defer(queue, std::move(work));
        const QueueId other{3 + i % 2};
        if (i % 3 == 0 && queue != kSync) {
          EXPECT_OK(queues_.Order(queue, other));
          EXPECT_OK(queues_.Wait(other));
        } else {
          EXPECT_OK(i % 5 == 0 ? queues_.Wait(queue) : queues_.Await(ticket));
        }
        ASSERT_EQ(completed, i);
      }
    });
  }
}

TEST(QueuesOnEmulatedTest, DestructionWritesNoHostMemory) {
  const std::unique_ptr<Device> device =
      Must(CreateEmulatedPlatform({})->Open(0));
  const DeviceAddress cell = Must(device->Allocate(4));
  int untouched = -1;
  {
    Queues queues(*device);
    Must(queues.Enqueue(kOne, kWrites, [&](Submission& submission) {
      submission.OnCompletion(BytesOf(untouched), [&] { untouched = 1; });
      return submission.stream().Download(HostAddress(&untouched), cell, 4);
    }));
  }
  EXPECT_OK(device->default_stream().Synchronize());
  EXPECT_EQ(untouched, -1);
}

}  // namespace
}  // namespace libacc
