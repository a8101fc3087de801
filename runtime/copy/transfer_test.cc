// Order in host memory, the pipeline, and doing without its resources.

#include <string>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "runtime/copy/copier_fixture.h"

namespace libacc {
namespace {

// One size that is batched, and one that goes through the pipeline.
constexpr size_t kSizes[] = {64, 600 * kKiB};

class TransferTest : public CopierFixture {
 protected:
  void ExpectRoundTrip(size_t size, Copier::Route route) {
    const std::string source = Pattern(size, 'A');
    const DeviceAddress block = DeviceCopyOf(Pattern(size + 1));
    std::string result(size, '?');
    Upload(block, source, route);
    Download(result.data(), block, size, route);
    if (!route.is_sync()) Must(queues_.Wait(route.queue));
    EXPECT_TRUE(result == source);
    EXPECT_EQ(DeviceBytes(block + size, 1)[0], Pattern(size + 1).back());
  }
};

TEST_F(TransferTest, AnUploadGetsWhatAQueuedDownloadHasYetToWrite) {
  for (const size_t size : kSizes) {
    for (const Copier::Route route :
         {kOnFirst, kExposedOnFirst, kOnSecond, kSync, kExposedSync}) {
      const DeviceAddress from = DeviceCopyOf(Pattern(size));
      const DeviceAddress to = DeviceCopyOf(std::string(size, '.'));
      std::string host(size, '?');
      Download(host.data(), from, size, kOnFirst);
      if (route.queue == kSecond) Must(queues_.Order(kFirst, kSecond));
      Upload(to, host, route);
      EXPECT_TRUE(Fetch(to, size) == Pattern(size));
    }
  }
}

TEST_F(TransferTest, TheLaterOfTwoDownloadsToTheSameBytesWins) {
  for (const size_t old_size : kSizes) {
    for (const size_t new_size : kSizes) {
      for (const Copier::Route route :
           {kOnFirst, kExposedOnFirst, kOnSecond, {kSecond}, kSync}) {
        std::string host(kSizes[1], '?');
        Download(host.data(), DeviceCopyOf(Pattern(old_size, 'A')), old_size,
                 kOnFirst);
        if (route.queue == kSecond) Must(queues_.Order(kFirst, kSecond));
        Download(host.data(), DeviceCopyOf(Pattern(new_size)), new_size, route);
        Must(queues_.Wait(route.queue));
        Must(queues_.WaitAll());
        EXPECT_TRUE(host.starts_with(Pattern(new_size)));
      }
    }
  }
}

TEST_F(TransferTest, QueuedCopiesReturnWithoutWaiting) {
  const std::string source = Pattern(400 * kKiB, 'A');
  const DeviceAddress block = DeviceCopyOf(Pattern(source.size()));
  std::string result(source.size(), '?');
  Upload(block, source, kOnFirst);
  Download(result.data(), block, result.size(), kOnFirst);
  EXPECT_EQ(DeviceBytes(block, 3), "abc");
  Must(queues_.Wait(kFirst));
  EXPECT_TRUE(result == source);
}

TEST_F(TransferTest, ADownloadOfExposedMemoryNeedsOnlyTheStream) {
  for (const size_t size : kSizes) {
    std::string host(size, '?');
    Download(host.data(), DeviceCopyOf(Pattern(size)), size, kExposedOnFirst);
    Must(device_.default_stream().Synchronize());
    EXPECT_TRUE(host == Pattern(size));
  }
}

TEST_F(TransferTest, CopiesOnASharedQueueNeedOnlyTheStream) {
  Launch(kFirst, DeviceCopyOf("."), "K");  // An unused queue has no stream.
  Stream& stream = *static_cast<Stream*>(*queues_.ShareStream(kFirst));
  for (const size_t size : kSizes) {
    const DeviceAddress first = DeviceCopyOf(Pattern(size));
    const DeviceAddress second = DeviceCopyOf(std::string(size, '.'));
    std::string source(size, '?');
    std::string result(size, '?');
    Must(stream.Download(HostAddress(source.data()), first, size));
    Upload(second, source, kOnFirst);
    Download(result.data(), second, size, kOnFirst);
    Must(stream.Synchronize());
    EXPECT_TRUE(result == Pattern(size));
  }
}

TEST_F(TransferTest, ALargeUploadOfExposedMemoryIsCompleteOnReturn) {
  const DeviceAddress block = DeviceCopyOf(Pattern(2 * kMiB));
  Upload(block, Pattern(2 * kMiB, 'A'), kExposedSync);
  EXPECT_TRUE(DeviceBytes(block, 2 * kMiB) == Pattern(2 * kMiB, 'A'));
}

TEST_F(TransferTest, PinnedMemoryGoesDirectlyAndNeverBlocks) {
  const PinnedMemory pinned = *device_.AllocatePinned(kMiB);
  const HostRange host = {HostAddress(pinned.host), kMiB};
  const DeviceAddress from = DeviceCopyOf(Pattern(kMiB, 'A'));
  const DeviceAddress to = DeviceCopyOf(Pattern(kMiB));
  Poke(pinned.device, "old");
  Must(copier_->Download(host, from, kOnFirst));
  Must(copier_->Upload(to, host, kOnFirst));
  EXPECT_EQ(DeviceBytes(pinned.device, 3), "old");
  EXPECT_EQ(counts_.copies(), 2);
  EXPECT_EQ(device_.pinned_bytes, kMiB);
  Must(queues_.Wait(kFirst));
  EXPECT_TRUE(DeviceBytes(to, kMiB) == Pattern(kMiB, 'A'));
  Must(device_.FreePinned(pinned));
}

TEST_F(TransferTest, PinsLittleAtFirstAndNeverMoreThanTheLimit) {
  EXPECT_EQ(device_.pinned_bytes, 0);
  ExpectRoundTrip(8, kSync);
  EXPECT_LE(device_.pinned_bytes, kMiB);
  for (const size_t limit : {size_t{0}, size_t{100}, 20 * kKiB, 3 * kMiB}) {
    Must(queues_.Flush());
    Restart({.pinned_memory = limit});
    for (const Copier::Route route : {kSync, kOnFirst}) {
      ExpectRoundTrip(8, route);
      ExpectRoundTrip(5 * kMiB + 3, route);
    }
    EXPECT_LE(device_.pinned_bytes, limit);
  }
}

TEST_F(TransferTest, OneCoreLeavesABulkDownloadToTheDriver) {
  Restart({.copy_threads = 1});
  const DeviceAddress block = DeviceCopyOf(Pattern(4 * kMiB));
  std::string host(4 * kMiB, '?');
  Download(host.data(), block, 8, kOnFirst);
  Download(host.data(), block + 1, host.size() - 1, kOnFirst);
  Must(queues_.Wait(kFirst));
  EXPECT_TRUE(host == Pattern(4 * kMiB).substr(1) + '?');
  EXPECT_EQ(counts_.copies(), 2);
}

TEST_F(TransferTest, GoesOnWithoutPinnedMemory) {
  device_.refuses_to_pin = true;
  for (const size_t size : kSizes) {
    ExpectRoundTrip(size, kOnFirst);
    std::string source = Pattern(size, 'A');
    const DeviceAddress block = DeviceCopyOf(Pattern(size));
    Upload(block, source, kSync);
    source.assign(size, 'X');
    EXPECT_TRUE(Fetch(block, size) == Pattern(size, 'A'));
  }
}

TEST_F(TransferTest, WithoutFastPathsEachCopyIsOnePlainCall) {
  Restart({.fast_paths = false});
  for (const size_t size : kSizes) {
    const DeviceAddress block = DeviceCopyOf(Pattern(size));
    counts_.Reset();
    Upload(block, Pattern(size, 'A'), kSync);
    EXPECT_TRUE(DeviceBytes(block, size) == Pattern(size, 'A'));
    for (int i = 0; i < 3; ++i) Fetch(block, size);
    EXPECT_EQ(counts_.copies(), 4);
    EXPECT_EQ(counts_.flat_bytes, 4 * size);
  }
  EXPECT_EQ(device_.pinned_bytes, 0);
}

TEST_F(TransferTest, PitchesThatTheDeviceRefusesGoRowByRow) {
  device_.refuses_odd_pitches = true;
  device_.max_pitch = 3;
  Restart({.fast_paths = false},
          {.strategy = {{Path::kDirect, Method::kBoxes}}});
  const DeviceAddress from = DeviceCopyOf("abcdefghi");
  const DeviceAddress to = DeviceCopyOf(".........");
  Must(copier_->CopyWithin(to, from, {1, {{3, 3, 3}}}, kSync));
  EXPECT_EQ(DeviceBytes(to, 9), "a..d..g..");
  Must(copier_->Upload(to + 1, HostAddress("XY"), {1, {{2, 4, 1}}}, kSync));
  EXPECT_EQ(DeviceBytes(to, 9), "aX.d.Yg..");
}

TEST_F(TransferTest, PitchesThatTheDeviceRefusesGoToTheKernel) {
  Restart({}, {.strategy = {{Path::kDirect, Method::kBoxes}}});
  device_.refuses_odd_pitches = true;
  const DeviceAddress to = DeviceCopyOf(".........");
  Must(copier_->CopyWithin(to, DeviceCopyOf("abcde"), {1, {{5, 2, 1}}}, kSync));
  EXPECT_EQ(DeviceBytes(to, 9), "a.b.c.d.e");
  EXPECT_EQ(counts_.kernels, 1);
}

TEST_F(TransferTest, InterleavedRowsAreExact) {
  const DeviceAddress to = DeviceCopyOf("........");
  Must(copier_->Upload(to, HostAddress("abcdef"), {1, {{3, 2, 1}, {2, 3, 3}}},
                       kSync));
  EXPECT_EQ(Fetch(to, 8), "a.bdce.f");
}

TEST_F(TransferTest, AnArrayOfStructsAroundItsPointersTakesAFewTransfers) {
  constexpr size_t kSize = 5000 * 24;
  const std::string structs = Pattern(kSize, 'A');
  std::string expected = Pattern(kSize);
  const DeviceAddress block = DeviceCopyOf(expected);
  std::string result = expected;
  for (size_t at = 8; at < kSize; at += 24) {
    Upload(block + at, structs.substr(at, 16), kSync);
    expected.replace(at, 16, structs, at, 16);
  }
  for (size_t at = 8; at < kSize; at += 24) {
    Download(&result[at], block + at, 16, kSync);
  }
  EXPECT_TRUE(result == expected);
  EXPECT_TRUE(DeviceBytes(block, kSize) == expected);
  EXPECT_LT(counts_.copies(), 8);
}

TEST_F(TransferTest, ThreadsShareTheTeamAndScarceStaging) {
  Restart({.pinned_memory = kMiB, .copy_threads = 3},
          {.nanoseconds_per_thread = 5000});
  const auto work = [this](int number, DeviceAddress block) {
    const std::string source = Pattern(kMiB, static_cast<char>('A' + number));
    for (int i = 0; i < 12; ++i) {
      const size_t size = kMiB >> i % 3 * 3;
      const Copier::Route route = {i % 2 ? QueueId{number / 2} : QueueId::kSync,
                                   SeenBy::kLibacc};
      const std::string_view part(&source[i], size - i);
      std::string result(part.size(), '?');
      Upload(block, part, route);
      Download(result.data(), block, result.size(), route);
      if (!route.is_sync()) Must(queues_.Wait(route.queue));
      ASSERT_TRUE(result == part);
    }
  };
  std::vector<std::jthread> threads(4);
  for (size_t i = 0; i < threads.size(); ++i) {
    threads[i] = std::jthread(work, i, *pool_.Allocate(kMiB));
  }
}

}  // namespace
}  // namespace libacc
