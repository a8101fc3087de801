// Graphs, as far as a single kernel needs them.

#include <cuda.h>

#include <memory>

#include "tests/stand_in/api/driver.h"
#include "tests/stand_in/api/kernels.h"

namespace libacc::stand_in {
namespace {

CUgraphNode NodeOf(const Graph& graph) {
  return reinterpret_cast<CUgraphNode>(graph.source);
}

}  // namespace

extern "C" {

CUresult cuGraphCreate(CUgraph* handle, unsigned flags) {
  return InContext(__func__, [&](Driver& driver) {
    if (handle == nullptr || flags != 0) return CUDA_ERROR_INVALID_VALUE;
    auto graph = std::make_shared<Graph>(Graph{&Driver::Current()});
    return Give(handle, graph->source = driver.graphs.Add(graph));
  });
}

CUresult cuGraphDestroy(CUgraph handle) {
  return InContext(
      __func__, [&](Driver& driver) { return driver.graphs.Remove(handle); });
}

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph handle,
                              const CUgraphNode* /*dependencies*/, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* launch) {
  return InContext(__func__, [&](Driver& driver) {
    const std::shared_ptr<Graph> graph = driver.graphs.Find(handle);
    if (graph == nullptr || launch == nullptr) return CUDA_ERROR_INVALID_VALUE;
    if (count != 0 || graph->launch != nullptr) return CUDA_ERROR_NOT_SUPPORTED;
    const CUresult prepared = Prepare(driver, *launch, *graph);
    return prepared == CUDA_SUCCESS ? Give(node, NodeOf(*graph)) : prepared;
  });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph handle,
                                     unsigned long long flags) {
  return InContext(__func__, [&](Driver& driver) {
    const std::shared_ptr<Graph> graph = driver.graphs.Find(handle);
    if (graph == nullptr || executable == nullptr) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    if (flags != 0 || graph->launch == nullptr) return CUDA_ERROR_NOT_SUPPORTED;
    return Give(executable,
                driver.executable_graphs.Add(std::make_shared<Graph>(*graph)));
  });
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  return InContext(__func__, [&](Driver& driver) {
    return driver.executable_graphs.Remove(executable);
  });
}

// The node must still be in the graph that `executable` was made from.
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable,
                                        CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* launch) {
  return InContext(__func__, [&](Driver& driver) {
    const auto graph = driver.executable_graphs.Find(executable);
    if (graph == nullptr || launch == nullptr || node != NodeOf(*graph) ||
        driver.graphs.Find(graph->source) == nullptr) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    return Prepare(driver, *launch, *graph);
  });
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  return InContext(__func__, [&](Driver& driver) {
    const auto graph = driver.executable_graphs.Find(executable);
    return graph == nullptr ? CUDA_ERROR_INVALID_VALUE
                            : Start(driver, *graph, stream);
  });
}

}  // extern "C"
}  // namespace libacc::stand_in
