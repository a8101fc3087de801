#include "runtime/device/cuda/geometry.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_format.h"

namespace libacc {
namespace {

// A worker of several warps takes one of a block's 16 barriers, and the gang
// as a whole takes another.
constexpr int kMaxWideWorkers = 15;

int DefaultWorkers(int vector_length, const KernelLimits& limits) {
  const int workers = std::max(1, limits.filling_block_size / vector_length);
  return vector_length > kWarpSize ? std::min(workers, kMaxWideWorkers)
                                   : workers;
}

int DefaultGangs(const KernelLimits& limits) {
  return std::max(
      1, 2 * limits.filling_blocks * (limits.filling_block_size / kWarpSize));
}

absl::Status NotPositive(const char* clause, int size) {
  return absl::InvalidArgumentError(
      absl::StrFormat("%s is %d, but must be positive", clause, size));
}

}  // namespace

Geometry Overlay(Geometry first, Geometry second) {
  const auto either = [](int a, int b) { return a != 0 ? a : b; };
  return {either(first.gangs, second.gangs),
          either(first.workers, second.workers),
          either(first.vector_length, second.vector_length)};
}

absl::StatusOr<Geometry> CompleteGeometry(Geometry geometry,
                                          const KernelLimits& limits) {
  auto& [gangs, workers, vector_length] = geometry;
  if (gangs < 0) return NotPositive("num_gangs", gangs);
  if (workers < 0) return NotPositive("num_workers", workers);
  if (vector_length < 0) return NotPositive("vector_length", vector_length);

  if (vector_length == 0) vector_length = kWarpSize;
  if (workers == 0) workers = DefaultWorkers(vector_length, limits);
  if (gangs == 0) gangs = DefaultGangs(limits);

  if (int64_t{workers} * vector_length > limits.max_threads_per_block) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "num_workers(%d) times vector_length(%d) is more than the %d threads "
        "that this kernel can have in a gang on this GPU; lower one of them",
        workers, vector_length, limits.max_threads_per_block));
  }
  if (vector_length > kWarpSize && workers > kMaxWideWorkers) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "num_workers(%d) is more than the %d that a GPU has barriers for with "
        "vector_length(%d); use fewer workers, or vector_length(32)",
        workers, kMaxWideWorkers, vector_length));
  }
  return geometry;
}

}  // namespace libacc
