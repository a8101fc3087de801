// Runs on the emulated device.

#include <sys/mman.h>

#include <array>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "include/accx.h"
#include "include/openacc.h"

namespace {

using ::testing::ElementsAre;
using ::testing::ExitedWithCode;

TEST(ApiTest, AddressThatIsGivenOutLaterShowsTheDeferredCopies) {
  int target = 7;
  int* pointer = &target;
  accx_copyin_without_result(static_cast<void*>(&pointer), sizeof pointer);
  accx_copyin_without_result(&target, sizeof target);
  acc_attach(reinterpret_cast<void**>(&pointer));
  target = 0;
  EXPECT_EQ(**static_cast<int**>(acc_deviceptr(static_cast<void*>(&pointer))),
            7);
  acc_delete(static_cast<void*>(&pointer), sizeof pointer);
  acc_delete(&target, sizeof target);
}

TEST(ApiTest, RoutinesHoldTheDynamicCount) {
  int a = 0;
  accx_create_without_result(&a, sizeof a);
  EXPECT_EQ(acc_hostptr(acc_create(&a, sizeof a)), &a);
  size_t structured = 1;
  size_t dynamic = 0;
  ASSERT_TRUE(accx_get_counts(&a, &structured, &dynamic));
  EXPECT_EQ(structured, 0);
  EXPECT_EQ(dynamic, 2);
  acc_delete_finalize(&a, sizeof a);
  EXPECT_FALSE(acc_is_present(&a, 0));
}

TEST(ApiTest, SectionRunsBackwardsWithGaps) {
  std::array a = {1, 2, 3, 4, 5};
  acc_copyin(a.data(), sizeof a);
  a.fill(0);
  const accx_section section = {a.data(), sizeof(int), 1, {{5, 4, 2, -3}}};
  accx_update_self(&section, acc_async_sync);
  EXPECT_THAT(a, ElementsAre(0, 2, 0, 0, 5));
  acc_delete(a.data(), sizeof a);
}

TEST(ApiDeathTest, CopyInRefusesBadMemoryWithOrWithoutItsResult) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  constexpr size_t kPage = 4096;
  auto* const pages = static_cast<char*>(
      mmap(nullptr, 2 * kPage, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + kPage, kPage, PROT_NONE), 0);
  void* const device = acc_copyin(pages, 8);
  EXPECT_EXIT(accx_copyin_without_result(pages + kPage - 4, 8),
              ExitedWithCode(1), "acc_copyin.*can't read");
  EXPECT_EXIT(accx_create_without_result(device, 8), ExitedWithCode(1),
              "acc_create.*device memory");
  EXPECT_EXIT(acc_copyin(pages + kPage, 8), ExitedWithCode(1), "can't read");
  acc_delete(pages, 8);
}

}  // namespace
