#include "runtime/memory/pool.h"

#include <cuda.h>

#include <cmath>
#include <map>
#include <memory>
#include <random>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/device/cuda/platform.h"
#include "runtime/device/emulated/platform.h"
#include "runtime/device/testing.h"
#include "runtime/memory/pool_policy.h"
#include "tests/stand_in/control.h"

namespace libacc {
namespace {

constexpr size_t kMiB = size_t{1} << 20;
constexpr QueueId kSync = QueueId::kSync;
constexpr QueueId kOne{1};
constexpr QueueId kTwo{2};

class DeferredUpload final : public Batch {
 public:
  explicit DeferredUpload(DeviceAddress to) : to_(to) {}
  absl::Status Flush(Submission& submission) override {
    static constexpr int kValue = 1;
    return submission.stream().Upload(to_, HostAddress(&kValue), 4);
  }
  bool DownloadsInto(HostRange) const override { return false; }

 private:
  const DeviceAddress to_;
};

// A pool with all that it stands on.
struct Rig {
  // The stand-in driver counts calls, and never touches new memory.
  static Rig OnStandIn(const Settings& settings = {}) {
    stand_in_reset();
    return Rig(*CreateCudaPlatform(settings), settings);
  }
  // The emulated device reports work that touches released memory.
  static Rig OnEmulated(const Settings& settings = {}) {
    return Rig(*CreateEmulatedPlatform(settings), settings);
  }
  Rig(Platform& platform, const Settings& settings)
      : device(Must(platform.Open(0))), pool(*device, queues, settings) {}

  DeviceRange Allocate(size_t bytes, QueueId queue = kSync) {
    return {Must(pool.AllocateOn(queue, bytes)), bytes};
  }
  Ticket Touch(QueueId queue, DeviceRange block) {
    return Must(queues.Defer(queue, Effect::kWritesDevice,
                             std::make_unique<DeferredUpload>(block.begin)));
  }

  const std::unique_ptr<Device> device;
  Queues queues{*device};
  Pool pool;
};

TEST(PoolTest, PacksRunsOfBlocksAndAlignsThem) {
  Rig rig = Rig::OnStandIn();
  const DeviceRange tiny = rig.Allocate(24);
  const DeviceRange small = rig.Allocate(300);
  EXPECT_EQ(rig.Allocate(0).begin, tiny.begin + 32);
  EXPECT_EQ(rig.Allocate(256).begin, small.begin + 512);
  EXPECT_EQ(small.begin.value() % Device::kAlignment, 0u);
  EXPECT_EQ(rig.pool.usage().live, 32u + 512 + 16 + 256);

  const DeviceRange slab = rig.pool.SlabOf(small.begin + 1);
  EXPECT_TRUE(slab.Contains(small));
  EXPECT_FALSE(slab.Contains(tiny));
  EXPECT_TRUE(rig.pool.SlabOf(DeviceAddress(&rig)).empty());
}

TEST(PoolTest, TakesTheBestFitAndMergesNeighbours) {
  Rig rig = Rig::OnStandIn();
  std::vector<DeviceRange> blocks;
  for (const size_t size : {1024, 256, 512, 256}) {
    blocks.push_back(rig.Allocate(size));
  }
  rig.pool.Free(blocks[0]);
  rig.pool.Free(blocks[2]);
  EXPECT_EQ(rig.Allocate(512), blocks[2]);
  rig.pool.Free(blocks[2]);
  rig.pool.Free(blocks[1]);
  EXPECT_EQ(rig.Allocate(1792).begin, blocks[0].begin);
}

TEST(FreeListTest, NeverMergesSlabsThatTouch) {
  const Slab slabs[] = {{{DeviceAddress(0x1000), 0x100}, SizeClass::kSmall},
                        {{DeviceAddress(0x1100), 0x100}, SizeClass::kSmall},
                        {{DeviceAddress(0x1200), 0x100}, SizeClass::kSmall}};
  FreeList list;
  for (const int i : {0, 2, 1}) list.Add({slabs[i].range, &slabs[i]});
  EXPECT_FALSE(list.BestFit(0x200));
  EXPECT_EQ(list.TakeWholeSlabs(SIZE_MAX).size(), 3u);
}

TEST(PoolTest, ReusesABlockOnlyAfterEveryQueueHasPassed) {
  for (const bool fast_paths : {true, false}) {
    Rig rig = Rig::OnEmulated({.fast_paths = fast_paths});
    const DeviceRange block = rig.Allocate(64);
    rig.Touch(kOne, block);
    rig.Touch(kTwo, block);
    rig.pool.Free(block);
    EXPECT_OK(rig.queues.Wait(kOne));
    EXPECT_NE(rig.Allocate(64), block);
    EXPECT_NE(rig.Allocate(64, kOne), block);
    EXPECT_OK(rig.queues.Wait(kTwo));
    const DeviceRange next = rig.Allocate(64);
    if (fast_paths) {
      EXPECT_EQ(next, block);
    } else {
      EXPECT_EQ(rig.pool.usage().held, 3u * 64);
    }
  }
}

TEST(PoolTest, TakesBackAFreedBlockAndNothingAroundIt) {
  Rig rig = Rig::OnEmulated();
  const DeviceRange below = rig.Allocate(1000);
  const DeviceRange block = rig.Allocate(1000);
  const Ticket ticket = rig.Touch(kOne, block);
  rig.pool.Free(below);
  rig.pool.Free(block);

  EXPECT_TRUE(Must(rig.pool.TakeBack(block)));
  EXPECT_TRUE(rig.queues.KnownToHavePassed(ticket));
  EXPECT_EQ(rig.pool.usage().live, 1024U);
  EXPECT_FALSE(Must(rig.pool.TakeBack(block)));
  EXPECT_EQ(rig.Allocate(1000), below);
  EXPECT_EQ(rig.Allocate(1000).begin, block.begin + 1024);
}

TEST(PoolTest, TakesBackNoBlockThatIsPartlyInUseOrGone) {
  Rig rig = Rig::OnEmulated();
  const DeviceRange block = rig.Allocate(1000);
  rig.pool.Free(block);
  const DeviceRange half = rig.Allocate(512);
  ASSERT_EQ(half.begin, block.begin);
  EXPECT_FALSE(Must(rig.pool.TakeBack(block)));
  rig.pool.Free(half);
  EXPECT_OK(rig.pool.Trim());
  EXPECT_FALSE(Must(rig.pool.TakeBack(block)));
}

TEST(PoolTest, OnlyItsOwnQueueGetsABlockBackAtOnce) {
  Rig rig = Rig::OnStandIn();
  const DeviceRange block = rig.Allocate(64, kOne);
  const Ticket use = rig.Touch(kOne, block);
  rig.pool.FreeOn(kOne, block);
  EXPECT_NE(rig.Allocate(64), block);
  EXPECT_NE(rig.Allocate(64, kTwo), block);
  EXPECT_EQ(rig.Allocate(64, kOne), block);
  EXPECT_FALSE(rig.queues.KnownToHavePassed(use));
}

TEST(PoolTest, ReleasesASlabOnlyAfterDeferredWorkOnIt) {
  for (const bool fast_paths : {true, false}) {
    for (const QueueId queue : {kSync, kOne}) {
      Rig rig = Rig::OnEmulated({.fast_paths = fast_paths});
      const DeviceRange block = rig.Allocate(64, queue);
      rig.Touch(queue, block);
      rig.pool.FreeOn(queue, block);
      EXPECT_OK(rig.pool.Trim());
      EXPECT_EQ(rig.pool.usage().held, 0u);
      EXPECT_OK(rig.queues.WaitAll());
    }
  }
}

TEST(PoolTest, SteadyLoopsCallNoDriverAllocation) {
  for (const QueueId queue : {kSync, kOne}) {
    Rig rig = Rig::OnStandIn();
    for (int round = 0; round < 6; ++round) {
      if (round == 3) stand_in_reset_counts();
      for (size_t size = 8; size < 500 * kMiB; size += size / 3) {
        const DeviceRange work = rig.Allocate(size, queue);
        const DeviceRange scalars = rig.Allocate(40, queue);
        rig.Touch(queue, work);
        rig.pool.FreeOn(queue, work);
        rig.pool.FreeOn(queue, scalars);
      }
    }
    EXPECT_EQ(stand_in_calls("cuMemAlloc"), 0u);
    EXPECT_EQ(stand_in_calls("cuMemFree"), 0u);
  }
}

TEST(PoolTest, StaysWithinItsBudgetAsArraysGrow) {
  for (const QueueId queue : {kSync, kOne}) {
    Rig rig = Rig::OnStandIn();
    for (size_t size = kMiB; size < 1000 * kMiB; size += size / 5) {
      const DeviceRange work = rig.Allocate(size);
      rig.Touch(queue, work);
      rig.pool.Free(work);
      ASSERT_LE(stand_in_usage().peak_device_bytes, Budget(BlockSize(size)));
    }
  }
}

TEST(PoolTest, TinyBlocksDoNotPileUpBehindABusyQueue) {
  Rig rig = Rig::OnStandIn();
  const DeviceRange first = rig.Allocate(16);
  for (int i = 0; i < 25'000; ++i) {
    const DeviceRange block = rig.Allocate(16);
    ASSERT_LT(block.begin - first.begin, 20'000u * 16);
    if (!rig.queues.AnyBusy()) rig.Touch(kOne, first);
    rig.pool.Free(block);
  }
}

TEST(PoolTest, AwkwardSizesWasteLittle) {
  for (const size_t size :
       {kMiB / 4 - 999, kMiB / 4 + 1, 11 * kMiB, 16 * kMiB + 1, 33 * kMiB}) {
    Rig rig = Rig::OnStandIn();
    while (rig.pool.usage().live < 1000 * kMiB) rig.Allocate(size);
    EXPECT_LE(rig.pool.usage().held, Budget(rig.pool.usage().live)) << size;
  }
}

TEST(PoolTest, ALastingBlockDoesNotPinAHugeSlab) {
  Rig rig = Rig::OnStandIn();
  rig.pool.Free(rig.Allocate(1000 * kMiB));
  rig.Allocate(kMiB);
  rig.Allocate(1500 * kMiB);
  EXPECT_LE(rig.pool.usage().held, Budget(1501 * kMiB));
}

TEST(PoolTest, TrimsBeforeItReportsOutOfMemory) {
  Rig rig = Rig::OnEmulated({.emulated_memory = 8 * kMiB});
  rig.Allocate(8);
  const DeviceRange queued = rig.Allocate(3 * kMiB);
  const DeviceRange reserved = rig.Allocate(3 * kMiB, kTwo);
  rig.Touch(kOne, queued);
  rig.Touch(kTwo, reserved);
  rig.pool.Free(queued);
  rig.pool.FreeOn(kTwo, reserved);
  rig.Allocate(7 * kMiB);

  const Pool::Usage before = rig.pool.usage();
  for (const size_t bytes : {kMiB, kMaxBlockSize, SIZE_MAX - 7, SIZE_MAX}) {
    EXPECT_TRUE(absl::IsResourceExhausted(rig.pool.Allocate(bytes).status()));
  }
  EXPECT_EQ(rig.pool.usage().live, before.live);
  EXPECT_OK(rig.queues.WaitAll());
}

TEST(PoolTest, KeepsASlabThatTheDriverWouldNotFree) {
  Rig rig = Rig::OnStandIn();
  rig.pool.Free(rig.Allocate(64));
  stand_in_inject({"cuMemFree", 1, 1, CUDA_ERROR_UNKNOWN});
  EXPECT_FALSE(rig.pool.Trim().ok());
  EXPECT_EQ(rig.pool.usage().held, stand_in_usage().device_bytes);
  EXPECT_OK(rig.pool.Trim());
  EXPECT_EQ(stand_in_usage().device_bytes, 0u);
}

TEST(PoolTest, WithoutFastPathsEachBlockIsAnAllocation) {
  Rig rig = Rig::OnStandIn({.fast_paths = false});
  const DeviceRange block = rig.Allocate(16);
  rig.Allocate(16);
  EXPECT_EQ(rig.pool.SlabOf(block.begin), block);
  EXPECT_EQ(stand_in_usage().device_allocations, 2u);
  rig.pool.Free(block);
  EXPECT_EQ(stand_in_usage().device_allocations, 1u);
}

TEST(PoolTest, PoisonsARecycledBlockUnlessWorkMayStillReadIt) {
  Rig rig = Rig::OnEmulated();
  const DeviceRange block = rig.Allocate(8);
  double& value = *static_cast<double*>(block.begin.pointer());
  value = 1;
  rig.pool.Free(block);
  ASSERT_EQ(rig.Allocate(8), block);
  EXPECT_TRUE(std::isnan(value));

  value = 1;
  rig.Touch(kSync, block);
  rig.pool.Free(block);
  ASSERT_EQ(rig.Allocate(8), block);
  EXPECT_EQ(value, 1);
}

// Blocks with their last use, which must have passed when the bytes come back.
class Tenants {
 public:
  explicit Tenants(Queues& queues) : queues_(queues) {}

  void MoveIn(DeviceRange block, QueueId queue) {
    const std::lock_guard lock(mutex_);
    auto next = by_end_.upper_bound(block.begin);
    while (next != by_end_.end() && next->second.block.Overlaps(block)) {
      const std::optional<Ticket> use = next->second.last_use;
      ASSERT_TRUE(use) << ToString(block) << " is still live";
      ASSERT_TRUE(use->queue == kSync || use->queue == queue ||
                  queues_.KnownToHavePassed(*use));
      next = by_end_.erase(next);
    }
    by_end_[block.end()] = {block, std::nullopt};
  }
  void MoveOut(DeviceRange block, Ticket last_use) {
    const std::lock_guard lock(mutex_);
    by_end_[block.end()].last_use = last_use;
  }

 private:
  struct Tenant {
    DeviceRange block;
    std::optional<Ticket> last_use;
  };

  Queues& queues_;
  std::mutex mutex_;
  std::map<DeviceAddress, Tenant> by_end_;
};

void AllocateAtRandom(Rig& rig, Tenants& tenants, int seed) {
  std::mt19937 random(seed);
  std::vector<std::pair<DeviceRange, QueueId>> live;
  for (int step = 0; step < 1500 || !live.empty(); ++step) {
    const QueueId queue = std::array{kSync, kOne, kTwo, kOne}[random() % 4];
    if (step < 1500 && live.size() < random() % 20) {
      const size_t size = 4 + random() % (size_t{1} << random() % 27);
      live.emplace_back(rig.Allocate(size, queue), queue);
      tenants.MoveIn(live.back().first, queue);
    } else if (!live.empty()) {
      std::swap(live[random() % live.size()], live.back());
      const auto [block, owner] = live.back();
      live.pop_back();
      tenants.MoveOut(block, rig.Touch(owner == kSync ? queue : owner, block));
      owner == kSync ? rig.pool.Free(block) : rig.pool.FreeOn(owner, block);
    }
    if (random() % 200 == 0) {
      EXPECT_OK(rig.pool.Trim());
    }
  }
}

TEST(PoolTest, ThreadsNeverShareAByteAndLeaveNothing) {
  for (const bool fast_paths : {true, false}) {
    Rig rig = Rig::OnStandIn({.fast_paths = fast_paths});
    Tenants tenants(rig.queues);
    std::vector<std::jthread> threads(4);
    for (int seed = 0; seed < 4; ++seed) {
      threads[seed] =
          std::jthread([&, seed] { AllocateAtRandom(rig, tenants, seed); });
    }
    threads.clear();
    EXPECT_OK(rig.pool.Trim());
    EXPECT_EQ(rig.pool.usage().live, 0u);
    EXPECT_EQ(stand_in_usage().device_bytes, 0u);
  }
}

}  // namespace
}  // namespace libacc
