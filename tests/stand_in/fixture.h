#ifndef TESTS_STAND_IN_FIXTURE_H_
#define TESTS_STAND_IN_FIXTURE_H_

#include <cuda.h>

#include <cstddef>
#include <vector>

#include "gtest/gtest.h"
#include "tests/stand_in/control.h"

#define EXPECT_OK(call) EXPECT_EQ(call, CUDA_SUCCESS)

namespace libacc {

// A fresh driver with two devices, and the first one's context current.
class StandInTest : public testing::Test {
 protected:
  StandInTest() {
    stand_in_reset();
    Configure([](StandInSettings& settings) { settings.device_count = 2; });
    EXPECT_OK(cuInit(0));
    EXPECT_OK(cuDevicePrimaryCtxRetain(&context_, 0));
    EXPECT_OK(cuCtxSetCurrent(context_));
  }

  static void Configure(void (*change)(StandInSettings&)) {
    StandInSettings settings = stand_in_settings();
    change(settings);
    stand_in_configure(settings);
  }

  static CUdeviceptr Allocate(size_t bytes) {
    CUdeviceptr address = 0;
    EXPECT_OK(cuMemAlloc(&address, bytes));
    return address;
  }

  static int* PinnedInt(int value) {
    void* host = nullptr;
    EXPECT_OK(cuMemHostAlloc(&host, sizeof(int), 0));
    return new (host) int(value);
  }

  static CUstream NewStream(CUstream_flags flags = CU_STREAM_NON_BLOCKING) {
    CUstream stream = nullptr;
    EXPECT_OK(cuStreamCreate(&stream, flags));
    return stream;
  }

  // Through the default stream.
  template <typename T>
  static std::vector<T> Download(CUdeviceptr address, size_t count) {
    std::vector<T> values(count);
    EXPECT_OK(cuMemcpyDtoH(values.data(), address, count * sizeof(T)));
    return values;
  }
  static int ReadInt(CUdeviceptr address) {
    return Download<int>(address, 1).front();
  }

  CUcontext context_ = nullptr;
};

}  // namespace libacc

#endif  // TESTS_STAND_IN_FIXTURE_H_
