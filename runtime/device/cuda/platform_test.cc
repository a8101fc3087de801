// How the nvidia back end meets trouble, which the stand-in driver provides.

#include "runtime/device/cuda/platform.h"

#include <cuda.h>

#include <memory>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/base/status.h"
#include "runtime/device/testing.h"
#include "tests/stand_in/control.h"

namespace libacc {
namespace {

using ::testing::HasSubstr;

class CudaPlatformTest : public testing::Test {
 protected:
  CudaPlatformTest() { stand_in_reset(); }

  const std::unique_ptr<Platform> platform_ = CreateCudaPlatform({});
};

TEST_F(CudaPlatformTest, StartsLateAndDescribesWithoutAContext) {
  EXPECT_EQ(stand_in_usage().calls, 0u);
  const DeviceProperties properties = Must(platform_->GetProperties(0));
  EXPECT_EQ(properties.vendor, "Nvidia");
  EXPECT_EQ(properties.driver, "CUDA Driver 13.0");
  EXPECT_EQ(stand_in_usage().contexts, 0u);
}

TEST_F(CudaPlatformTest, SaysWhatToDoWithoutAGpu) {
  StandInSettings settings = stand_in_settings();
  settings.device_count = 0;
  stand_in_configure(settings);
  const absl::Status status = platform_->CountDevices().status();
  EXPECT_TRUE(absl::IsUnavailable(status));
  EXPECT_THAT(status.ToString(), HasSubstr("ACC_DEVICE_TYPE=emulated"));
}

TEST_F(CudaPlatformTest, WorksWithAnOldDriver) {
  StandInSettings settings = stand_in_settings();
  settings.driver_version = 11040;
  stand_in_configure(settings);
  EXPECT_EQ(Must(platform_->GetProperties(0)).driver, "CUDA Driver 11.4");
  EXPECT_OK(Must(platform_->Open(0))->default_stream().Synchronize());
}

TEST_F(CudaPlatformTest, AppliesTheLimits) {
  const std::unique_ptr<Device> device = Must(
      CreateCudaPlatform({.stack_size = 4096, .heap_size = 32 << 20})->Open(0));
  size_t stack = 0;
  size_t heap = 0;
  cuCtxGetLimit(&stack, CU_LIMIT_STACK_SIZE);
  cuCtxGetLimit(&heap, CU_LIMIT_MALLOC_HEAP_SIZE);
  EXPECT_EQ(stack, 4096u);
  EXPECT_EQ(heap, 32u << 20);
}

TEST_F(CudaPlatformTest, TakesTheThreadBackFromAnotherContext) {
  const std::unique_ptr<Device> device = Must(platform_->Open(0));
  ASSERT_EQ(cuCtxSetCurrent(nullptr), CUDA_SUCCESS);
  EXPECT_OK(device->Free(Must(device->Allocate(8))));
}

TEST_F(CudaPlatformTest, AFaultLosesTheDevice) {
  const std::unique_ptr<Device> device = Must(platform_->Open(0));
  stand_in_inject({"cuStreamSynchronize", 1, 1, CUDA_ERROR_ILLEGAL_ADDRESS});
  const absl::Status status = device->default_stream().Synchronize();
  EXPECT_TRUE(absl::IsAborted(status));
  EXPECT_THAT(status.ToString(), HasSubstr("CUDA_ERROR_ILLEGAL_ADDRESS"));
  EXPECT_TRUE(absl::IsAborted(device->Allocate(8).status()));
}

TEST_F(CudaPlatformTest, OnlyLostResultsMatterOnceTheDriverHasShutDown) {
  const std::unique_ptr<Device> device = Must(platform_->Open(0));
  const DeviceAddress block = Must(device->Allocate(8));
  stand_in_inject({nullptr, 1, 0, CUDA_ERROR_DEINITIALIZED});
  EXPECT_OK(device->default_stream().Synchronize());
  EXPECT_TRUE(Must(device->default_stream().IsIdle()));
  uint64_t result = 0;
  EXPECT_TRUE(absl::IsUnavailable(
      device->default_stream().Download(HostAddress(&result), block, 8)));
  EXPECT_OK(device->Free(block));
  EXPECT_TRUE(absl::IsUnavailable(device->Allocate(8).status()));
}

absl::Status OpenAndUse(Platform& platform) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Device> device, platform.Open(0));
  ASSIGN_OR_RETURN(const std::unique_ptr<Stream> stream,
                   device->CreateStream());
  ASSIGN_OR_RETURN(const std::unique_ptr<Marker> marker,
                   device->CreateMarker());
  RETURN_IF_ERROR(stream->Record(*marker));
  RETURN_IF_ERROR(marker->Synchronize());
  ASSIGN_OR_RETURN(const PinnedMemory pinned, device->AllocatePinned(8));
  return device->FreePinned(pinned);
}

TEST_F(CudaPlatformTest, ReportsEachFailureAndLeavesNothingBehind) {
  for (const char* function :
       {"cuInit", "cuDeviceGetCount", "cuDeviceGetAttribute",
        "cuDevicePrimaryCtxRetain", "cuCtxSetCurrent", "cuStreamCreate",
        "cuEventCreate", "cuEventRecord", "cuEventSynchronize",
        "cuMemHostAlloc", "cuMemHostGetDevicePointer"}) {
    cuCtxSetCurrent(nullptr);
    stand_in_reset();
    stand_in_inject({function, 1, 1, CUDA_ERROR_UNKNOWN});
    EXPECT_THAT(OpenAndUse(*CreateCudaPlatform({})).ToString(),
                HasSubstr(std::string(function) + " failed"));
    const StandInUsage left = stand_in_usage();
    EXPECT_EQ(left.contexts + left.streams + left.events + left.pinned_bytes,
              0u)
        << function;
  }
}

}  // namespace
}  // namespace libacc
