// cuGetProcAddress, and the list of everything that it can find.

#include "tests/stand_in/api/entry_points.h"

#include <cuda.h>

#include <climits>
#include <cstdlib>
#include <span>

#include "absl/strings/str_cat.h"
#include "tests/stand_in/api/driver.h"
#include "tests/stand_in/model/complain.h"

// Older forms, which cuda.h hides behind macros or no longer declares.
#undef cuEventElapsedTime
#undef cuGetProcAddress
extern "C" {
CUresult cuCtxCreate_v2(CUcontext*, unsigned, CUdevice);
CUresult cuEventElapsedTime(float*, CUevent, CUevent);
CUresult cuGetProcAddress(const char*, void**, int, cuuint64_t);
}

namespace libacc::stand_in {
namespace {

// A function has its signature from version `since` on, and before `until`.
// The stand-in lacks the other signatures, so a caller that asks at the wrong
// version gets null.
struct EntryPoint {
  std::string_view name;
  void* address;
  int since;
  int until = INT_MAX;
};

#define ENTRY(name, ...) \
  { #name, reinterpret_cast < void*>(name), __VA_ARGS__ }

std::span<const EntryPoint> EntryPoints() {
  static const EntryPoint kEntryPoints[] = {
      {"cuCtxCreate", reinterpret_cast<void*>(cuCtxCreate_v2), 3020, 11040},
      {"cuGetProcAddress", reinterpret_cast<void*>(cuGetProcAddress_v2), 12000},
      ENTRY(cuGetProcAddress, 11030, 12000),
      ENTRY(cuEventElapsedTime, 2000),
      ENTRY(cuCtxDestroy, 4000),
      ENTRY(cuCtxGetCurrent, 4000),
      ENTRY(cuCtxGetDevice, 2000, 13000),
      ENTRY(cuCtxGetLimit, 3010),
      ENTRY(cuCtxPopCurrent, 4000),
      ENTRY(cuCtxPushCurrent, 4000),
      ENTRY(cuCtxSetCurrent, 4000),
      ENTRY(cuCtxSetLimit, 3010),
      ENTRY(cuCtxSynchronize, 2000, 13000),
      ENTRY(cuDeviceGet, 2000),
      ENTRY(cuDeviceGetAttribute, 2000),
      ENTRY(cuDeviceGetCount, 2000),
      ENTRY(cuDeviceGetName, 2000),
      ENTRY(cuDevicePrimaryCtxRelease, 11000),
      ENTRY(cuDevicePrimaryCtxRetain, 7000),
      ENTRY(cuDeviceTotalMem, 3020),
      ENTRY(cuDriverGetVersion, 2020),
      ENTRY(cuEventCreate, 2000),
      ENTRY(cuEventDestroy, 4000),
      ENTRY(cuEventQuery, 2000),
      ENTRY(cuEventRecord, 2000),
      ENTRY(cuEventSynchronize, 2000),
      ENTRY(cuFuncGetAttribute, 2020),
      ENTRY(cuGetErrorName, 6000),
      ENTRY(cuGetErrorString, 6000),
      ENTRY(cuGraphAddKernelNode, 12000),
      ENTRY(cuGraphCreate, 10000),
      ENTRY(cuGraphDestroy, 10000),
      ENTRY(cuGraphExecDestroy, 10000),
      ENTRY(cuGraphExecKernelNodeSetParams, 12000),
      ENTRY(cuGraphInstantiateWithFlags, 11040),
      ENTRY(cuGraphLaunch, 10000),
      ENTRY(cuInit, 2000),
      ENTRY(cuLaunchHostFunc, 10000),
      ENTRY(cuLaunchKernel, 4000),
      ENTRY(cuLinkAddData, 6050),
      ENTRY(cuLinkComplete, 5050),
      ENTRY(cuLinkCreate, 6050),
      ENTRY(cuLinkDestroy, 5050),
      ENTRY(cuMemAlloc, 3020),
      ENTRY(cuMemAllocHost, 3020),
      ENTRY(cuMemAllocPitch, 3020),
      ENTRY(cuMemFree, 3020),
      ENTRY(cuMemFreeHost, 2000),
      ENTRY(cuMemGetAddressRange, 3020),
      ENTRY(cuMemGetInfo, 3020),
      ENTRY(cuMemHostAlloc, 2020),
      ENTRY(cuMemHostGetDevicePointer, 3020),
      ENTRY(cuMemHostRegister, 6050),
      ENTRY(cuMemcpy, 4000),
      ENTRY(cuMemcpy2D, 3020),
      ENTRY(cuMemcpy2DAsync, 3020),
      ENTRY(cuMemcpy2DUnaligned, 3020),
      ENTRY(cuMemcpy3D, 3020),
      ENTRY(cuMemcpy3DAsync, 3020),
      ENTRY(cuMemcpyDtoDAsync, 3020),
      ENTRY(cuMemcpyDtoH, 3020),
      ENTRY(cuMemcpyDtoHAsync, 3020),
      ENTRY(cuMemcpyHtoD, 3020),
      ENTRY(cuMemcpyHtoDAsync, 3020),
      ENTRY(cuMemcpyPeerAsync, 4000),
      ENTRY(cuMemsetD32, 3020),
      ENTRY(cuMemsetD32Async, 3020),
      ENTRY(cuMemsetD8, 3020),
      ENTRY(cuModuleGetFunction, 2000),
      ENTRY(cuModuleGetGlobal, 3020),
      ENTRY(cuModuleLoad, 2000),
      ENTRY(cuModuleLoadData, 2000),
      ENTRY(cuModuleUnload, 2000),
      ENTRY(cuOccupancyMaxPotentialBlockSize, 6050),
      ENTRY(cuPointerGetAttributes, 7000),
      ENTRY(cuStreamAddCallback, 5000),
      ENTRY(cuStreamCreate, 2000),
      ENTRY(cuStreamDestroy, 4000),
      ENTRY(cuStreamIsCapturing, 10000),
      ENTRY(cuStreamQuery, 2000),
      ENTRY(cuStreamSynchronize, 2000),
      ENTRY(cuStreamWaitEvent, 3020),
      ENTRY(cuStreamWriteValue32, 11070),
      ENTRY(cuThreadExchangeStreamCaptureMode, 10010),
  };
  return kEntryPoints;
}

#undef ENTRY

CUresult LookUp(const char* symbol, void** function, int version,
                CUdriverProcAddressQueryResult* status) {
  return Enter("cuGetProcAddress", Needs::kNothing, [&](Driver& driver) {
    if (symbol == nullptr || function == nullptr) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    *function = nullptr;
    auto outcome = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    for (const EntryPoint& entry : EntryPoints()) {
      if (entry.name != symbol ||
          entry.since > driver.settings.driver_version) {
        continue;
      }
      outcome = CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
      if (version >= entry.since && version < entry.until) {
        *function = entry.address;
        outcome = CU_GET_PROC_ADDRESS_SUCCESS;
        break;
      }
    }
    if (status != nullptr) *status = outcome;
    return CUDA_SUCCESS;
  });
}

}  // namespace

void RequireEntryPoint(std::string_view name) {
  for (const EntryPoint& entry : EntryPoints()) {
    if (entry.name == name) return;
  }
  Complain(absl::StrCat("there is no function named ", name));
  std::abort();
}

}  // namespace libacc::stand_in

CUresult cuGetProcAddress(const char* symbol, void** function, int version,
                          cuuint64_t /*flags*/) {
  return libacc::stand_in::LookUp(symbol, function, version, nullptr);
}

CUresult cuGetProcAddress_v2(const char* symbol, void** function, int version,
                             cuuint64_t /*flags*/,
                             CUdriverProcAddressQueryResult* status) {
  return libacc::stand_in::LookUp(symbol, function, version, status);
}
