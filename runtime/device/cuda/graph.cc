#include "runtime/device/cuda/graph.h"

#include <cstring>

#include "absl/memory/memory.h"

namespace libacc {
namespace {

CUDA_KERNEL_NODE_PARAMS NodeFor(const KernelLaunch& launch, void** parameters) {
  return {.func = launch.function,
          .gridDimX = launch.blocks,
          .gridDimY = 1,
          .gridDimZ = 1,
          .blockDimX = launch.threads[0],
          .blockDimY = launch.threads[1],
          .blockDimZ = launch.threads[2],
          .kernelParams = parameters};
}

}  // namespace

bool GraphQuota::Take() {
  int left = left_;
  while (left > 0 && !left_.compare_exchange_weak(left, left - 1)) {
  }
  return left > 0;
}

std::unique_ptr<Graph> Graph::Create(const Driver& driver, GraphQuota& quota,
                                     const KernelLaunch& launch) {
  if (!quota.Take()) return nullptr;
  auto graph = absl::WrapUnique(new Graph(driver, quota));
  auto parameters = launch.parameters();
  const CUDA_KERNEL_NODE_PARAMS node = NodeFor(launch, parameters.data());
  if (driver.cuGraphCreate(&graph->graph_, 0) != CUDA_SUCCESS ||
      driver.cuGraphAddKernelNode(&graph->node_, graph->graph_, nullptr, 0,
                                  &node) != CUDA_SUCCESS ||
      driver.cuGraphInstantiateWithFlags(&graph->executable_, graph->graph_,
                                         0) != CUDA_SUCCESS) {
    return nullptr;
  }
  graph->Remember(launch);
  return graph;
}

Graph::~Graph() {
  if (executable_ != nullptr) driver_.cuGraphExecDestroy(executable_);
  if (graph_ != nullptr) driver_.cuGraphDestroy(graph_);
  quota_.Return();
}

bool Graph::Set(const KernelLaunch& launch) {
  if (Holds(launch)) return true;
  auto parameters = launch.parameters();
  const CUDA_KERNEL_NODE_PARAMS node = NodeFor(launch, parameters.data());
  if (driver_.cuGraphExecKernelNodeSetParams(executable_, node_, &node) !=
      CUDA_SUCCESS) {
    held_ = {};
    return false;
  }
  Remember(launch);
  return true;
}

absl::Status Graph::Launch(CUstream stream) const {
  return CUDA_CALL(driver_, cuGraphLaunch, executable_, stream);
}

// A function's packets all have one size.
bool Graph::Holds(const KernelLaunch& launch) const {
  return launch.blocks == held_.blocks && launch.threads == held_.threads &&
         launch.block == held_.block &&
         std::memcmp(launch.packet.data(), packet_.data(), packet_.size()) == 0;
}

void Graph::Remember(const KernelLaunch& launch) {
  packet_.assign(launch.packet.begin(), launch.packet.end());
  held_ = launch;
  held_.packet = packet_;
}

}  // namespace libacc
