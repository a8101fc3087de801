// What the pool and the queues cost on the host. The host device does no work
// of its own, so it leaves just that.

#include <algorithm>
#include <memory>
#include <random>
#include <vector>

#include "benchmark/benchmark.h"
#include "runtime/device/host/platform.h"
#include "runtime/memory/pool.h"

namespace libacc {
namespace {

constexpr QueueId kQueue{1};

class EmptyBatch final : public Batch {
 public:
  absl::Status Flush(Submission&) override { return absl::OkStatus(); }
  bool DownloadsInto(HostRange) const override { return false; }
};

struct Rig {
  void MakeBusy() {
    queues.Defer(kQueue, Effect::kWritesDevice, std::make_unique<EmptyBatch>())
        .IgnoreError();
  }
  DeviceRange Allocate(size_t bytes) {
    return {pool.Allocate(bytes).value(), bytes};
  }

  const std::unique_ptr<Device> device = CreateHostPlatform()->Open(0).value();
  Queues queues{*device};
  Pool pool{*device, queues, Settings()};
};

void AllocateAndFree(benchmark::State& state) {
  Rig rig;
  for (auto _ : state) rig.pool.Free(rig.Allocate(state.range(0)));
}
BENCHMARK(AllocateAndFree)->Arg(24)->Arg(4096)->Arg(8 << 20);

void AllocateAndFreeOnABusyQueue(benchmark::State& state) {
  Rig rig;
  rig.MakeBusy();
  for (auto _ : state) {
    rig.pool.FreeOn(kQueue, {rig.pool.AllocateOn(kQueue, 4096).value(), 4096});
  }
}
BENCHMARK(AllocateAndFreeOnABusyQueue);

enum class Order { kAsAllocated, kShuffled };

// An item is one allocation and one release, among that many blocks.
void FillAndEmpty(benchmark::State& state, Order order) {
  Rig rig;
  std::vector<DeviceRange> blocks(state.range(0));
  for (auto _ : state) {
    for (DeviceRange& block : blocks) block = rig.Allocate(48);
    if (order == Order::kShuffled) {
      state.PauseTiming();
      std::shuffle(blocks.begin(), blocks.end(), std::mt19937());
      state.ResumeTiming();
    }
    for (const DeviceRange block : blocks) rig.pool.Free(block);
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK_CAPTURE(FillAndEmpty, in_order, Order::kAsAllocated)
    ->Arg(100'000)
    ->Arg(1'000'000);
BENCHMARK_CAPTURE(FillAndEmpty, shuffled, Order::kShuffled)
    ->Arg(100'000)
    ->Arg(1'000'000);

void Submit(benchmark::State& state, QueueId queue) {
  Rig rig;
  for (auto _ : state) {
    benchmark::DoNotOptimize(
        rig.queues.Submit(queue, [](Stream&) { return absl::OkStatus(); }));
  }
}
BENCHMARK_CAPTURE(Submit, sync, QueueId::kSync);
BENCHMARK_CAPTURE(Submit, async, kQueue);

void AppendToABatch(benchmark::State& state) {
  Rig rig;
  rig.MakeBusy();
  for (auto _ : state) {
    benchmark::DoNotOptimize(rig.queues.Append(kQueue, Effect::kWritesDevice,
                                               [](Batch&) { return true; }));
  }
}
BENCHMARK(AppendToABatch);

}  // namespace
}  // namespace libacc
