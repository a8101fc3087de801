#ifndef RUNTIME_BASE_BRIEF_MUTEX_H_
#define RUNTIME_BASE_BRIEF_MUTEX_H_

#include <sched.h>
#include <unistd.h>

#include <atomic>

namespace libacc {

// A mutex that every directive takes, mostly for nanoseconds. Its release is a
// plain store, which halves its cost beside std::mutex. In return nobody wakes
// a waiter: that yields for a while, and then naps.
class BriefMutex {
 public:
  void lock() {
    if (held_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
      LockSlowly();
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  [[gnu::noinline]] void LockSlowly() {
    constexpr int kYields = 200;
    constexpr useconds_t kNapMicroseconds = 50;
    for (int yields = 0; held_.load(std::memory_order_relaxed) ||
                         held_.exchange(true, std::memory_order_acquire);) {
      if (yields < kYields) {
        ++yields;
        sched_yield();
      } else {
        usleep(kNapMicroseconds);
      }
    }
  }

  std::atomic<bool> held_ = false;
};

}  // namespace libacc

#endif  // RUNTIME_BASE_BRIEF_MUTEX_H_
