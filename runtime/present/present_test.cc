#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <map>
#include <memory>
#include <random>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/present/address_index.h"
#include "runtime/present/attachments.h"
#include "runtime/present/present_table.h"
#include "runtime/present/slots.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

HostAddress At(uintptr_t address) { return HostAddress(address); }
HostRange Bytes(uintptr_t begin, size_t size) { return {At(begin), size}; }

Mapping* Add(PresentTable& table, HostRange host, uintptr_t device,
             MappingKind kind = MappingKind::kWhole) {
  auto mapping = std::make_unique<Mapping>();
  mapping->host = host;
  mapping->device = DeviceAddress(device);
  mapping->kind = kind;
  return &table.Insert(std::move(mapping));
}

// LeakSanitizer also checks that the chunks can still be reached afterwards.
TEST(Slots, AreAlignedAndDisjointAndComeBack) {
  constexpr size_t kSize = 192;
  static constinit Slots slots(kSize);
  std::vector<void*> taken(30000);  // Some lie in huge pages.
  for (void*& slot : taken) slot = std::memset(slots.Take(), 1, kSize);
  std::ranges::sort(taken);
  for (size_t i = 1; i < taken.size(); ++i) {
    ASSERT_EQ(HostAddress(taken[i]).value() % Slots::kLargestAlignment, 0);
    ASSERT_GE(HostAddress(taken[i]) - HostAddress(taken[i - 1]), kSize);
  }
  slots.Return(taken[7]);
  EXPECT_EQ(slots.Take(), taken[7]);
}

TEST(AddressIndex, AgreesWithAMapWhileItGrowsAndShrinks) {
  constexpr uintptr_t kKeys = 10000;
  std::vector<int> values(kKeys);
  std::map<uintptr_t, int*> expected;
  AddressIndex<int> index;
  std::mt19937 random(1);
  for (int step = 0; step < 120000; ++step) {
    // Some steps go against the trend, and so meet the holes that others leave.
    const bool grows = (step / 30000 % 2 == 0) != (step % 16 == 0);
    const uintptr_t key = random() % kKeys;
    if (grows && expected.emplace(key, &values[key]).second) {
      index.Insert(key, &values[key]);
    } else if (!grows && expected.erase(key) > 0) {
      index.Erase(key);
    }
    const uintptr_t probe = step % 100 == 0 ? UINTPTR_MAX : random() % kKeys;
    const auto above = expected.upper_bound(probe);
    ASSERT_EQ(index.Above(probe),
              above == expected.end() ? nullptr : above->second);
    ASSERT_EQ(index.Search(probe), index.AtOrBelow(probe));
    ASSERT_EQ(index.AtOrBelow(probe),
              above == expected.begin() ? nullptr : std::prev(above)->second);
  }
}

// Each change and each probe lies near the one before, as in a deep copy.
TEST(AddressIndex, AgreesWithAMapAroundTheLatestChange) {
  constexpr uintptr_t kKeys = 1500;
  std::vector<int> values(kKeys);
  std::map<uintptr_t, int*> expected;
  AddressIndex<int> index;
  std::mt19937 random(2);
  uintptr_t key = 0;
  for (int sweep = 0; sweep < 60; ++sweep) {
    const uintptr_t direction = random() % 2 == 0 ? 1 : kKeys - 1;
    const unsigned percent_growing = sweep % 2 == 0 ? 100 - sweep : sweep % 5;
    for (int step = 0; step < 1400; ++step) {
      key = (key + direction * (sweep % 3 == 0 ? random() % 3 : 1)) % kKeys;
      if (random() % 100 >= percent_growing) {
        if (expected.erase(key) > 0) index.Erase(key);
      } else if (expected.emplace(key, &values[key]).second) {
        index.Insert(key, &values[key]);
      }
      const uintptr_t probe = key + random() % 21 - 10;
      const auto above = expected.upper_bound(probe);
      ASSERT_EQ(index.Above(probe),
                above == expected.end() ? nullptr : above->second);
      ASSERT_EQ(index.Search(probe), index.AtOrBelow(probe));
      ASSERT_EQ(index.AtOrBelow(probe),
                above == expected.begin() ? nullptr : std::prev(above)->second);
    }
  }
}

TEST(AddressIndex, KeepsRisingKeysAndEmptiesAgain) {
  std::vector<int> values(20000);
  AddressIndex<int> index;
  for (size_t i = 0; i < values.size(); ++i) index.Insert(2 * i, &values[i]);
  for (size_t i = 0; i < values.size(); ++i) {
    ASSERT_EQ(index.AtOrBelow(2 * i + 1), &values[i]);
    index.Erase(2 * i);
  }
  EXPECT_TRUE(index.empty());
}

TEST(PresentTable, FindsAnyPartButNotTheByteAfter) {
  PresentTable table;
  Mapping* const mapping = Add(table, Bytes(100, 50), 9000);
  EXPECT_EQ(table.Find(Bytes(100, 50)), mapping);
  EXPECT_EQ(table.Find(At(149)), mapping);
  EXPECT_EQ(table.Find(At(150)), nullptr);
  EXPECT_EQ(table.Find(Bytes(99, 2)), nullptr);
  EXPECT_EQ(table.Find(Bytes(149, 2)), nullptr);
  EXPECT_EQ(table.Find(Bytes(120, SIZE_MAX)), nullptr);
  EXPECT_EQ(table.Find(DeviceAddress(9049)), mapping);
  EXPECT_EQ(table.Find(DeviceAddress(9050)), nullptr);
}

TEST(PresentTable, ListsWhatARangeOverlaps) {
  PresentTable table;
  Mapping* const low = Add(table, Bytes(100, 50), 9100);
  Mapping* const high = Add(table, Bytes(150, 50), 9000);
  EXPECT_THAT(table.Overlapping(Bytes(149, 2)), ElementsAre(low, high));
  EXPECT_THAT(table.Overlapping(Bytes(50, 50)), IsEmpty());
  EXPECT_FALSE(table.OverlapsAny(Bytes(200, 9)));
  EXPECT_TRUE(table.OverlapsAny(Bytes(1, 900)));
  EXPECT_THAT(table.Overlapping(DeviceRange{DeviceAddress(9049), 52}),
              UnorderedElementsAre(low, high));
}

TEST(PresentTable, AMemberOutlastsItsParentAndMayMove) {
  PresentTable table;
  Mapping* const member = Add(table, Bytes(108, 8), 500, MappingKind::kMember);
  table.Move(*member, DeviceAddress(9008));
  Mapping* const parent = Add(table, Bytes(100, 32), 9000);
  EXPECT_EQ(table.Find(At(108)), parent);
  table.Remove(*parent);
  EXPECT_EQ(table.Find(At(108)), member);
  EXPECT_EQ(table.Find(DeviceAddress(9008)), member);
  EXPECT_EQ(table.Find(DeviceAddress(500)), nullptr);
}

TEST(PresentTable, RecallsNothingThatHasLeft) {
  PresentTable table;
  Mapping* const first = Add(table, Bytes(100, 50), 9000);
  ASSERT_EQ(table.RecallWhole(Bytes(100, 50)), first);
  EXPECT_EQ(table.RecallWhole(Bytes(100, 51)), nullptr);
  const std::unique_ptr<Mapping> removed = table.Remove(*first);
  EXPECT_EQ(table.RecallWhole(Bytes(100, 50)), nullptr);
}

// The first thread has written alone, so it reads without a fence at first.
TEST(PresentTable, LookupsSeeAWholeTableWhileAnotherThreadWrites) {
  PresentTable table;
  constexpr uintptr_t kFixed = 1 << 20;
  Mapping* const fixed = Add(table, Bytes(kFixed, 8), kFixed);
  std::atomic<bool> done = false;
  std::thread writer([&] {
    for (int round = 0; round < 30; ++round) {
      std::vector<Mapping*> added;
      for (uintptr_t i = 1; i < 600; ++i) {
        added.push_back(Add(table, Bytes(8 * i, 8), 8 * i));
      }
      for (Mapping* mapping : added) table.Remove(*mapping);
    }
    done = true;
  });
  size_t wrong = 0;
  do {
    const ReadGate::Reader reader(table.gate());
    wrong += table.Find(At(kFixed)) != fixed;
  } while (!done);
  writer.join();
  EXPECT_EQ(wrong, 0);
}

// The pauses let the reader drop its fence, which each write must bring back.
TEST(ReadGate, KeepsOutReadersThatHaveGoneWithoutAFence) {
  ReadGate gate;
  int first = 0;
  int second = 0;
  std::atomic<int> reads = 0;
  std::atomic<bool> done = false;
  int torn = 0;
  std::thread reader([&] {
    for (; !done; reads.fetch_add(1, std::memory_order_relaxed)) {
      const ReadGate::Reader inside(gate);
      torn += first != second;
    }
  });
  for (int round = 0; round < 50; ++round) {
    for (const int start = reads; reads < start + 5000;)
      std::this_thread::yield();
    const ReadGate::Writer inside(gate);
    ++first;
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    ++second;
  }
  done = true;
  reader.join();
  EXPECT_EQ(torn, 0);
}

// Between two of those the writer is alone, and looks at no seat.
TEST(ReadGate, WaitsForReadersThatComeAndGo) {
  ReadGate gate;
  { const ReadGate::Reader takes_seat(gate); }
  for (int round = 0; round < 20; ++round) {
    { const ReadGate::Writer alone(gate); }
    std::atomic<bool> is_inside = false;
    bool has_left = false;
    std::thread reader([&] {
      const ReadGate::Reader inside(gate);
      is_inside = true;
      std::this_thread::sleep_for(std::chrono::microseconds(500));
      has_left = true;
    });
    while (!is_inside) std::this_thread::yield();
    {
      const ReadGate::Writer after(gate);
      EXPECT_TRUE(has_left);
    }
    reader.join();
  }
}

std::vector<uintptr_t> Pointers(const Attachments::List& list) {
  std::vector<uintptr_t> pointers;
  for (const Attachment& attachment : list) {
    pointers.push_back(attachment.pointer.begin.value());
  }
  return pointers;
}

TEST(Attachments, FindsADescriptorByAnyOfItsBytes) {
  Attachments attachments;
  attachments.Set({Bytes(100, 64), At(5000)});
  attachments.Set({Bytes(164, 8), At(6000)});
  EXPECT_THAT(Pointers(attachments.WithPointerIn(Bytes(163, 2))),
              ElementsAre(100, 164));
  EXPECT_FALSE(attachments.AnyPointerIn(Bytes(172, 100)));
  EXPECT_EQ(attachments.Find(At(108)), nullptr);
}

TEST(Attachments, ANewOneReplacesThoseThatItOverlaps) {
  Attachments attachments;
  attachments.Set({Bytes(108, 8), At(5000)});
  attachments.Set({Bytes(100, 64), At(6000)});
  EXPECT_THAT(Pointers(attachments.WithTargetIn(Bytes(5000, 2000))),
              ElementsAre(100));
}

TEST(Attachments, KeepsManyPointersToOneTarget) {
  Attachments attachments;
  for (const uintptr_t pointer : {8, 16, 24, 32}) {
    attachments.Set({Bytes(pointer, 8), At(5000)});
  }
  attachments.Erase(At(8));
  attachments.ClearTarget(At(24));
  EXPECT_THAT(Pointers(attachments.WithTargetIn(Bytes(5000, 1))),
              UnorderedElementsAre(16, 32));
  ASSERT_NE(attachments.Find(At(24)), nullptr);
  EXPECT_FALSE(attachments.Find(At(24))->target);
}

}  // namespace
}  // namespace libacc
