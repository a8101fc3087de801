#include "runtime/copy/thread_team.h"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <csignal>

namespace libacc {
namespace {

// More threads than this gain nothing: the link is the limit.
constexpr int kMostThreads = 12;
constexpr std::chrono::microseconds kLingerTime{250};

// Where the latest loop's caller runs. The scheduler may wake a helper there,
// and one that lingered would keep the caller from its own core.
constinit std::atomic<int> callers_core = -1;

int AllowedCores() {
  // The kernel refuses a set that is smaller than its own.
  cpu_set_t sets[8];
  if (sched_getaffinity(0, sizeof(sets), sets) != 0) return 1;
  return CPU_COUNT_S(sizeof(sets), sets);
}

}  // namespace

ThreadTeam::ThreadTeam(int size)
    : size_(size > 0 ? size : std::min(AllowedCores(), kMostThreads)) {}

ThreadTeam::~ThreadTeam() {
  {
    const std::lock_guard lock(mutex_);
    ending_ = true;
  }
  wake_.notify_all();
  for (const pthread_t helper : helpers_) pthread_join(helper, nullptr);
}

void ThreadTeam::ParallelFor(size_t count, int threads, Task task) {
  threads = static_cast<int>(std::min<size_t>(std::min(threads, size_), count));
  if (threads <= 1 || taken_.exchange(true)) {
    for (size_t i = 0; i < count; ++i) task(i);
    return;
  }
  task_ = &task;
  count_ = count;
  unfinished_ = count;
  unclaimed_ = count;
  Recruit(threads - 1);
  RunTasks();
  while (unfinished_ != 0) sched_yield();
  taken_ = false;
}

void ThreadTeam::Alert(int threads) {
  if (threads <= 1 || taken_.exchange(true)) return;
  Recruit(std::min(threads, size_) - 1);
  taken_ = false;
}

void ThreadTeam::Recruit(int helpers) {
  callers_core = sched_getcpu();
  int to_wake = 0;
  int to_start = 0;
  {
    const std::lock_guard lock(mutex_);
    const int missing = std::max(helpers - awake_, 0);
    to_wake = std::min(missing, static_cast<int>(helpers_.size()) - awake_);
    to_start = missing - to_wake;
    awake_ += to_wake;
    wakeups_ += to_wake;
  }
  for (; to_wake > 0; --to_wake) wake_.notify_one();
  for (; to_start > 0 && !cannot_start_; --to_start) {
    cannot_start_ = !StartHelper();
  }
}

bool ThreadTeam::StartHelper() {
  // The program's handlers expect to run on the program's threads. A fault
  // can't be blocked, though: the kernel would kill the process instead.
  sigset_t blocked;
  sigset_t callers;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &blocked, &callers);
  pthread_t helper;
  const int error = pthread_create(
      &helper, nullptr,
      [](void* team) -> void* {
        static_cast<ThreadTeam*>(team)->Help();
        return nullptr;
      },
      this);
  pthread_sigmask(SIG_SETMASK, &callers, nullptr);
  if (error != 0) return false;

  pthread_setname_np(helper, "libacc-copy");
  helpers_.push_back(helper);
  const std::lock_guard lock(mutex_);
  ++awake_;
  return true;
}

void ThreadTeam::Help() {
  do {
    RunTasks();
  } while (Linger() || Sleep());
}

void ThreadTeam::RunTasks() {
  size_t left = unclaimed_;
  while (left != 0) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    (*task_)(count_ - left);
    --unfinished_;
    left = unclaimed_;
  }
}

bool ThreadTeam::Linger() const {
  const auto end = std::chrono::steady_clock::now() + kLingerTime;
  while (unclaimed_ == 0) {
    if (std::chrono::steady_clock::now() > end ||
        sched_getcpu() == callers_core) {
      return false;
    }
    sched_yield();  // Other processes may share the core.
  }
  return true;
}

bool ThreadTeam::Sleep() {
  std::unique_lock lock(mutex_);
  if (unclaimed_ != 0) return true;  // Recruit counted this thread as awake.
  --awake_;
  wake_.wait(lock, [this] { return wakeups_ > 0 || ending_; });
  --wakeups_;
  return !ending_;
}

}  // namespace libacc
