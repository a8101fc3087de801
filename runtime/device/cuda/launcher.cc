#include "runtime/device/cuda/launcher.h"

#include <cstddef>
#include <cstdlib>

#include "runtime/base/status.h"

namespace libacc {
namespace {

// A kernel that runs on hundreds of queues should not take the whole quota.
constexpr size_t kMaxGraphsPerKernel = 8;

// Nsight Systems, which attaches through this variable, would show a graph
// without its kernel's name.
bool IsProfilerAttached() {
  return std::getenv("CUDA_INJECTION64_PATH") != nullptr;
}

// A program may record a queue's stream into a graph of its own. The driver
// records a plain launch there, and refuses a graph's.
bool MayBeCapturing(const Driver& driver, CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return stream != nullptr &&
         (driver.cuStreamIsCapturing(stream, &status) != CUDA_SUCCESS ||
          status != CU_STREAM_CAPTURE_STATUS_NONE);
}

// Making a graph, or reading an event, would spoil the program's capture of any
// other stream, unless the thread is in this mode.
class RelaxedCaptureMode {
 public:
  explicit RelaxedCaptureMode(const Driver& driver) : driver_(driver) {
    driver_.cuThreadExchangeStreamCaptureMode(&mode_);
  }
  ~RelaxedCaptureMode() { driver_.cuThreadExchangeStreamCaptureMode(&mode_); }
  RelaxedCaptureMode(const RelaxedCaptureMode&) = delete;
  RelaxedCaptureMode& operator=(const RelaxedCaptureMode&) = delete;

 private:
  const Driver& driver_;
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

}  // namespace

Launcher::Launcher(const CudaContext& context, GraphQuota* quota, bool is_timed)
    : context_(context),
      quota_(context.driver().has_graphs && !IsProfilerAttached() ? quota
                                                                  : nullptr),
      stopwatch_(is_timed && context.driver().has_graphs
                     ? std::make_unique<Stopwatch>(context)
                     : nullptr) {}

absl::Status Launcher::Launch(CudaStream& stream, const KernelLaunch& launch) {
  RETURN_IF_ERROR(context_.MakeCurrent());
  if (stopwatch_ == nullptr ||
      MayBeCapturing(context_.driver(), stream.handle())) [[likely]] {
    return Start(stream, launch);
  }
  const RelaxedCaptureMode relaxed(context_.driver());
  return stopwatch_->Time(stream.handle(),
                          [&] { return Start(stream, launch); });
}

absl::Status Launcher::Start(CudaStream& stream, const KernelLaunch& launch) {
  // A graph is slower than a plain launch to start behind a copy engine's work.
  if (quota_ != nullptr && !stream.TakeCopyMark()) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    Graph* const graph = lock ? GraphFor(stream.handle(), launch) : nullptr;
    if (graph != nullptr && graph->Set(launch)) {
      return graph->Launch(stream.handle());
    }
  }
  return CUDA_CALL(context_.driver(), cuLaunchKernel, launch.function,
                   launch.blocks, 1, 1, launch.threads[0], launch.threads[1],
                   launch.threads[2], 0, stream.handle(),
                   launch.parameters().data(), nullptr);
}

Graph* Launcher::GraphFor(CUstream stream, const KernelLaunch& launch) {
  const Driver& driver = context_.driver();
  if (MayBeCapturing(driver, stream)) return nullptr;
  for (const auto& [its_stream, graph] : graphs_) {
    if (its_stream == stream) return graph.get();
  }
  if (graphs_.size() == kMaxGraphsPerKernel ||
      plain_launches_++ < kLaunchesBeforeGraph) {
    return nullptr;
  }
  plain_launches_ = 0;
  const RelaxedCaptureMode relaxed(driver);
  std::unique_ptr<Graph> graph = Graph::Create(driver, *quota_, launch);
  if (graph == nullptr) return nullptr;
  return graphs_.emplace_back(stream, std::move(graph)).second.get();
}

}  // namespace libacc
