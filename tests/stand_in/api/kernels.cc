// Kernels: their attributes, their occupancy, and launching them.

#include "tests/stand_in/api/kernels.h"

#include <cuda.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/stand_in/api/driver.h"
#include "tests/stand_in/ptx/grid.h"
#include "tests/stand_in/ptx/program.h"

namespace libacc::stand_in {
namespace {

int MaxThreads(const Driver& driver, const ptx::Function& kernel) {
  constexpr int kRegistersPerBlock = 65536;
  const int warps =
      kRegistersPerBlock / driver.settings.registers / ptx::kWarpSize;
  return std::min<int>(kMaxThreadsPerBlock,
                       kernel.max_threads.value_or(warps * ptx::kWarpSize));
}

template <typename Body>
CUresult OnKernel(std::string_view name, CUfunction handle, Body body) {
  return InContext(name, [&](Driver& driver) {
    const std::shared_ptr<Kernel> kernel = driver.kernels.Find(handle);
    return kernel == nullptr ? CUDA_ERROR_INVALID_HANDLE
                             : body(driver, *kernel);
  });
}

int BlocksPerMultiprocessor(uint64_t threads) {
  const uint64_t warps = (threads + ptx::kWarpSize - 1) / ptx::kWarpSize;
  return std::min<int>(kMaxBlocksPerMultiprocessor,
                       kMaxThreadsPerMultiprocessor / ptx::kWarpSize / warps);
}

bool IsValidGeometry(const Driver& driver, const ptx::Launch& launch) {
  const ptx::Dimensions& grid = launch.grid;
  const ptx::Dimensions& block = launch.block;
  return ptx::Volume(grid) > 0 && grid[0] <= INT_MAX &&
         grid[1] <= kMaxGridDimYZ && grid[2] <= kMaxGridDimYZ &&
         ptx::Volume(block) > 0 && block[2] <= kMaxBlockDimZ &&
         std::max(block[0], block[1]) <= kMaxThreadsPerBlock &&
         std::cmp_less_equal(ptx::Volume(block),
                             MaxThreads(driver, *launch.kernel)) &&
         launch.dynamic_shared_bytes <= kMaxSharedBytesPerBlock;
}

// The "extra" form: all parameters in one buffer, which must have their size.
bool ReadParameterBuffer(void** extra, std::vector<std::byte>& bytes) {
  const std::byte* buffer = nullptr;
  const size_t* size = nullptr;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer = static_cast<const std::byte*>(extra[1]);
    } else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) {
      size = static_cast<const size_t*>(extra[1]);
    } else {
      return false;
    }
  }
  if (buffer == nullptr || size == nullptr || *size != bytes.size()) {
    return false;
  }
  std::copy_n(buffer, bytes.size(), bytes.begin());
  return true;
}

bool ReadParameters(void** pointers, void** extra, ptx::Launch& launch) {
  std::vector<std::byte>& bytes = launch.parameters;
  bytes.resize(launch.kernel->parameter_bytes);
  if (extra != nullptr) {
    return pointers == nullptr && ReadParameterBuffer(extra, bytes);
  }
  for (const auto& [name, slot] : launch.kernel->parameters) {
    if (pointers == nullptr || *pointers == nullptr) return false;
    std::memcpy(&bytes[slot.offset], *pointers++, slot.bytes);
  }
  return true;
}

std::optional<int> Attribute(const Driver& driver, const Kernel& kernel,
                             CUfunction_attribute attribute) {
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return MaxThreads(driver, *kernel.function);
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
      return kernel.program->SharedBytesOf(*kernel.function);
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
      return driver.settings.registers;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
      return kernel.function->object->target;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
      return driver.settings.compute_capability;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
      return 0;
    default:
      return std::nullopt;
  }
}

}  // namespace

CUresult Prepare(Driver& driver, const CUDA_KERNEL_NODE_PARAMS& node,
                 Graph& graph) {
  const std::shared_ptr<Kernel> kernel = driver.kernels.Find(node.func);
  if (kernel == nullptr) return CUDA_ERROR_INVALID_HANDLE;
  ptx::Launch launch = {
      .program = kernel->program.get(),
      .kernel = kernel->function,
      .grid = {node.gridDimX, node.gridDimY, node.gridDimZ},
      .block = {node.blockDimX, node.blockDimY, node.blockDimZ},
      .dynamic_shared_bytes = node.sharedMemBytes,
      .heap_bytes = kernel->context->limits[CU_LIMIT_MALLOC_HEAP_SIZE]};
  if (!IsValidGeometry(driver, launch) ||
      !ReadParameters(node.kernelParams, node.extra, launch)) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  launch.max_resident_blocks =
      driver.settings.multiprocessors *
      BlocksPerMultiprocessor(ptx::Volume(launch.block));
  graph.function = node.func;
  graph.launch = std::make_shared<const ptx::Launch>(std::move(launch));
  return CUDA_SUCCESS;
}

CUresult Start(Driver& driver, const Graph& graph, CUstream stream_handle) {
  const std::shared_ptr<Kernel> kernel = driver.kernels.Find(graph.function);
  const std::shared_ptr<Stream> stream = driver.FindStream(stream_handle);
  if (kernel == nullptr || stream == nullptr ||
      stream->context != kernel->context ||
      kernel->context != &Driver::Current()) {
    return CUDA_ERROR_INVALID_HANDLE;
  }
  ++driver.usage.launches;
  if (kernel->program->Find("malloc") != nullptr) {
    kernel->context->has_fixed_heap = true;
  }
  driver.scheduler.Submit(
      stream, {.run = [keep = kernel->program, launch = graph.launch] {
        return ptx::RunGrid(*launch);
      }});
  return CUDA_SUCCESS;
}

extern "C" {

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute,
                            CUfunction handle) {
  return OnKernel(__func__, handle, [&](Driver& driver, const Kernel& kernel) {
    const std::optional<int> known = Attribute(driver, kernel, attribute);
    return known ? Give(value, *known) : CUDA_ERROR_INVALID_VALUE;
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block,
                                          CUfunction handle,
                                          CUoccupancyB2DSize /*shared_of*/,
                                          size_t /*dynamic_shared*/,
                                          int limit) {
  return OnKernel(__func__, handle, [&](Driver& driver, const Kernel& kernel) {
    if (block == nullptr || limit < 0) return CUDA_ERROR_INVALID_VALUE;
    *block = std::min(MaxThreads(driver, *kernel.function),
                      limit == 0 ? INT_MAX : limit);
    return Give(grid, driver.settings.multiprocessors *
                          BlocksPerMultiprocessor(*block));
  });
}

CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y,
                        unsigned grid_z, unsigned block_x, unsigned block_y,
                        unsigned block_z, unsigned dynamic_shared,
                        CUstream stream_handle, void** parameters,
                        void** extra) {
  return InContext(__func__, [&](Driver& driver) {
    Graph graph;
    const CUresult prepared =
        Prepare(driver,
                {handle, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                 dynamic_shared, parameters, extra},
                graph);
    return prepared == CUDA_SUCCESS ? Start(driver, graph, stream_handle)
                                    : prepared;
  });
}

}  // extern "C"
}  // namespace libacc::stand_in
