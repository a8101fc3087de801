#include "runtime/prof/callbacks.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <vector>

namespace libacc {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr acc_event_t kEvent = acc_ev_alloc;

// The bodies differ, or the linker could fold the two into one.
void First(acc_prof_info* info, acc_event_info*, acc_api_info*) {
  info->line_no = 1;
}
void Second(acc_prof_info* info, acc_event_info*, acc_api_info*) {
  info->line_no = 2;
}

auto Calls(acc_callback function) {
  return ::testing::Field(&Callback::function, function);
}

std::vector<Callback> Enabled(
    Callbacks& callbacks, acc_event_t event,
    Callbacks::Order order = Callbacks::Order::kOldestFirst) {
  std::vector<Callback> list;
  for (std::optional<Callback> each;
       (each = callbacks.Next(event, order, each));) {
    list.push_back(*each);
  }
  return list;
}

TEST(CallbacksTest, GoesEitherWay) {
  Callbacks callbacks;
  callbacks.Add(kEvent, {First});
  callbacks.Add(kEvent, {Second});
  EXPECT_THAT(Enabled(callbacks, kEvent, Callbacks::Order::kNewestFirst),
              ElementsAre(Calls(Second), Calls(First)));
}

TEST(CallbacksTest, CountsRepeatedRegistrations) {
  Callbacks callbacks;
  callbacks.Add(kEvent, {First});
  callbacks.Add(kEvent, {Second});
  callbacks.Add(kEvent, {First});
  callbacks.Remove(kEvent, First);
  EXPECT_THAT(Enabled(callbacks, kEvent),
              ElementsAre(Calls(First), Calls(Second)));
  EXPECT_THAT(Enabled(callbacks, acc_ev_free), IsEmpty());
  callbacks.Remove(kEvent, First);
  callbacks.Remove(kEvent, First);
  callbacks.Add(kEvent, {First});
  EXPECT_THAT(Enabled(callbacks, kEvent),
              ElementsAre(Calls(Second), Calls(First)));
}

TEST(CallbacksTest, EachLevelOfToggleMustBeOn) {
  Callbacks callbacks;
  callbacks.Add(kEvent, {First});
  callbacks.Add(kEvent, {Second});
  callbacks.SetEnabled(kEvent, First, false);
  callbacks.SetEnabled(kEvent, nullptr, false);
  EXPECT_THAT(Enabled(callbacks, kEvent), IsEmpty());
  callbacks.SetEnabled(acc_ev_none, nullptr, false);
  callbacks.SetEnabled(kEvent, nullptr, true);
  EXPECT_THAT(Enabled(callbacks, kEvent), IsEmpty());
  callbacks.SetEnabled(acc_ev_none, nullptr, true);
  EXPECT_THAT(Enabled(callbacks, kEvent), ElementsAre(Calls(Second)));
}

}  // namespace
}  // namespace libacc
