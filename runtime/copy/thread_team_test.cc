#include "runtime/copy/thread_team.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "gtest/gtest.h"

namespace libacc {
namespace {

// Runs `task` once on a helper, by keeping the caller busy until then.
void OnAHelper(ThreadTeam& team, absl::FunctionRef<void()> task) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> started = 0;
  team.ParallelFor(2, 2, [&](size_t) {
    ++started;
    while (started < 2) std::this_thread::yield();
    if (std::this_thread::get_id() != caller) task();
  });
}

void ExpectEachTaskRunsOnce(ThreadTeam& team) {
  for (size_t count = 0; count < 200; ++count) {
    std::vector<int> runs(count);
    team.ParallelFor(count, 4, [&](size_t i) { ++runs[i]; });
    ASSERT_EQ(runs, std::vector<int>(count, 1));
  }
}

TEST(ThreadTeamTest, RunsEachTaskOnceEvenForRivalCallers) {
  ThreadTeam team(4);
  const std::jthread rival([&] { ExpectEachTaskRunsOnce(team); });
  ExpectEachTaskRunsOnce(team);
}

TEST(ThreadTeamTest, GoesByTheAffinityMask) {
  std::jthread([] {
    cpu_set_t one = {};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    EXPECT_EQ(ThreadTeam(0).size(), 1);
  });
}

TEST(ThreadTeamTest, HelpersBlockSignals) {
  ThreadTeam team(2);
  sigset_t blocked;
  OnAHelper(team, [&] { pthread_sigmask(SIG_BLOCK, nullptr, &blocked); });
  EXPECT_TRUE(sigismember(&blocked, SIGUSR1));
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  EXPECT_FALSE(sigismember(&blocked, SIGUSR1));
}

TEST(ThreadTeamTest, HelpersFallAsleepAndWakeAgain) {
  ThreadTeam team(2);
  pid_t helper = 0;
  OnAHelper(team, [&] { helper = gettid(); });
  const std::string path =
      "/proc/self/task/" + std::to_string(helper) + "/stat";
  std::string state;
  for (int tries = 0; state != "S" && tries < 30000; ++tries) {
    usleep(1000);
    std::ifstream(path) >> state >> state >> state;  // The third field.
  }
  EXPECT_EQ(state, "S");
  OnAHelper(team, [&] { EXPECT_EQ(gettid(), helper); });
}

#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
TEST(ThreadTeamTest, WorksAloneIfNoThreadCanStart) {
  pthread_attr_t usual;
  pthread_attr_t impossible;
  pthread_getattr_default_np(&usual);
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, size_t{1} << 60);
  ASSERT_EQ(pthread_setattr_default_np(&impossible), 0);
  ThreadTeam team(4);
  ExpectEachTaskRunsOnce(team);
  pthread_setattr_default_np(&usual);
}
#endif

}  // namespace
}  // namespace libacc
