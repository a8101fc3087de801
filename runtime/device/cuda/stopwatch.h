#ifndef RUNTIME_DEVICE_CUDA_STOPWATCH_H_
#define RUNTIME_DEVICE_CUDA_STOPWATCH_H_

#include <deque>
#include <mutex>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "runtime/base/kernel_time.h"
#include "runtime/device/cuda/context.h"

namespace libacc {

// Times the launches of one kernel on the GPU, with an event before and after
// each. Those cost more than a short kernel does, so of its launches only a
// sample is timed, each of which counts for several. It never waits: it reads
// those that have passed at a later launch, when it is destroyed, and at exit.
// A launch that can't be timed runs all the same. Thread-safe.
class Stopwatch {
 public:
  explicit Stopwatch(const CudaContext& context);
  ~Stopwatch();
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

  const SharedKernelTime& time() const { return time_; }

  // Requires that the context is current, and the stream not being captured.
  absl::Status Time(CUstream stream, absl::FunctionRef<absl::Status()> launch);

 private:
  struct Lap {
    CUevent start = nullptr;
    CUevent end = nullptr;
    int weight = 1;  // The launches that it stands for.
  };

  static void ReadAllAtExit();
  // These require `mutex_`.
  int WeightOfNext();  // 0 if it is not to be timed.
  CUevent Record(CUstream stream);
  void ReadPassed();

  const CudaContext& context_;
  const SharedKernelTime time_ = std::make_shared<KernelTime>();

  std::mutex mutex_;
  int untimed_ = 0;  // Launches since the last timed one.
  std::deque<Lap> running_;
  std::vector<CUevent> spare_;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_STOPWATCH_H_
