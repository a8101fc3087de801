// The parts that need no runtime. tests/diagnostics runs whole programs.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "runtime/trace/json.h"
#include "runtime/trace/open_spans.h"
#include "runtime/trace/output.h"
#include "runtime/trace/profile.h"
#include "runtime/trace/symbols.h"

namespace libacc {

double ocean_density[4];

namespace {

using ::std::chrono::milliseconds;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(JsonTest, EscapesWhatCouldEndTheString) {
  EXPECT_EQ(JsonString("a\"b\\c\n\x01"), R"("a\"b\\c\u000a\u0001")");
}

TEST(JsonTest, KeepsUtf8AndReplacesOtherBytes) {
  EXPECT_EQ(JsonString("größe 海 🌊"), "\"größe 海 🌊\"");
  EXPECT_EQ(JsonString("gr\xf6n"), R"("gr\ufffdn")");
  EXPECT_EQ(JsonString("\xe6\xb5"), R"("\ufffd\ufffd")");  // Cut short.
  EXPECT_EQ(JsonString("\xc0\xa2"), R"("\ufffd\ufffd")");  // An overlong quote.
  EXPECT_EQ(JsonString("\xed\xa0\x80"), R"("\ufffd\ufffd\ufffd")");
}

TEST(OutputTest, ExpandsRankAndProcess) {
  EXPECT_EQ(ExpandFileName("t%r-%p.json", 3, 77), "t3-77.json");
  EXPECT_EQ(ExpandFileName("100%%r%s", 0, 77), "100%r%s");
}

TEST(OutputTest, RanksNeverShareAFile) {
  EXPECT_EQ(ExpandFileName("run.json", 0, 77), "run.json");
  EXPECT_EQ(ExpandFileName("run.json", 3, 77), "run.3.json");
  EXPECT_EQ(ExpandFileName("out.d/.log", 3, 77), "out.d/.log.3");
  EXPECT_EQ(ExpandFileName("/dev/stdout", 3, 77), "/dev/stdout");
}

TEST(OpenSpansTest, SurvivesMissingBeginsAndDeepNesting) {
  OpenSpans<int> spans;
  EXPECT_EQ(spans.Pop(), nullptr);
  for (int i = 0; i < 100; ++i) spans.Push(i);
  EXPECT_EQ(spans.Pop(), nullptr);
  for (int i = 0; i < 98; ++i) spans.Pop();
  EXPECT_EQ(*spans.Pop(), 0);
  EXPECT_TRUE(spans.empty());
}

TEST(SymbolsTest, NamesVariablesButNotTheStack) {
  const int local = 0;
  EXPECT_EQ(VariableAt(HostAddress(ocean_density)), "libacc::ocean_density");
  EXPECT_EQ(VariableAt(HostAddress(&ocean_density[2])),
            "libacc::ocean_density+16");
  EXPECT_EQ(VariableAt(HostAddress(&local)), "");
}

TEST(SymbolsTest, APositionFromTheCallerWins) {
  EXPECT_EQ(Describe({InternCaller("update", "src/ocean.f90", 12)}),
            "update at ocean.f90:12");
}

class ProfileTest : public ::testing::Test {
 protected:
  // Runs `inner` and then lets `time` pass, all within one event.
  void Span(
      Event event, milliseconds time,
      const std::function<void()>& inner = [] {}) {
    event.phase = Phase::kBegin;
    profile_.OnEvent(event);
    inner();
    now += time;
    event.phase = Phase::kEnd;
    profile_.OnEvent(event);
  }

  static CallSite Line(int line) { return {InternCaller("call", "a.c", line)}; }

  static inline thread_local std::chrono::nanoseconds now;
  Profile profile_{[] { return now; }};
};

TEST_F(ProfileTest, CountsNoTimeTwiceAndSortsByTime) {
  const CallScope scope(Line(7));
  for (int i = 0; i < 2; ++i) {
    Span({EventKind::kCompute}, milliseconds(1), [&] {
      Span({EventKind::kEnter}, milliseconds(0), [&] {
        Span({.kind = EventKind::kUpload, .bytes = 12'000'000},
             milliseconds(6));
      });
      Span({EventKind::kLaunch}, milliseconds(1));
    });
  }
  EXPECT_THAT(
      profile_.Table(),
      ContainsRegex("16.00 ms in OpenACC calls.*"
                    "12.00 ms +75.0% +2 +22.89 MiB +2.00 +upload +call at a.c:7"
                    "\n +4.00 ms +25.0% +2 +compute +call at a.c:7$"));
}

TEST_F(ProfileTest, GivesNoBandwidthForQueuedWork) {
  const CallScope scope(Line(8));
  EXPECT_THAT(profile_.Table(), Not(HasSubstr("Queued")));
  Span({.kind = EventKind::kUpload, .queue = QueueId{1}, .bytes = 1024},
       milliseconds(1));
  EXPECT_THAT(profile_.Table(), ContainsRegex("1 KiB +upload\\*.*Queued"));
}

TEST_F(ProfileTest, AddsUpThreads) {
  {
    std::vector<std::jthread> threads(20);
    for (std::jthread& thread : threads) {
      thread = std::jthread([this] {
        const CallScope scope(Line(9));
        for (int i = 0; i < 50; ++i) Span({EventKind::kWait}, milliseconds(1));
      });
    }
  }
  EXPECT_THAT(profile_.Table(), ContainsRegex("1.00 s +100.0% +1000 +wait"));
}

}  // namespace
}  // namespace libacc
