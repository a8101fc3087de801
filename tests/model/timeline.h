#ifndef TESTS_MODEL_TIMELINE_H_
#define TESTS_MODEL_TIMELINE_H_

#include <array>
#include <cstdint>
#include <vector>

#include "tests/model/program.h"
#include "tests/model/step.h"

namespace libacc::model {

// Knows which queued work may still be running, and so which operations would
// race with it. The model runs every operation at once; that is right for a
// program with no races, whatever the order in which the queues really run.
class Timeline {
 public:
  // `waiter` may be kSync, the host.
  void Wait(int waiter, int awaited);
  void WaitAll(int waiter);

  // False if the steps would race; the timeline must then be discarded. On
  // kSync, steps that move data or launch run after all earlier work.
  bool Add(int queue, const Steps& steps);

  bool IsIdle() const { return running_.empty(); }
  // Host memory that the host may not read yet.
  std::vector<Range> BeingDownloaded() const;

 private:
  // For each queue, the last of its operations that is known to come earlier.
  using Clock = std::array<uint64_t, kQueueCount>;

  struct Access {
    int storage;
    Range range;
    bool writes;
    int queue;
    uint64_t time;
  };

  bool Races(const Access& access, const Clock& clock) const;

  std::array<Clock, kQueueCount> clocks_{};
  std::vector<Access> running_;
};

}  // namespace libacc::model

#endif  // TESTS_MODEL_TIMELINE_H_
