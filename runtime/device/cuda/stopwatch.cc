#include "runtime/device/cuda/stopwatch.h"

#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <set>
#include <utility>

namespace libacc {
namespace {

struct Stopwatches {
  const pid_t process = getpid();
  std::mutex mutex;
  std::set<Stopwatch*> all;
};

Stopwatches& TheStopwatches() {
  static auto* const stopwatches = new Stopwatches;
  return *stopwatches;
}

}  // namespace

Stopwatch::Stopwatch(const CudaContext& context) : context_(context) {
  // This runs before the driver's own handler, which was registered earlier.
  [[maybe_unused]] static const int kOnce = std::atexit(ReadAllAtExit);
  const std::lock_guard lock(TheStopwatches().mutex);
  TheStopwatches().all.insert(this);
}

Stopwatch::~Stopwatch() {
  const std::lock_guard lock(TheStopwatches().mutex);
  TheStopwatches().all.erase(this);
  ReadPassed();
  for (const Lap lap : running_) {
    spare_.insert(spare_.end(), {lap.start, lap.end});
  }
  for (const CUevent event : spare_) context_.driver().cuEventDestroy(event);
}

absl::Status Stopwatch::Time(CUstream stream,
                             absl::FunctionRef<absl::Status()> launch) {
  // Reading in batches keeps the driver's calls off most launches.
  constexpr size_t kBatch = 32;
  const std::lock_guard lock(mutex_);
  const int weight = WeightOfNext();
  const CUevent start = weight > 0 ? Record(stream) : nullptr;
  absl::Status status = launch();
  if (start == nullptr) return status;
  if (const CUevent end = Record(stream)) {
    running_.push_back({start, end, weight});
  } else {
    spare_.push_back(start);
  }
  if (running_.size() % kBatch == 0) ReadPassed();
  return status;
}

void Stopwatch::ReadAllAtExit() {
  if (getpid() != TheStopwatches().process) return;
  const std::lock_guard all(TheStopwatches().mutex);
  for (Stopwatch* const stopwatch : TheStopwatches().all) {
    const std::lock_guard lock(stopwatch->mutex_);
    if (stopwatch->context_.MakeCurrent().ok()) stopwatch->ReadPassed();
  }
}

int Stopwatch::WeightOfNext() {
  constexpr int64_t kShortNanoseconds = 100'000;
  constexpr int kStride = 17;  // A prime, to stay out of step with the program.
  const bool is_short =
      time_->nanoseconds < kShortNanoseconds * time_->launches;
  if (++untimed_ < kStride && is_short) return 0;
  return std::exchange(untimed_, 0);
}

CUevent Stopwatch::Record(CUstream stream) {
  const Driver& driver = context_.driver();
  if (spare_.empty()) {
    CUevent made = nullptr;
    if (driver.cuEventCreate(&made, CU_EVENT_DEFAULT) != CUDA_SUCCESS) {
      return nullptr;
    }
    spare_.push_back(made);
  }
  const CUevent event = spare_.back();
  if (driver.cuEventRecord(event, stream) != CUDA_SUCCESS) return nullptr;
  spare_.pop_back();
  return event;
}

void Stopwatch::ReadPassed() {
  for (; !running_.empty(); running_.pop_front()) {
    const auto [start, end, weight] = running_.front();
    float milliseconds = 0;
    if (context_.driver().cuEventElapsedTime(&milliseconds, start, end) !=
        CUDA_SUCCESS) {
      return;
    }
    time_->nanoseconds += weight * std::llround(milliseconds * 1e6);
    time_->launches += weight;
    spare_.insert(spare_.end(), {start, end});
  }
}

}  // namespace libacc
