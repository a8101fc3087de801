// The checker's decisions. tests/diagnostics runs it on whole programs.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "runtime/base/poison.h"
#include "runtime/check/bytes.h"
#include "runtime/check/findings.h"
#include "runtime/check/queue_check.h"
#include "runtime/check/range_map.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr HostAddress kAddress(uintptr_t{0x1000});

template <typename Word = uint32_t>
std::string BytesOf(const std::vector<Word>& words) {
  return {reinterpret_cast<const char*>(words.data()),
          words.size() * sizeof(Word)};
}

Unwritten UnwrittenIn(const std::vector<uint32_t>& device) {
  return FindUnwritten(kAddress, std::string(device.size() * 4, '\0'),
                       BytesOf(device));
}

TEST(BytesTest, FindsUnwrittenElementsButNotPadding) {
  EXPECT_THAT(UnwrittenIn({1, 2, kPoison, kPoison}), FieldsAre(8, 8));
  EXPECT_THAT(UnwrittenIn({kPoison, 1, 2, 3}), FieldsAre(4, 0));
  EXPECT_THAT(UnwrittenIn({1, kPoison, 2, 3}), FieldsAre(0, 0));
}

TEST(BytesTest, ThePatternIsNoHarmWhereTheHostHasItToo) {
  const std::string both = BytesOf<uint32_t>({kPoison, kPoison});
  EXPECT_EQ(FindUnwritten(kAddress, both, both).bytes, 0);
}

TEST(BytesTest, CountsWholeUnchangedBlocks) {
  const std::string host(10'000, 'a');
  std::string device = host;
  EXPECT_EQ(CountUnchanged(host, device), 10'000);
  device[5000] = 'b';
  EXPECT_EQ(CountUnchanged(host, device), 10'000 - 4096);
}

TEST(BytesTest, FindsAlignedPointersOnly) {
  constexpr uintptr_t kHeap = 0x5555'0000'1000;
  const std::string bytes = BytesOf<uint64_t>({7, 42, kHeap, ~uint64_t{0}});
  EXPECT_THAT(FindPointers(kAddress + 4, bytes.substr(4)),
              ElementsAre(StoredPointer{kAddress + 16, HostAddress(kHeap)}));
}

TEST(RangeMapTest, AWholeReplacesItsPartsButNotItsNeighbours) {
  RangeMap<int> map;
  for (int i = 0; i < 4; ++i) map.Set({kAddress + i * 8, 8}, i);
  map.Set({kAddress + 8, 16}, 9);
  EXPECT_THAT(map.Overlapping({kAddress, 32}), SizeIs(3));
  EXPECT_EQ(map.Overlapping({kAddress + 23, 1}).at(0)->note, 9);
  EXPECT_THAT(map.Overlapping({kAddress + 32, 1}), IsEmpty());
  EXPECT_THAT(map.Overlapping({kAddress + 9, 0}), IsEmpty());
}

TEST(FindingsTest, CountsEachKindOncePerLine) {
  Findings findings;
  for (const int line : {1, 1, 2}) {
    const CallSite site = {InternCaller("update", "a.c", line)};
    findings.Add({"one", Severity::kError}, site, "text");
    findings.Add({"other", Severity::kAdvice}, {site.caller}, "text");
  }
  EXPECT_THAT(findings.counts(), FieldsAre(2, 2));
}

Event Work(EventKind kind, int queue) {
  return {.kind = kind, .phase = Phase::kEnd, .queue = QueueId{queue}};
}
Event Fetch(int queue) { return Work(EventKind::kDownload, queue); }
Event Wait(int queue, QueueId waiting = QueueId::kSync) {
  Event event = Work(EventKind::kWait, queue);
  event.waiting = waiting;
  return event;
}

// Queue 9 is shared with the program.
Findings::Counts AfterEvents(const std::vector<Event>& events) {
  Findings findings;
  QueueCheck check(findings);
  for (const Event& event : events) check.OnEvent(event);
  check.AtExit([](QueueId queue) { return queue == QueueId{9}; });
  return findings.counts();
}

TEST(QueueCheckTest, OnlyALostDownloadIsAnError) {
  EXPECT_THAT(AfterEvents({Fetch(1), Wait(2)}), FieldsAre(1, 0));
  EXPECT_THAT(AfterEvents({Fetch(1), Wait(1), Work(EventKind::kLaunch, 1)}),
              FieldsAre(0, 1));
}

TEST(QueueCheckTest, KnowsEveryWayToWait) {
  constexpr int kAll = static_cast<int>(QueueId::kSync);
  for (const Event& wait :
       {Wait(1), Wait(kAll), Work(EventKind::kFoundIdle, 1), Fetch(kAll),
        Work(EventKind::kCompute, kAll), Wait(1, QueueId{9})}) {
    EXPECT_THAT(AfterEvents({Fetch(1), wait}), FieldsAre(0, 0));
  }
}

TEST(QueueCheckTest, AQueuedWaitCoversOnlyEarlierWork) {
  const Event join = Wait(1, QueueId{2});
  EXPECT_THAT(AfterEvents({Fetch(1), join}), FieldsAre(1, 0));
  EXPECT_THAT(AfterEvents({Fetch(1), join, Wait(2, QueueId{3}), Wait(3)}),
              FieldsAre(0, 0));
  EXPECT_THAT(AfterEvents({join, Fetch(1), Wait(2)}), FieldsAre(1, 0));
}

}  // namespace
}  // namespace libacc
