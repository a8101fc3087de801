// Hands the launches of one kernel to the driver.

#ifndef RUNTIME_DEVICE_CUDA_LAUNCHER_H_
#define RUNTIME_DEVICE_CUDA_LAUNCHER_H_

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "runtime/device/cuda/context.h"
#include "runtime/device/cuda/graph.h"
#include "runtime/device/cuda/stopwatch.h"
#include "runtime/device/cuda/stream.h"

namespace libacc {

// The driver starts a graph of one kernel in about half the time that it takes
// to launch the kernel, even if the graph first needs new parameters. So a
// kernel that is launched often gets a graph for each stream: one graph on two
// streams would make them wait for each other. Whenever a graph is no help or
// can't be had, the launch is a plain one. Thread-safe.
class Launcher {
 public:
  // By then the launches have lost as much time as a graph takes to make.
  static constexpr int kLaunchesBeforeGraph = 16;

  // With a null `quota` it makes no graphs.
  Launcher(const CudaContext& context, GraphQuota* quota, bool is_timed);

  // Null unless it is timed.
  const SharedKernelTime* time() const {
    return stopwatch_ != nullptr ? &stopwatch_->time() : nullptr;
  }

  absl::Status Launch(CudaStream& stream, const KernelLaunch& launch);

 private:
  absl::Status Start(CudaStream& stream, const KernelLaunch& launch);
  // Null if the launch is to be a plain one. Requires `mutex_`.
  Graph* GraphFor(CUstream stream, const KernelLaunch& launch);

  const CudaContext& context_;
  GraphQuota* const quota_;
  const std::unique_ptr<Stopwatch> stopwatch_;

  std::mutex mutex_;  // Guards the rest. A thread that finds it taken goes on.
  int plain_launches_ = 0;  // Since the last attempt at a graph.
  std::vector<std::pair<CUstream, std::unique_ptr<Graph>>> graphs_;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_LAUNCHER_H_
