// Calls accx_facts.h as a compiler would, on the emulated device.

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "include/accx.h"
#include "include/openacc.h"
#include "runtime/facts/site_builder.h"

namespace libacc::facts {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::ExitedWithCode;

int Execute(const SiteBuilder& builder) {
  return accx_execute(builder.site(), builder.values());
}

void Begin(const SiteBuilder& builder) {
  accx_region_begin(builder.site(), builder.values());
}

// Runs kKernel on a copy of `captured`, which is the one private slot.
template <auto kKernel, typename Captured>
void Launch(const SiteBuilder& builder, Captured& captured) {
  void* address = &captured;
  const size_t size = sizeof captured;
  const auto kernel = [](void* slots) {
    kKernel(**static_cast<const Captured**>(slots));
  };
  accx_launch(builder.site(), builder.values(), kernel, 1, &address, &size);
}

template <typename T>
T& OnDevice(T& host) {
  acc_wait_all();
  return *static_cast<T*>(acc_deviceptr(&host));
}

struct Pointers {
  int* p;
  int* q;
};
// One test makes it fault, in memory for which ASan has no shadow.
__attribute__((no_sanitize("address"))) void CopyFirst(const Pointers& in) {
  in.p[0] = in.q[0];
}
void CopyInTheMiddle(const Pointers& in) { in.p[500] = in.p[501]; }
void TestForNull(const Pointers& in) { *in.p = in.q != nullptr; }
void FillAndMeasure(const Pointers& in) {
  std::fill_n(in.q, 1000, 0);
  *in.p = static_cast<int>(reinterpret_cast<uintptr_t>(in.q) % 1024);
}

TEST(FactsTest, OnlyNamedElementsComeBack) {
  int a[5] = {0, 1, 2, 3, 4};
  Begin(SiteBuilder(accx_site_data)
            .Add({"a(5:1:-2)", accx_item_copy, 1}, {&a[4], 4, 3, -8}));
  std::ranges::fill(OnDevice(a), 9);
  accx_region_end();
  EXPECT_THAT(a, ElementsAre(9, 1, 9, 3, 9));
}

// A site takes a short way from its second call on.
TEST(FactsTest, KnownUpdateMovesOnlyWhatItsValuesNameNow) {
  int a[6] = {};
  acc_copyin_async(a, sizeof a, acc_async_sync);
  SiteBuilder update(accx_site_update);
  update.Add({"async", accx_item_async}, {0})
      .Add({"a", accx_item_self, 1}, {0, 0, 0, 0});
  const auto fetch = [&](int first, int count, int step) {
    std::ranges::fill(a, 1);
    const intptr_t values[] = {3, reinterpret_cast<intptr_t>(&a[first]), 4,
                               count, intptr_t{4} * step};
    accx_execute(update.site(), values);
    acc_wait(3);
    return std::vector(a, a + 6);
  };
  EXPECT_THAT(fetch(0, 1, 1), ElementsAre(0, 1, 1, 1, 1, 1));
  EXPECT_THAT(fetch(1, 3, 1), ElementsAre(1, 0, 0, 0, 1, 1));
  EXPECT_THAT(fetch(1, 3, 2), ElementsAre(1, 0, 1, 0, 1, 0));
  EXPECT_THAT(fetch(2, 2, -1), ElementsAre(1, 0, 0, 1, 1, 1));
  EXPECT_THAT(fetch(2, 0, 1), Each(1));
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(fetch(2, -1, 1), ExitedWithCode(1), "a: the length is negative");
  EXPECT_EXIT(fetch(2, 5, 1), ExitedWithCode(1), "partly present");
  acc_delete(a, sizeof a);
}

TEST(FactsTest, KnownRegionCountsOnceAndCopiesIfItIsLast) {
  int a[2] = {};
  int b[2] = {};
  SiteBuilder region(accx_site_data);
  region.Add({"a", accx_item_present, 1}, {a, 4, 2, 4})
      .Add({"b", accx_item_copy, 1}, {b, 4, 2, 4});
  acc_copyin(a, sizeof a);
  for (int round = 1; round <= 4; ++round) {
    const bool is_entered = round % 2 == 0;
    if (is_entered) acc_copyin(b, sizeof b);
    Begin(region);
    size_t structured = 0;
    ASSERT_TRUE(accx_get_counts(a, &structured, nullptr));
    EXPECT_EQ(structured, 1);
    OnDevice(b[1]) = round;
    if (is_entered) acc_delete(b, sizeof b);
    accx_region_end();
    EXPECT_EQ(b[1], round);
    EXPECT_FALSE(acc_is_present(b, 1));
  }
  acc_delete(a, sizeof a);
  EXPECT_FALSE(acc_is_present(a, 1));
}

TEST(FactsDeathTest, KnownPresentRegionChecksItsValuesEachTime) {
  int a[4] = {};
  int b[4] = {};
  SiteBuilder region(accx_site_data);
  region.Add({"a", accx_item_present}, {0, 0})
      .Add({"b", accx_item_present}, {0, 0});
  const auto count_of_b = [&](intptr_t bytes) {
    const intptr_t values[] = {reinterpret_cast<intptr_t>(a), sizeof a,
                               reinterpret_cast<intptr_t>(b), bytes};
    accx_region_begin(region.site(), values);
    size_t structured = 0;
    accx_get_counts(b, &structured, nullptr);
    accx_region_end();
    return structured;
  };
  acc_copyin(a, sizeof a);
  acc_copyin(b, 8);
  EXPECT_EQ(count_of_b(8), 1);
  EXPECT_EQ(count_of_b(4), 1);
  EXPECT_EQ(count_of_b(0), 0);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(count_of_b(-4), ExitedWithCode(1), "b: the length is negative");
  EXPECT_EXIT(count_of_b(16), ExitedWithCode(1), "partly present");
  acc_delete(a, sizeof a);
  acc_delete(b, 8);
}

TEST(FactsTest, ZeroFillsNewMemory) {
  std::vector<int> a(100'001, 1);
  Begin(SiteBuilder(accx_site_data)
            .Add({"async", accx_item_async}, {1})
            .Add({"a", accx_item_copyout, 0, accx_item_zero},
                 {a.data(), a.size() * 4}));
  accx_region_end();
  acc_wait(1);
  EXPECT_THAT(a, Each(0));
}

TEST(FactsTest, RowsAreAttachedAndThePointersStayTheHosts) {
  int first[2] = {1, 2};
  int second[2] = {3, 4};
  int* rows[2] = {first, second};
  const auto directive = [&](accx_site_kind kind, accx_item_kind item) {
    Execute(SiteBuilder(kind).Add({"rows", static_cast<uint8_t>(item), 2, 0, 1},
                                  {rows, 4, 2, 8, 4, 1, 4}));
  };
  directive(accx_site_enter_data, accx_item_copyin);
  OnDevice(rows)[1][1] += OnDevice(rows)[0][1];
  directive(accx_site_update, accx_item_self);
  EXPECT_THAT(second, ElementsAre(3, 6));
  directive(accx_site_exit_data, accx_item_copyout);
  EXPECT_THAT(rows, ElementsAre(first, second));
  EXPECT_FALSE(acc_is_present(rows, 1) || acc_is_present(&first[1], 1));
}

TEST(FactsTest, ImplicitDataUsesThePieceThatIsPresent) {
  std::vector<int> a(1000, 1);
  acc_copyin(&a[500], 8);
  OnDevice(a[501]) = 7;
  Pointers captured = {a.data(), nullptr};
  Launch<CopyInTheMiddle>(
      SiteBuilder(accx_site_parallel)
          .Add({"a", accx_item_copy, 0, accx_item_implicit}, {a.data(), 4000})
          .Add({"a", accx_item_translate}, {&captured.p, a.data()}),
      captured);
  EXPECT_EQ(a[500], 1);
  acc_copyout(&a[500], 8);
  EXPECT_EQ(a[500], 7);
}

TEST(FactsTest, FirstPrivateDataIsAsItWasAtTheLaunch) {
  for (const size_t count : {1, 100'000}) {
    std::vector<int> source(count, 5);
    int result = 0;
    Pointers captured = {&result, source.data()};
    Launch<CopyFirst>(
        SiteBuilder(accx_site_parallel)
            .Add({"async", accx_item_async}, {1})
            .Add({"r", accx_item_copyout}, {&result, 4})
            .Add({"r", accx_item_translate}, {&captured.p, &result})
            .Add({"s", accx_item_firstprivate},
                 {&captured.q, source.data(), count * 4}),
        captured);
    source[0] = 6;
    acc_wait(1);
    EXPECT_EQ(result, 5);
  }
}

TEST(FactsTest, ScratchIsAlignedOnTheDeviceAndOnTheHost) {
  for (const int on_host : {0, 1}) {
    int misalignment = -1;
    Pointers captured = {&misalignment, nullptr};
    Launch<FillAndMeasure>(
        SiteBuilder(accx_site_parallel)
            .Add({"if", accx_item_on_host}, {on_host})
            .Add({"m", accx_item_copy}, {&misalignment, 4})
            .Add({"m", accx_item_translate}, {&captured.p, &misalignment})
            .Add({"t", accx_item_lane_scratch, 0, 0, 0, 10},
                 {&captured.q, 4000}),
        captured);
    EXPECT_EQ(misalignment, 0);
  }
}

template <auto kKernel>
void LaunchWithAbsentPointer() {
  static int absent;
  int result = 0;
  Pointers captured = {&result, &absent};
  Launch<kKernel>(SiteBuilder(accx_site_serial)
                      .Add({"r", accx_item_copy}, {&result, 4})
                      .Add({"r", accx_item_translate}, {&captured.p, &result})
                      .Add({"lost", accx_item_translate, 0, accx_item_followed},
                           {&captured.q, &absent}),
                  captured);
  EXPECT_EQ(result, 1);
}

TEST(FactsDeathTest, AbsentPointerIsAnErrorOnlyIfItIsReached) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  LaunchWithAbsentPointer<TestForNull>();
  EXPECT_EXIT(LaunchWithAbsentPointer<CopyFirst>(), ExitedWithCode(1),
              "serial at ocean.c:[0-9]+ .in step.*lost leads to");
}

TEST(FactsDeathTest, ErrorNamesBothClauses) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  int a[4] = {};
  Begin(SiteBuilder(accx_site_data).Add({"a[0:2]", accx_item_create}, {a, 8}));
  EXPECT_EXIT(Begin(SiteBuilder(accx_site_data)
                        .Add({"whole", accx_item_present}, {a, 16})),
              ExitedWithCode(1), "present of whole .*overlaps:  a.0:2. ");
  accx_region_end();
}

TEST(FactsTest, DeclaredTargetLastsUntilItIsFreed) {
  int* pointer = nullptr;
  acc_copyin(&pointer, sizeof pointer);
  const auto directive = [&](accx_site_kind kind, accx_item_kind item) {
    constexpr int kFlags = accx_item_has_pointer | accx_item_finalize;
    Execute(SiteBuilder(kind).Add({"u", static_cast<uint8_t>(item), 0, kFlags},
                                  {pointer, 400, &pointer, 8}));
  };
  pointer = static_cast<int*>(std::malloc(400));
  directive(accx_site_declared_changed, accx_item_create);
  directive(accx_site_declared_changed, accx_item_create);
  directive(accx_site_enter_data, accx_item_create);
  directive(accx_site_exit_data, accx_item_delete);
  size_t structured = 0;
  ASSERT_TRUE(accx_get_counts(pointer, &structured, nullptr));
  EXPECT_EQ(structured, 1);
  EXPECT_EQ(OnDevice(pointer), acc_deviceptr(pointer));

  accx_freeing(pointer);
  EXPECT_FALSE(acc_is_present(pointer, 1));
  std::free(pointer);
  pointer = nullptr;
  directive(accx_site_declared_changed, accx_item_create);
  EXPECT_EQ(OnDevice(pointer), nullptr);
  acc_delete(&pointer, sizeof pointer);
}

TEST(FactsTest, MemoryMayEndInsideTheRegionThatHoldsIt) {
  int a[4] = {1};
  Begin(SiteBuilder(accx_site_data).Add({"a", accx_item_copyout}, {a, 16}));
  accx_expiring(a, sizeof a);
  EXPECT_FALSE(Execute(SiteBuilder(accx_site_is_present)
                           .Add({"a", accx_item_present}, {a, 16})));
  accx_region_end();
  EXPECT_EQ(a[0], 1);
}

TEST(FactsTest, HostDataMovesACellAsFarAsItsAnchor) {
  int a[4] = {};
  int* const device = static_cast<int*>(acc_create(&a[2], 8));
  int absent = 0;
  Pointers cells = {a, &absent};
  constexpr int kFlags = accx_item_if_present;
  Execute(SiteBuilder(accx_site_host_data)
              .Add({"a", accx_item_translate, 0, kFlags}, {&cells.p, &a[2]})
              .Add({"b", accx_item_translate, 0, kFlags}, {&cells.q, &absent}));
  EXPECT_EQ(cells.p + 2, device);
  EXPECT_EQ(cells.q, &absent);
  acc_delete(&a[2], 8);
}

}  // namespace
}  // namespace libacc::facts
