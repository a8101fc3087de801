// The CUDA driver, opened at run time so that libacc loads without one.

#ifndef RUNTIME_DEVICE_CUDA_DRIVER_H_
#define RUNTIME_DEVICE_CUDA_DRIVER_H_

#include <cuda.h>
#include <cudaTypedefs.h>

#include "absl/status/statusor.h"

// X(function, version). A function's signature depends on the version that is
// asked for, so the version names both its typedef and the symbol to load.
#define LIBACC_CUDA_REQUIRED_FUNCTIONS(X)   \
  X(cuGetErrorName, 6000)                   \
  X(cuGetErrorString, 6000)                 \
  X(cuInit, 2000)                           \
  X(cuDriverGetVersion, 2020)               \
  X(cuDeviceGet, 2000)                      \
  X(cuDeviceGetAttribute, 2000)             \
  X(cuDeviceGetCount, 2000)                 \
  X(cuDeviceGetName, 2000)                  \
  X(cuDeviceTotalMem, 3020)                 \
  X(cuDevicePrimaryCtxRetain, 7000)         \
  X(cuDevicePrimaryCtxRelease, 11000)       \
  X(cuCtxGetCurrent, 4000)                  \
  X(cuCtxSetCurrent, 4000)                  \
  X(cuCtxGetLimit, 3010)                    \
  X(cuCtxSetLimit, 3010)                    \
  X(cuMemAlloc, 3020)                       \
  X(cuMemFree, 3020)                        \
  X(cuMemGetInfo, 3020)                     \
  X(cuMemHostAlloc, 2020)                   \
  X(cuMemFreeHost, 2000)                    \
  X(cuMemHostGetDevicePointer, 3020)        \
  X(cuMemcpyHtoDAsync, 3020)                \
  X(cuMemcpyDtoHAsync, 3020)                \
  X(cuMemcpyDtoDAsync, 3020)                \
  X(cuMemcpyPeerAsync, 4000)                \
  X(cuMemcpy2DAsync, 3020)                  \
  X(cuMemcpy3DAsync, 3020)                  \
  X(cuStreamCreate, 2000)                   \
  X(cuStreamDestroy, 4000)                  \
  X(cuStreamQuery, 2000)                    \
  X(cuStreamSynchronize, 2000)              \
  X(cuStreamWaitEvent, 3020)                \
  X(cuEventCreate, 2000)                    \
  X(cuEventDestroy, 4000)                   \
  X(cuEventElapsedTime, 2000)               \
  X(cuEventQuery, 2000)                     \
  X(cuEventRecord, 2000)                    \
  X(cuEventSynchronize, 2000)               \
  X(cuLinkCreate, 6050)                     \
  X(cuLinkAddData, 6050)                    \
  X(cuLinkComplete, 5050)                   \
  X(cuLinkDestroy, 5050)                    \
  X(cuModuleLoadData, 2000)                 \
  X(cuModuleUnload, 2000)                   \
  X(cuModuleGetFunction, 2000)              \
  X(cuModuleGetGlobal, 3020)                \
  X(cuFuncGetAttribute, 2020)               \
  X(cuOccupancyMaxPotentialBlockSize, 6050) \
  X(cuLaunchKernel, 4000)

// These are null if the driver lacks them; each use has a way without.
#define LIBACC_CUDA_OPTIONAL_FUNCTIONS(X) X(cuPointerGetAttributes, 7000)

// Likewise, but they are of use only together: see `has_graphs`.
#define LIBACC_CUDA_GRAPH_FUNCTIONS(X)     \
  X(cuGraphCreate, 10000)                  \
  X(cuGraphDestroy, 10000)                 \
  X(cuGraphAddKernelNode, 12000)           \
  X(cuGraphInstantiateWithFlags, 11040)    \
  X(cuGraphExecDestroy, 10000)             \
  X(cuGraphExecKernelNodeSetParams, 12000) \
  X(cuGraphLaunch, 10000)                  \
  X(cuStreamIsCapturing, 10000)            \
  X(cuThreadExchangeStreamCaptureMode, 10010)

// Calls a function of a Driver and gives its result as an absl::Status:
//   RETURN_IF_ERROR(CUDA_CALL(driver, cuStreamSynchronize, stream));
#define CUDA_CALL(driver, function, ...) \
  (driver).ToStatus((driver).function(__VA_ARGS__), #function)

namespace libacc {

struct Driver {
  // Opens libcuda.so.1, which then stays open, and initializes it.
  // kUnavailable, with advice, if it is missing or finds no GPU.
  static absl::StatusOr<Driver> Load();

  // Out of memory is kResourceExhausted, a fault in a kernel kAborted, and a
  // refused argument kInvalidArgument. Once the driver has shut down, as the
  // process exits, that is success, unless the call would have had results.
  absl::Status ToStatus(CUresult result, const char* function) const {
    if (result == CUDA_SUCCESS) [[likely]] {
      return absl::OkStatus();
    }
    return DescribeFailure(result, function);
  }
  absl::Status DescribeFailure(CUresult result, const char* function) const;

#define LIBACC_DECLARE_FUNCTION(function, version) \
  PFN_##function##_v##version function = nullptr;
  LIBACC_CUDA_REQUIRED_FUNCTIONS(LIBACC_DECLARE_FUNCTION)
  LIBACC_CUDA_OPTIONAL_FUNCTIONS(LIBACC_DECLARE_FUNCTION)
  LIBACC_CUDA_GRAPH_FUNCTIONS(LIBACC_DECLARE_FUNCTION)
#undef LIBACC_DECLARE_FUNCTION

  bool has_graphs = false;
  int version = 0;  // 13000 for CUDA 13.0.
  int device_count = 0;
};

}  // namespace libacc

#endif  // RUNTIME_DEVICE_CUDA_DRIVER_H_
