#include <cuda.h>

#include <array>
#include <cstdint>
#include <numeric>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "tests/stand_in/control.h"
#include "tests/stand_in/fixture.h"

namespace libacc {
namespace {

constexpr int kPoison = static_cast<int>(0xA5A5A5A5);

using Loading = StandInTest;
using Memory = StandInTest;
using Refusals = StandInTest;
using Ordering = StandInTest;
using Controls = StandInTest;

void* Find(const char* name, int version) {
  void* function = &version;
  EXPECT_OK(cuGetProcAddress(name, &function, version, 0, nullptr));
  return function;
}

CUDA_MEMCPY2D Rows(CUdeviceptr to, CUdeviceptr from, size_t pitch) {
  return {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
          .srcDevice = from,
          .srcPitch = pitch,
          .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
          .dstDevice = to,
          .dstPitch = pitch,
          .WidthInBytes = 8,
          .Height = 2};
}

CUdeviceptr Unified(const void* host) {
  return reinterpret_cast<CUdeviceptr>(host);
}

TEST_F(Loading, FindsAFunctionOnlyAtAVersionWithItsSignature) {
  EXPECT_EQ(Find("cuMemAlloc", 3020), reinterpret_cast<void*>(cuMemAlloc));
  EXPECT_EQ(Find("cuMemAlloc", 2000), nullptr);
  EXPECT_EQ(Find("cuCtxSynchronize", 13000), nullptr);
  EXPECT_EQ(Find("cuNoSuchThing", 12000), nullptr);
}

TEST_F(Loading, AnOldDriverHidesNewerFunctions) {
  EXPECT_NE(Find("cuStreamWriteValue32", 11070), nullptr);
  Configure([](StandInSettings& s) { s.driver_version = 11040; });
  EXPECT_EQ(Find("cuStreamWriteValue32", 11070), nullptr);
}

TEST_F(Loading, CallsNeedInitAndAContextOnTheirOwnThread) {
  CUdeviceptr address = 0;
  std::thread([&] {
    CUcontext retained = nullptr;
    EXPECT_OK(cuDevicePrimaryCtxRetain(&retained, 0));
    EXPECT_EQ(cuMemAlloc(&address, 8), CUDA_ERROR_INVALID_CONTEXT);
  }).join();
  stand_in_reset();
  EXPECT_EQ(cuMemAlloc(&address, 8), CUDA_ERROR_NOT_INITIALIZED);
}

TEST_F(Loading, TheLastReleaseDestroysTheContext) {
  Allocate(8);
  NewStream();
  EXPECT_OK(cuDevicePrimaryCtxRelease(0));
  EXPECT_EQ(stand_in_usage().device_allocations, 0U);
  EXPECT_EQ(stand_in_usage().streams, 0U);
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
}

TEST_F(Memory, IsPoisonedEvenWhenHuge) {
  constexpr size_t kBytes = size_t{6} << 30;
  const CUdeviceptr huge = Allocate(kBytes);
  EXPECT_EQ(ReadInt(huge + kBytes - sizeof(int)), kPoison);
  EXPECT_EQ(ReadInt(Allocate(4)), kPoison);
}

TEST_F(Memory, CannotBeReadByTheHost) {
  const CUdeviceptr address = Allocate(4);
  EXPECT_DEATH((void)*reinterpret_cast<volatile int*>(address), "");
}

TEST_F(Memory, RunsOutAtItsLimits) {
  Configure(
      [](StandInSettings& s) { s.device_memory = s.pinned_memory = 100; });
  const CUdeviceptr first = Allocate(60);
  CUdeviceptr second = 0;
  EXPECT_EQ(cuMemAlloc(&second, 60), CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_OK(cuMemFree(first));
  EXPECT_OK(cuMemAlloc(&second, 60));
  EXPECT_EQ(cuMemFree(first), CUDA_ERROR_INVALID_VALUE);
  void* host = nullptr;
  EXPECT_EQ(cuMemHostAlloc(&host, 101, 0), CUDA_ERROR_OUT_OF_MEMORY);
}

TEST_F(Memory, A3dCopyMovesOnlyItsBox) {
  std::array<char, 64> cube;
  std::iota(cube.begin(), cube.end(), 0);
  const CUdeviceptr box = Allocate(8);
  const CUDA_MEMCPY3D copy = {.srcXInBytes = 1,
                              .srcY = 1,
                              .srcZ = 1,
                              .srcMemoryType = CU_MEMORYTYPE_HOST,
                              .srcHost = cube.data(),
                              .srcPitch = 4,
                              .srcHeight = 4,
                              .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                              .dstDevice = box,
                              .dstPitch = 2,
                              .dstHeight = 2,
                              .WidthInBytes = 2,
                              .Height = 2,
                              .Depth = 2};
  EXPECT_OK(cuMemcpy3D(&copy));
  EXPECT_EQ(Download<char>(box, 8),
            (std::vector<char>{21, 22, 25, 26, 37, 38, 41, 42}));
}

TEST_F(Refusals, ARangePastAnAllocation) {
  std::array<char, 17> host = {};
  const CUdeviceptr device = Allocate(16);
  EXPECT_OK(cuMemcpyHtoD(device, host.data(), 16));
  EXPECT_EQ(cuMemcpyHtoD(device, host.data(), 17), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemcpyDtoH(host.data(), device + 1, 16),
            CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemsetD8(device, 0, 17), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Refusals, AnOriginOutsideTheAllocation) {
  std::array<char, 32> host = {};
  CUDA_MEMCPY2D copy = Rows(Allocate(32), Unified(host.data()), 16);
  EXPECT_OK(cuMemcpy2D(&copy));
  copy.dstDevice -= 16;
  copy.dstY = 1;
  EXPECT_EQ(cuMemcpy2D(&copy), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Refusals, APitchOutOfRange) {
  const CUdeviceptr device = Allocate(size_t{3} << 30);
  constexpr size_t kLargest = (size_t{1} << 31) - 1;
  for (const size_t pitch : {size_t{7}, size_t{8}, kLargest, kLargest + 1}) {
    const CUDA_MEMCPY2D copy = Rows(device, device + 64, pitch);
    EXPECT_EQ(cuMemcpy2DUnaligned(&copy) == CUDA_SUCCESS,
              pitch == 8 || pitch == kLargest);
  }
}

TEST_F(Refusals, AnOddPitchWithinADevice) {
  const CUDA_MEMCPY2D odd = Rows(Allocate(1024), Allocate(1024), 208);
  EXPECT_EQ(cuMemcpy2D(&odd), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemcpy2DAsync(&odd, NewStream()), CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuMemcpy2DUnaligned(&odd));

  CUdeviceptr pitched = 0;
  size_t pitch = 0;
  EXPECT_OK(cuMemAllocPitch(&pitched, &pitch, 208, 2, 8));
  const CUDA_MEMCPY2D even = Rows(pitched, Allocate(1024), pitch);
  EXPECT_OK(cuMemcpy2DAsync(&even, NewStream()));
}

TEST_F(Refusals, RegisteredAndUnregisteredMemoryInOneCopy) {
  std::array<char, 48> host = {};
  const CUdeviceptr device = Allocate(48);
  EXPECT_OK(cuMemHostRegister(&host[16], 16, 0));
  EXPECT_EQ(cuMemHostRegister(&host[8], 16, 0),
            CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  EXPECT_OK(cuMemcpyHtoD(device, &host[16], 16));
  EXPECT_EQ(cuMemcpyHtoD(device, &host[8], 16), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemcpyHtoD(device, &host[24], 16), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Refusals, ACallFromAHostFunction) {
  CUresult inner = CUDA_SUCCESS;
  const CUhostFn call = [](void* result) {
    *static_cast<CUresult*>(result) = cuCtxSynchronize();
  };
  EXPECT_OK(cuLaunchHostFunc(nullptr, call, &inner));
  EXPECT_OK(cuCtxSynchronize());
  EXPECT_EQ(inner, CUDA_ERROR_NOT_PERMITTED);
}

TEST_F(Refusals, EverythingAfterWorkOnFreedMemory) {
  const CUdeviceptr device = Allocate(4);
  CUstream stream = NewStream();
  bool called = false;
  EXPECT_OK(cuMemcpyHtoDAsync(device, PinnedInt(1), 4, stream));
  EXPECT_OK(cuLaunchHostFunc(
      stream, [](void* flag) { *static_cast<bool*>(flag) = true; }, &called));
  EXPECT_OK(cuMemFree(device));
  EXPECT_EQ(cuStreamSynchronize(stream), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_FALSE(called);
  CUdeviceptr another = 0;
  EXPECT_EQ(cuMemAlloc(&another, 4), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST_F(Ordering, PageableSourcesAreReadAtOnceAndPinnedOnesLate) {
  const CUdeviceptr device = Allocate(8);
  CUstream stream = NewStream();
  int pageable = 1;
  int* pinned = PinnedInt(1);
  EXPECT_OK(cuMemcpyHtoDAsync(device, &pageable, 4, stream));
  EXPECT_OK(cuMemcpyHtoDAsync(device + 4, pinned, 4, stream));
  pageable = *pinned = 2;
  EXPECT_OK(cuStreamSynchronize(stream));
  EXPECT_EQ(Download<int>(device, 2), (std::vector{1, 2}));
}

TEST_F(Ordering, PageableDownloadsBlockAndPinnedOnesDoNot) {
  const CUdeviceptr device = Allocate(4);
  CUstream stream = NewStream();
  int pageable = 0;
  int* pinned = PinnedInt(0);
  EXPECT_OK(cuMemsetD32Async(device, 7, 1, stream));
  EXPECT_OK(cuMemcpyDtoHAsync(&pageable, device, 4, stream));
  EXPECT_OK(cuMemcpyDtoHAsync(pinned, device, 4, stream));
  EXPECT_EQ(pageable, 7);
  EXPECT_EQ(*pinned, 0);
}

TEST_F(Ordering, OnlyBlockingStreamsOrderWithTheDefaultStream) {
  const CUdeviceptr device = Allocate(8);
  EXPECT_OK(cuMemsetD32Async(device, 1, 1, NewStream(CU_STREAM_DEFAULT)));
  EXPECT_OK(cuMemsetD32Async(device + 4, 2, 1, NewStream()));
  EXPECT_EQ(Download<int>(device, 2), (std::vector{1, kPoison}));

  int seen = 3;
  EXPECT_OK(cuMemcpyHtoD(device, &seen, 4));
  EXPECT_OK(cuMemcpyDtoHAsync(&seen, device, 4, NewStream()));
  EXPECT_EQ(seen, 1);
  EXPECT_OK(cuMemcpyDtoHAsync(&seen, device, 4, NewStream(CU_STREAM_DEFAULT)));
  EXPECT_EQ(seen, 3);
}

TEST_F(Ordering, AWaitCoversTheWorkBeforeTheEventAndNoMore) {
  const CUdeviceptr device = Allocate(4);
  CUstream producer = NewStream();
  CUevent event = nullptr;
  EXPECT_OK(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  EXPECT_OK(cuMemsetD32Async(device, 1, 1, producer));
  EXPECT_OK(cuEventRecord(event, producer));
  EXPECT_OK(cuMemsetD32Async(device, 2, 1, producer));
  EXPECT_OK(cuStreamWaitEvent(nullptr, event, 0));
  EXPECT_OK(cuEventRecord(event, producer));
  EXPECT_OK(cuStreamDestroy(producer));
  EXPECT_EQ(ReadInt(device), 1);
  EXPECT_OK(cuEventSynchronize(event));
  EXPECT_EQ(ReadInt(device), 2);
}

TEST_F(Ordering, PollingMakesProgress) {
  int* flag = PinnedInt(0);
  CUstream stream = NewStream();
  for (int i = 1; i <= 4; ++i) {
    EXPECT_OK(cuStreamWriteValue32(stream, Unified(flag), i, 0));
  }
  for (const int expected : {2, 3, 4}) {
    EXPECT_EQ(cuStreamQuery(stream), CUDA_ERROR_NOT_READY);
    EXPECT_EQ(*flag, expected);
  }
  EXPECT_OK(cuStreamQuery(stream));
}

TEST_F(Ordering, ASlowDeviceNeedsMorePolls) {
  Configure([](StandInSettings& s) { s.polls_per_step = 5; });
  EXPECT_OK(cuMemsetD8(Allocate(1), 0, 1));
  int polls = 0;
  while (cuStreamQuery(nullptr) == CUDA_ERROR_NOT_READY) ++polls;
  EXPECT_EQ(polls, 5);
}

TEST_F(Ordering, AQueueIsFinite) {
  const CUdeviceptr device = Allocate(4);
  for (int i = 0; i < 3000; ++i) EXPECT_OK(cuMemsetD32(device, i, 1));
  EXPECT_EQ(stand_in_usage().queued_operations, 1024U);
}

TEST_F(Ordering, ThreadsMayShareAStream) {
  CUstream stream = NewStream();
  int calls = 0;
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      EXPECT_OK(cuCtxSetCurrent(context_));
      for (int i = 0; i < 200; ++i) {
        EXPECT_OK(cuLaunchHostFunc(
            stream, [](void* count) { ++*static_cast<int*>(count); }, &calls));
        EXPECT_OK(cuStreamSynchronize(stream));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(calls, 800);
}

TEST_F(Controls, FailTheChosenCalls) {
  stand_in_inject({"cuMemAlloc", 2, 2, CUDA_ERROR_OUT_OF_MEMORY});
  CUdeviceptr address = 0;
  for (const bool works : {true, false, false, true}) {
    EXPECT_OK(cuCtxSynchronize());
    EXPECT_EQ(cuMemAlloc(&address, 8),
              works ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY);
  }
  EXPECT_EQ(stand_in_usage().device_allocations, 2U);

  stand_in_inject({nullptr, 1, 1, CUDA_ERROR_ILLEGAL_ADDRESS});
  EXPECT_EQ(cuMemFree(address), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST_F(Controls, CountCallsAndTransfers) {
  std::array<char, 32> host = {};
  const CUDA_MEMCPY2D upload = Rows(Allocate(32), Unified(host.data()), 16);
  stand_in_reset_counts();
  EXPECT_OK(cuMemcpy2D(&upload));
  EXPECT_OK(cuMemcpyDtoH(PinnedInt(0), upload.dstDevice, 4));
  const StandInUsage usage = stand_in_usage();
  EXPECT_EQ(usage.upload_bytes, 16U);
  EXPECT_EQ(usage.downloads, 1U);
  EXPECT_EQ(usage.strided_transfers, 1U);
  EXPECT_EQ(usage.pageable_transfers, 1U);
  EXPECT_EQ(usage.peak_device_bytes, 32U);
  EXPECT_EQ(stand_in_calls("cuMemcpy2D"), 1U);
  EXPECT_EQ(stand_in_calls("cuMemAlloc"), 0U);
  EXPECT_DEATH(stand_in_calls("cuMemAloc"), "no function named cuMemAloc");
}

}  // namespace
}  // namespace libacc
