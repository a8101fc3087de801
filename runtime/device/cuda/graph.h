// A CUDA graph that holds a single launch.

#ifndef RUNTIME_DEVICE_CUDA_GRAPH_H_
#define RUNTIME_DEVICE_CUDA_GRAPH_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "runtime/device/cuda/driver.h"

namespace libacc {

// A launch in the driver's terms.
struct KernelLaunch {
  // What the driver reads `block` and `packet` through.
  std::array<void*, 2> parameters() const {
    return {const_cast<CUdeviceptr*>(&block),
            const_cast<std::byte*>(packet.data())};
  }

  CUfunction function = nullptr;
  unsigned blocks = 0;
  std::array<unsigned, 3> threads = {};
  CUdeviceptr block = 0;
  absl::Span<const std::byte> packet;  // Empty for a kernel as GCC wrote it.
};

// The graphs that a device may still make. Each takes about 110 KiB of its
// memory; the pool's budget leaves room for them.
class GraphQuota {
 public:
  static constexpr int kMaxGraphs = 128;

  bool Take();
  void Return() { ++left_; }

 private:
  std::atomic<int> left_ = kMaxGraphs;
};

// Not thread-safe. Its context must be current.
class Graph {
 public:
  // Null if the quota is spent or the driver refuses.
  static std::unique_ptr<Graph> Create(const Driver& driver, GraphQuota& quota,
                                       const KernelLaunch& launch);
  ~Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // For another launch of the same function. Those that are queued keep their
  // values. After false the graph must be set again before it is launched.
  bool Set(const KernelLaunch& launch);
  // Runs after the graph's earlier launches, whatever their stream.
  absl::Status Launch(CUstream stream) const;

 private:
  Graph(const Driver& driver, GraphQuota& quota)
      : driver_(driver), quota_(quota) {}

  bool Holds(const KernelLaunch& launch) const;
  void Remember(const KernelLaunch& launch);

  const Driver& driver_;
  GraphQuota& quota_;
  CUgraph graph_ = nullptr;
  CUgraphNode node_ = nullptr;
  CUgraphExec executable_ = nullptr;

  KernelLaunch held_;  // Has no blocks if it is unknown.
  std::vector<std::byte> packet_;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_GRAPH_H_
