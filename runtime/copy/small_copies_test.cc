// Batches and read-ahead: what they save, and what they must not break.

#include <algorithm>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "runtime/copy/copier_fixture.h"

namespace libacc {
namespace {

using BatchTest = CopierFixture;

TEST_F(BatchTest, AdjacentUploadsAreOneFlatCopyOfTheirBytesAtTheCall) {
  const DeviceAddress block = DeviceCopyOf("........");
  for (int i = 0; i < 3; ++i) {
    std::string source(2, static_cast<char>('a' + i));
    Upload(block + 1 + 2 * i, source, kSync);
    source = "XX";
  }
  EXPECT_EQ(counts_.copies(), 0);
  Must(queues_.Flush());
  EXPECT_EQ(DeviceBytes(block, 8), ".aabbcc.");
  EXPECT_EQ(counts_.flat, 1);
  EXPECT_EQ(counts_.copies(), 1);
}

TEST_F(BatchTest, EvenlySpacedUploadsAreOneBox) {
  const DeviceAddress block = DeviceCopyOf(".........");
  for (int i = 0; i < 3; ++i) Upload(block + 3 * i, "ab", kOnFirst);
  Must(queues_.Wait(kFirst));
  EXPECT_EQ(DeviceBytes(block, 9), "ab.ab.ab.");
  EXPECT_EQ(counts_.boxes, 1);
  EXPECT_EQ(counts_.copies(), 1);
}

// More places than a batch tells apart without sorting its uploads.
TEST_F(BatchTest, LaterUploadWinsWhereverTheOthersLie) {
  Restart({}, {.kernel_threshold_nanoseconds = 0});
  std::string expected(120'000, '.');
  const DeviceAddress block = DeviceCopyOf(expected);
  std::mt19937 random(1);
  for (int i = 0; i < 600; ++i) {
    const size_t at = random() % 12 * 10'000 + random() % 200;
    const std::string text(1 + random() % 6, static_cast<char>('a' + i % 26));
    Upload(block + at, text, kSync);
    expected.replace(at, text.size(), text);
  }
  Must(queues_.Flush());
  EXPECT_TRUE(DeviceBytes(block, expected.size()) == expected);
}

TEST_F(BatchTest, IrregularUploadsAreOneKernel) {
  Restart({}, {.kernel_threshold_nanoseconds = 0});
  std::string expected(9000, '.');
  const DeviceAddress block = DeviceCopyOf(expected);
  for (const auto& [offset, size] : {std::pair(90, 5000), {1, 3}, {6001, 17}}) {
    Upload(block + offset, Pattern(size), kSync);
    expected.replace(offset, size, Pattern(size));
  }
  Must(queues_.Flush());
  EXPECT_EQ(DeviceBytes(block, 9000), expected);
  EXPECT_EQ(counts_.piece_lists, 1);
  EXPECT_EQ(counts_.copies(), 1);
}

TEST_F(BatchTest, KernelsAreLoadedOnlyOnceTheyPay) {
  const DeviceAddress block = DeviceCopyOf(".......");
  for (int round = 0; round < 1000; ++round) {
    for (const int at : {6, 2, 0})
      Upload(block + at, round % 2 ? "a" : "b", kSync);
    Must(queues_.Flush());
    ASSERT_EQ(DeviceBytes(block, 7), round % 2 ? "a.a...a" : "b.b...b");
    ASSERT_TRUE(round > 100 || counts_.piece_lists == 0);
  }
  EXPECT_GT(counts_.piece_lists, 100);
}

TEST_F(BatchTest, NoCopySpansTwoAllocations) {
  const DeviceAddress one = DeviceCopyOf(Pattern(40 * kMiB));
  const DeviceAddress other = DeviceCopyOf("..");
  ASSERT_NE(pool_.SlabOf(one), pool_.SlabOf(other));
  Upload(std::min(one, other), "UP", kOnFirst);
  Upload(std::max(one, other), "UP", kOnFirst);
  std::string host = "????";
  Download(&host[0], std::min(one, other), 2, kOnFirst);
  Download(&host[2], std::max(one, other), 2, kOnFirst);
  Must(queues_.Wait(kFirst));
  EXPECT_EQ(host, "UPUP");
  EXPECT_EQ(counts_.boxes, 0);
}

TEST_F(BatchTest, AnyMixOfSmallCopiesActsInOrder) {
  Restart({}, {.kernel_threshold_nanoseconds = 1e5});
  std::string device = Pattern(300);
  std::string host = Pattern(300, 'A');
  std::string expected = host;
  const DeviceAddress block = DeviceCopyOf(device);
  std::minstd_rand random(1);
  for (int run = 0; run < 5000; ++run) {
    const bool is_upload = random() % 2;
    const Copier::Route route = random() % 4 ? kOnFirst : kSync;
    const size_t size = 1 + random() % 6;
    const size_t device_pitch = random() % 9;
    const size_t host_pitch = random() % 9;
    size_t on_device = random() % 250;
    size_t on_host = random() % 250;
    for (int rows = random() % 6; rows > 0; --rows) {
      if (is_upload) {
        Upload(block + on_device, {&host[on_host], size}, route);
        device.replace(on_device, size, expected, on_host, size);
      } else {
        Download(&host[on_host], block + on_device, size, route);
        expected.replace(on_host, size, device, on_device, size);
      }
      on_device += device_pitch;
      on_host += host_pitch;
    }
    if (random() % 20 != 0) continue;
    ASSERT_EQ(Fetch(block, 300), device);
    ASSERT_EQ(host, expected);
    // Fresh bytes, lest the copies make them all alike.
    for (char& byte : host) byte = static_cast<char>(random());
    expected = host;
  }
}

TEST_F(BatchTest, APatchReplacesPendingBytes) {
  const DeviceAddress block = DeviceCopyOf("........");
  Upload(block, "parent", kSync);
  Upload(block + 2, "PP", kSync);
  Must(queues_.Flush());
  EXPECT_EQ(DeviceBytes(block, 8), "paPPnt..");
  EXPECT_EQ(counts_.copies(), 1);
}

TEST_F(BatchTest, TheLaterOfTwoOverlappingUploadsWins) {
  Restart({}, {.kernel_threshold_nanoseconds = 0});
  for (int begin = 0; begin < 9; ++begin) {
    for (int size = 1; begin + size <= 9; ++size) {
      const DeviceAddress block = DeviceCopyOf(".........");
      Upload(block + 5, "bb", kSync);
      Upload(block + 2, "aa", kSync);
      Upload(block + begin, std::string(size, 'N'), kSync);
      Must(queues_.Flush());
      EXPECT_EQ(DeviceBytes(block, 9),
                std::string("..aa.bb..").replace(begin, size, size, 'N'));
    }
  }
}

TEST_F(BatchTest, UploadsKeepTheirPlaceAmongKernels) {
  const DeviceAddress block = DeviceCopyOf("....");
  Upload(block, "1111", kSync);
  Launch(kFirst, block + 1, "222");
  Upload(block + 2, "33", kOnFirst);
  Upload(block + 3, "4", kSync);
  EXPECT_EQ(Fetch(block, 4), "1234");
}

TEST_F(BatchTest, ASyncPatchDoesNotOvertakeAQueuedDownload) {
  const DeviceAddress block = DeviceCopyOf("old");
  std::string host = "???";
  Download(host.data(), block, 3, kOnFirst);
  Upload(block, "new", kSync);
  EXPECT_EQ(host, "old");
}

TEST_F(BatchTest, ExposedUploadsAreNotDeferred) {
  const DeviceAddress block = DeviceCopyOf("....");
  Upload(block, "ab", kExposedSync);
  EXPECT_EQ(DeviceBytes(block, 4), "ab..");
  Upload(block + 2, "cd", kExposedOnFirst);
  Must(device_.default_stream().Synchronize());
  EXPECT_EQ(DeviceBytes(block, 4), "abcd");
}

TEST_F(BatchTest, ASyncUploadOfPinnedMemoryFollowsTheDefaultStream) {
  const PinnedMemory pinned = *device_.AllocatePinned(4);
  const HostRange host = {HostAddress(pinned.host), 4};
  Poke(pinned.device, "old!");
  Must(device_.default_stream().Download(host.begin, DeviceCopyOf("new!"), 4));
  const DeviceAddress block = DeviceCopyOf("....");
  Must(copier_->Upload(block, host, kSync));
  EXPECT_EQ(Fetch(block, 4), "new!");
  Must(device_.FreePinned(pinned));
}

TEST_F(BatchTest, WriteReadsItsBytesBeforeItReturns) {
  for (const bool fast_paths : {true, false}) {
    Restart({.fast_paths = fast_paths});
    for (const Copier::Route route :
         {kSync, kOnFirst, kExposedSync, kExposedOnFirst}) {
      for (const size_t size : {size_t{8}, 100 * kKiB}) {
        const DeviceAddress block = DeviceCopyOf(Pattern(size));
        std::vector<std::byte> bytes(size, std::byte{'W'});
        Must(copier_->Write(block, bytes, route));
        bytes.assign(size, std::byte{'X'});
        EXPECT_EQ(Fetch(block, size), std::string(size, 'W'));
      }
    }
  }
}

TEST_F(BatchTest, AColumnFetchedRowByRowIsOneBox) {
  constexpr size_t kRows = 2048;
  constexpr size_t kPitch = 64;
  const std::string grid = Pattern(kRows * kPitch);
  const DeviceAddress block = DeviceCopyOf(grid);
  std::string host(grid.size(), '.');
  std::string expected = host;
  for (size_t at = 8; at < grid.size(); at += kPitch) {
    Download(&host[at], block + at, 8, kOnFirst);
    expected.replace(at, 8, grid, at, 8);
  }
  Must(queues_.Wait(kFirst));
  EXPECT_EQ(host, expected);
  EXPECT_EQ(counts_.boxes, 1);
  EXPECT_EQ(counts_.copies(), 1);
}

TEST_F(BatchTest, InterleavedHalosAreOneKernelAndPollingDeliversThem) {
  Restart({}, {.kernel_threshold_nanoseconds = 0});
  const DeviceAddress block = DeviceCopyOf("abcdefghijklmno");
  std::string host(15, '.');
  for (const int at : {1, 3, 6, 8, 11, 13}) {
    Download(&host[at], block + at, 1, kOnFirst);
  }
  while (!*queues_.Test(kFirst)) {
  }
  EXPECT_EQ(host, ".b.d..g.i..l.n.");
  EXPECT_EQ(counts_.piece_lists, 1);
  EXPECT_EQ(counts_.copies(), 1);
}

TEST_F(BatchTest, AMillionQueuedUpdatesRunInFlatMemory) {
  const DeviceAddress block = DeviceCopyOf(Pattern(4096));
  std::string host(4096, '.');
  for (size_t i = 0; i < 1'000'000; ++i) {
    Download(&host[i * 8 % 4096], block + i * 8 % 4096, 8, kOnFirst);
  }
  EXPECT_LE(device_.pinned_bytes, 2 * kMiB);
  Must(queues_.Wait(kFirst));
  EXPECT_EQ(host, Pattern(4096));
}

class ReadAheadTest : public CopierFixture {
 protected:
  // Leaves the whole block in a window.
  void StartRun() {
    Fetch(block_, 2);
    Fetch(block_, 8);
    counts_.Reset();
    ASSERT_EQ(Fetch(block_, 8), "abcdefgh");
    ASSERT_EQ(counts_.copies(), 0);
  }

  const DeviceAddress block_ = DeviceCopyOf("abcdefgh");
};

TEST_F(ReadAheadTest, ALoneDownloadMovesOnlyItsOwnBytes) {
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(Fetch(block_, 4), "abcd");
    Launch(QueueId::kSync, block_ + 7, "K");
  }
  EXPECT_EQ(counts_.flat_bytes, 3 * (4 + 1));
}

TEST_F(ReadAheadTest, ADeepCopyOutTakesAFewTransfersInEitherOrder) {
  Restart({}, {.kernel_threshold_nanoseconds = 0});
  constexpr size_t kCount = 5000;
  const DeviceAddress parents = DeviceCopyOf(std::string(kCount * 24, '.'));
  const auto contents = [](size_t i) {
    return std::to_string(i) + Pattern(128 + i % 113 * 8);
  };
  std::vector<DeviceAddress> members(kCount);
  for (size_t i = 0; i < kCount; ++i) members[i] = DeviceCopyOf(contents(i));

  for (const bool ascending : {true, false}) {
    Launch(QueueId::kSync, block_, "K");
    counts_.Reset();
    for (size_t n = 0; n < kCount; ++n) {
      const size_t i = ascending ? n : kCount - 1 - n;
      Upload(parents + i * 24, "detached", kSync);
      const std::string expected = contents(i);
      ASSERT_EQ(Fetch(members[i], expected.size()), expected);
    }
    EXPECT_LT(counts_.copies(), 60);
  }
}

TEST_F(ReadAheadTest, ScatteredDownloadsDoNotGrowTheWindow) {
  const DeviceAddress large = DeviceCopyOf(Pattern(20 * kMiB));
  for (size_t i = 0; i < 10; ++i) Fetch(large + i * 2 * kMiB, 8);
  EXPECT_LE(counts_.flat_bytes, 10 * 32 * kKiB);
}

TEST_F(ReadAheadTest, SeesDeferredWrites) {
  StartRun();
  Upload(block_ + 2, "XY", kSync);
  EXPECT_EQ(Fetch(block_, 8), "abXYefgh");
}

TEST_F(ReadAheadTest, SeesKernels) {
  for (const QueueId queue : {QueueId::kSync, kFirst}) {
    StartRun();
    Launch(queue, block_, "K");
    EXPECT_EQ(Fetch(block_, 2), "Kb");
    Upload(block_, "a", kSync);
  }
}

TEST_F(ReadAheadTest, SeesEveryOtherCopy) {
  for (const Copier::Route route : {kOnFirst, kExposedSync, kExposedOnFirst}) {
    StartRun();
    Upload(block_, "U", route);
    EXPECT_EQ(Fetch(block_, 2), "Ub");
    Upload(block_, "a", kSync);
  }
  StartRun();
  Must(copier_->CopyWithin(block_, block_ + 4, {2}, kSync));
  EXPECT_EQ(Fetch(block_, 4), "efcd");
  Upload(block_, "ab", kSync);
  StartRun();
  Must(copier_->Upload(block_, HostAddress("XY"), {1, {{2, 2, 1}}}, kSync));
  EXPECT_EQ(Fetch(block_, 4), "XbYd");
}

TEST_F(ReadAheadTest, NeverServesExposedMemory) {
  StartRun();
  Poke(block_, "MPI");
  EXPECT_EQ(Fetch(block_, 4, kExposedSync), "MPId");
}

TEST_F(ReadAheadTest, IsNotOverwrittenByAnOlderQueuedDownload) {
  const DeviceAddress other = DeviceCopyOf("old");
  StartRun();
  std::string host = "???";
  Download(host.data(), other, 3, kOnFirst);
  Download(host.data(), block_, 3, kSync);
  Must(queues_.WaitAll());
  EXPECT_EQ(host, "abc");
}

TEST_F(ReadAheadTest, StaysOutOfMemoryThatIsNotThePools) {
  const DeviceAddress foreign = *device_.Allocate(4);
  Poke(foreign, "user");
  for (int i = 0; i < 3; ++i) EXPECT_EQ(Fetch(foreign, 4), "user");
  EXPECT_EQ(counts_.flat_bytes, 12);
  Must(device_.Free(foreign));
}

TEST_F(ReadAheadTest, ThreadsThatShareAWindowEachSeeTheirOwnWrites) {
  const auto work = [this](int number, DeviceAddress cell) {
    const Copier::Route queued = {QueueId{number}, SeenBy::kLibacc};
    for (int i = 0; i < 2000; ++i) {
      const std::string value = std::to_string(10000000 + i);
      Upload(cell, value, i % 50 == 0 ? queued : kSync);
      ASSERT_EQ(Fetch(cell, 8), value);
    }
  };
  std::vector<DeviceAddress> cells(4);
  for (DeviceAddress& cell : cells) cell = DeviceCopyOf("........");
  std::vector<std::jthread> threads(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    threads[i] = std::jthread(work, i, cells[i]);
  }
}

}  // namespace
}  // namespace libacc
