// Random lookups in AddressIndex, and in the container that it stands in for.

#include <cstdint>
#include <iterator>

#include "absl/container/btree_map.h"
#include "benchmark/benchmark.h"
#include "runtime/present/address_index.h"

namespace libacc {
namespace {

constexpr uintptr_t kSpacing = 256;

template <typename Find>
void LookUp(benchmark::State& state, Find find) {
  const uint64_t span = state.range(0) * kSpacing;
  uint32_t random = 1;
  while (state.KeepRunning()) {
    random = random * 1664525 + 1013904223;
    benchmark::DoNotOptimize(find(random * span >> 32));
  }
}

void InAddressIndex(benchmark::State& state) {
  AddressIndex<void> index;
  for (int i = 0; i < state.range(0); ++i) index.Insert(i * kSpacing, &state);
  LookUp(state, [&](uintptr_t key) { return index.Search(key); });
}

void InBtree(benchmark::State& state) {
  absl::btree_map<uintptr_t, void*> map;
  for (int i = 0; i < state.range(0); ++i) map[i * kSpacing] = &state;
  LookUp(state, [&](uintptr_t key) {
    return std::prev(map.upper_bound(key))->second;
  });
}

BENCHMARK(InAddressIndex)->Arg(1000)->Arg(50000)->Arg(1000000);
BENCHMARK(InBtree)->Arg(1000)->Arg(50000)->Arg(1000000);

}  // namespace
}  // namespace libacc
