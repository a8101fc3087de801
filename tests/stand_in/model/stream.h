// Contexts, streams, and the order in which their work runs.
//
// Nothing runs when it is submitted. An operation runs on the thread that
// first has to wait for it, after exactly the operations that CUDA orders
// before it. A missing dependency therefore gives a wrong result every time.
//
// Everything here is called with the driver's lock held.

#ifndef TESTS_STAND_IN_MODEL_STREAM_H_
#define TESTS_STAND_IN_MODEL_STREAM_H_

#include <cuda.h>

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace libacc::stand_in {

struct Stream;

// The moment at which a stream has completed `count` operations.
struct Milestone {
  std::shared_ptr<Stream> stream;
  uint64_t count = 0;
};

struct Operation {
  // Device work; an error poisons the context. Skipped once it is poisoned.
  std::function<CUresult()> run;
  // Runs without the driver's lock, and is told the context's state.
  std::function<void(CUresult)> call_host;
  std::vector<Milestone> after;
};

struct Context {
  int device = 0;
  bool active = false;
  int retain_count = 0;  // Of a primary context.
  CUresult poison = CUDA_SUCCESS;
  std::map<CUlimit, size_t> limits;
  bool has_fixed_heap = false;  // A kernel that calls malloc was launched.
  std::shared_ptr<Stream> default_stream;
  // The end of the last synchronous copy, which may have returned early.
  std::optional<Milestone> synchronous_copy;
  // The streams that have work left, whether or not their handle still exists.
  std::vector<std::shared_ptr<Stream>> busy_streams;
};

struct Stream {
  enum class Kind { kDefault, kBlocking, kNonBlocking };

  Context* context = nullptr;
  Kind kind = Kind::kDefault;
  std::deque<Operation> queue;
  uint64_t completed = 0;
  int idle_polls = 0;
  bool in_host_call = false;  // The head of the queue is running.
};

// The moment at which all that `stream` holds now has completed.
Milestone End(const std::shared_ptr<Stream>& stream);

class Scheduler {
 public:
  explicit Scheduler(std::mutex& driver_lock) : driver_lock_(driver_lock) {}

  // Whether this thread is in a host function, which may not call CUDA.
  static bool InHostCall();

  // Queues `operation`, ordered against the legacy default stream as in CUDA.
  Milestone Submit(const std::shared_ptr<Stream>& stream, Operation operation);

  // Each returns the state of the context afterwards.
  CUresult Wait(const Milestone& milestone);
  CUresult WaitForAll(Context& context);

  // Every `polls_per_step` calls, runs half of the operations that are left. So
  // polling gets there, and yet sees CUDA_ERROR_NOT_READY first.
  CUresult Poll(const Milestone& milestone, int polls_per_step);

 private:
  void RunHead(const std::shared_ptr<Stream>& stream);
  void CallHost(Stream& stream, const std::function<void(CUresult)>& call);

  std::mutex& driver_lock_;
  std::condition_variable_any host_call_ended_;
};

}  // namespace libacc::stand_in

#endif  // TESTS_STAND_IN_MODEL_STREAM_H_
