#include "runtime/device/cuda/geometry.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"

namespace libacc {
namespace {

// A worker of several warps takes one of a block's 16 barriers, and the gang
// as a whole takes another.
constexpr int kMaxWideWorkers = 15;

// Many small gangs even out the load, and keep those that run at one time close
// together in memory. But starting one costs about as much as a short
// iteration.
constexpr int kShortIterationsPerGang = 8;
// A tuned loop starts sooner, and has more in an iteration.
constexpr int kTunedIterationsPerGang = 2;
// GCC counts the threads in an int.
constexpr int kMostTunedThreads = 1 << 28;

// Gangs that update one address at their end do so one after another. So g of
// them take as long as n / g iterations and g updates, which is least where g
// is the square root of n times the updates that fit in one iteration's time.
constexpr double kAtomicsPerIteration = 40;
constexpr double kTurnsPerIteration = 0.3;
// Guesses, for when the code doesn't tell.
constexpr double kLongIteration = 32;
constexpr int64_t kTypicalShares = 1 << 19;

// A multiprocessor holds two to four times as many warps as blocks.
constexpr int kMaxGangsPerBlock = 4;

int WorkersIn(int threads, int vector_length) {
  const int workers = std::max(1, threads / vector_length);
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

// Each quarter of a multiprocessor has its own registers, for its share of the
// warps, and deals them out in eights.
int RegistersPerThread(int threads) {
  constexpr int kRegistersPerQuarter = 16384;
  const int warps = static_cast<int>(DivideUp(threads, 4 * kWarpSize));
  return kRegistersPerQuarter / (warps * kWarpSize) / 8 * 8;
}

Geometry FitWorkers(Geometry geometry, const KernelLimits& limits) {
  geometry.workers = std::min(
      geometry.workers, WorkersIn(limits.max_threads_per_block,
                                  std::max(geometry.vector_length, kWarpSize)));
  return geometry;
}

absl::StatusOr<Geometry> CompleteGeometry(Geometry geometry,
                                          const KernelLimits& limits) {
  auto& [gangs, workers, vector_length] = geometry;
  if (gangs < 0) return NotPositive("num_gangs", gangs);
  if (workers < 0) return NotPositive("num_workers", workers);
  if (vector_length < 0) return NotPositive("vector_length", vector_length);

  if (vector_length == 0) vector_length = kWarpSize;
  if (workers == 0)
    workers = WorkersIn(limits.filling_block_size, vector_length);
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

GangChooser::GangChooser(const ptx::KernelFacts& facts,
                         const KernelLimits& limits)
    : contention_(facts.contention),
      long_iterations_(facts.long_iterations),
      has_tuned_loops_(facts.has_tuned_loops),
      resident_threads_(limits.filling_blocks * limits.filling_block_size) {
  const int most = DefaultGangs(limits);
  for (int divisor = 1; divisor <= most / divisor; ++divisor) {
    if (most % divisor == 0) {
      divisors_.insert(divisors_.end(), {divisor, most / divisor});
    }
  }
  std::ranges::sort(divisors_);
}

int64_t GangChooser::Fastest(std::optional<int64_t> useful,
                             int threads_per_gang) const {
  const int64_t resident = resident_threads_ / threads_per_gang;
  if (contention_ == ptx::Contention::kNone) {
    if (!useful) return divisors_.back();
    if (long_iterations_) return *useful;
    const int iterations =
        has_tuned_loops_ ? kTunedIterationsPerGang : kShortIterationsPerGang;
    return std::min(*useful,
                    std::max(resident, (*useful - 1) / iterations + 1));
  }
  const int64_t shares = std::max<int64_t>(1, useful.value_or(kTypicalShares));
  const double updates = contention_ == ptx::Contention::kAtomic
                             ? kAtomicsPerIteration
                             : kTurnsPerIteration;
  const double best = std::sqrt(static_cast<double>(shares) * updates *
                                (long_iterations_ ? kLongIteration : 1));
  return std::min({shares, resident, static_cast<int64_t>(best)});
}

int GangChooser::Choose(std::optional<int64_t> useful, int threads_per_gang,
                        absl::FunctionRef<bool()> has_room) const {
  const int most = has_tuned_loops_ ? kMostTunedThreads / threads_per_gang
                                    : ptx::KernelFacts::kMostGangs;
  const int gangs = static_cast<int>(
      std::min<int64_t>(Fastest(useful, threads_per_gang), most));
  if (has_tuned_loops_ && gangs < kMaxGangsPerBlock) return std::max(gangs, 1);
  if (has_tuned_loops_ || (gangs > divisors_.back() && has_room())) {
    return static_cast<int>(RoundUp(gangs, kMaxGangsPerBlock));
  }
  return *std::lower_bound(divisors_.begin(), divisors_.end() - 1, gangs);
}

int GangsPerBlock(Geometry geometry, const KernelLimits& limits) {
  if (geometry.workers != 1 || geometry.vector_length != kWarpSize) return 1;
  int count = kMaxGangsPerBlock;
  while (count > 1 && (geometry.gangs % count != 0 ||
                       geometry.gangs / count < limits.multiprocessors ||
                       count * kWarpSize > limits.max_threads_per_block)) {
    --count;
  }
  return count;
}

}  // namespace libacc
