#include "runtime/base/thread_exit.h"

#include <gtest/gtest.h>
#include <pthread.h>

#include <thread>
#include <vector>

namespace libacc {
namespace {

template <int kAmount>
void Add(void* total) {
  *static_cast<int*>(total) += kAmount;
}

TEST(ThreadExitTest, EachCleanUpRunsOnceOnItsLatestObject) {
  int replaced = 0;
  int total = 0;
  std::thread([&] {
    AtThreadExit<Add<1>>(&replaced);
    AtThreadExit<Add<1>>(&total);
    AtThreadExit<Add<10>>(&total);
    EXPECT_EQ(total, 0);
  }).join();
  EXPECT_EQ(replaced, 0);
  EXPECT_EQ(total, 11);
}

TEST(ThreadExitTest, LeavesTheProgramsKeysAloneWhenNoneIsLeft) {
  std::vector<pthread_key_t> keys;
  for (pthread_key_t key{}; pthread_key_create(&key, nullptr) == 0;) {
    keys.push_back(key);
  }
  int total = 0;
  void* const in_first_key = pthread_getspecific(pthread_key_t{});
  AtThreadExit<Add<100>>(&total);
  EXPECT_EQ(pthread_getspecific(pthread_key_t{}), in_first_key);
  for (const pthread_key_t key : keys) pthread_key_delete(key);
}

}  // namespace
}  // namespace libacc
