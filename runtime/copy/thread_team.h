#ifndef RUNTIME_COPY_THREAD_TEAM_H_
#define RUNTIME_COPY_THREAD_TEAM_H_

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <vector>

#include "absl/functional/function_ref.h"

namespace libacc {

// Threads that help the caller with a loop.
//
// Helpers start when first needed, with the caller's affinity mask and with all
// signals but faults blocked. After a loop they stay awake just long enough to
// catch the next slice of the same copy, and then sleep. The caller works too
// and waits only for tasks that have begun, so a missing helper merely costs
// time.
class ThreadTeam {
 public:
  using Task = absl::FunctionRef<void(size_t index)>;

  // `size` counts the caller. 0 goes by the calling thread's affinity mask.
  explicit ThreadTeam(int size);
  ~ThreadTeam();

  int size() const { return size_; }

  // Runs task(0) to task(count - 1), on up to about `threads` threads. While
  // another thread has the team, the caller runs them alone.
  void ParallelFor(size_t count, int threads, Task task);
  // Wakes helpers for a loop that is about to come.
  void Alert(int threads);

 private:
  void Recruit(int helpers);
  bool StartHelper();
  void Help();
  void RunTasks();
  bool Linger() const;
  bool Sleep();  // False when the team ends.

  const int size_;

  // Whoever sets `taken_` may write the fields down to `cannot_start_`. Helpers
  // read the loop only between claiming a task and finishing it.
  std::atomic<bool> taken_ = false;
  const Task* task_ = nullptr;
  size_t count_ = 0;
  std::vector<pthread_t> helpers_;
  bool cannot_start_ = false;

  alignas(64) std::atomic<size_t> unclaimed_ = 0;
  alignas(64) std::atomic<size_t> unfinished_ = 0;

  alignas(64) std::mutex mutex_;
  std::condition_variable wake_;
  int awake_ = 0;    // Includes those with a wake-up on the way.
  int wakeups_ = 0;  // Sent and not yet taken.
  bool ending_ = false;
};

}  // namespace libacc

#endif  // RUNTIME_COPY_THREAD_TEAM_H_
