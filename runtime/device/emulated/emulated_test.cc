// What the emulated device promises beyond the contract of every device.

#include <cmath>
#include <cstdint>
#include <memory>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/device/emulated/platform.h"
#include "runtime/device/testing.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;

constexpr size_t kGiB = size_t{1} << 30;

int declared[4];
const int kConstant[2] = {5, 6};

class EmulatedTest : public testing::Test {
 protected:
  template <typename T>
  T Read(DeviceAddress from) {
    T value = {};
    EXPECT_OK(stream_->Download(HostAddress(&value), from, sizeof(T)));
    EXPECT_OK(stream_->Synchronize());
    return value;
  }

  // Queues a kernel on a module that has no code but this.
  void Launch(HostFunction function, void* block = nullptr) {
    const Image image = {.functions = {{function}}};
    const std::unique_ptr<Module> module = Must(device_->Load(image));
    EXPECT_OK(Must(module->GetKernel(0))
                  ->Launch(*stream_, {1, 1, 1}, {}, DeviceAddress(block)));
  }

  const std::unique_ptr<Platform> platform_ =
      CreateEmulatedPlatform({.emulated_devices = 2});
  const std::unique_ptr<Device> device_ = Must(platform_->Open(0));
  std::unique_ptr<Stream> stream_ = Must(device_->CreateStream());
};

void Increment(void* block) { ++*static_cast<int*>(block); }

TEST_F(EmulatedTest, NewMemoryIsNotANumber) {
  const DeviceAddress block = Must(device_->Allocate(1000));
  EXPECT_TRUE(std::isnan(Read<float>(block + 996)));
  EXPECT_TRUE(std::isnan(Read<double>(block)));
}

TEST_F(EmulatedTest, CountsHugeAllocationsAgainstItsSize) {
  const DeviceAddress block = Must(device_->Allocate(10 * kGiB));
  EXPECT_TRUE(std::isnan(Read<double>(block + 10 * kGiB - 8)));
  EXPECT_EQ(Must(device_->GetMemoryInfo()).free, 6 * kGiB);
  EXPECT_TRUE(absl::IsResourceExhausted(device_->Allocate(7 * kGiB).status()));
  ASSERT_OK(device_->Free(block));
  EXPECT_TRUE(absl::IsInvalidArgument(device_->Free(block)));
  EXPECT_EQ(Must(device_->GetMemoryInfo()).free, 16 * kGiB);
}

TEST_F(EmulatedTest, AnOverrunHitsAGuardPage) {
  const DeviceAddress block = Must(device_->Allocate(256));
  Launch(Increment, (block + 256).pointer());
  EXPECT_DEATH(stream_->Synchronize().IgnoreError(), "");
}

TEST_F(EmulatedTest, RefusesOneByteTooManyAndAnotherDevicesMemory) {
  const DeviceAddress block = Must(device_->Allocate(10));
  char host[11];
  EXPECT_TRUE(
      absl::IsInvalidArgument(stream_->Download(HostAddress(host), block, 11)));
  KernelCopy backwards = {
      .to = block, .from = block, .row_bytes = 1, .rank = 1};
  backwards.dimensions[0] = {.count = 2, .to_stride = 1, .from_stride = -1};
  EXPECT_TRUE(absl::IsInvalidArgument(stream_->CopyByKernel(backwards)));

  const std::unique_ptr<Device> other = Must(platform_->Open(1));
  EXPECT_TRUE(absl::IsInvalidArgument(
      other->default_stream().Download(HostAddress(host), block, 1)));
}

TEST_F(EmulatedTest, RunsOnlyTheWorkThatIsAskedFor) {
  int runs = 0;
  const std::unique_ptr<Marker> marker = Must(device_->CreateMarker());
  Launch(Increment, &runs);
  ASSERT_OK(stream_->Record(*marker));
  Launch(Increment, &runs);
  ASSERT_OK(Must(device_->CreateStream())->Synchronize());
  EXPECT_EQ(runs, 0);
  ASSERT_OK(marker->Synchronize());
  EXPECT_EQ(runs, 1);
  stream_.reset();
  ASSERT_OK(device_->default_stream().Synchronize());
  EXPECT_EQ(runs, 1);
}

TEST_F(EmulatedTest, BoundsTheWorkThatWaits) {
  int runs = 0;
  for (int i = 0; i < 5000; ++i) Launch(Increment, &runs);
  EXPECT_GT(runs, 3000);
  ASSERT_OK(stream_->Synchronize());
  EXPECT_EQ(runs, 5000);
}

TEST_F(EmulatedTest, MemoryFreedTooEarlyLosesTheDevice) {
  const DeviceAddress block = Must(device_->Allocate(4));
  const int value = 1;
  ASSERT_OK(stream_->Upload(block, HostAddress(&value), 4));
  ASSERT_OK(device_->Free(block));
  EXPECT_TRUE(absl::IsAborted(stream_->Synchronize()));
  EXPECT_TRUE(absl::IsAborted(device_->default_stream().Synchronize()));
}

TEST_F(EmulatedTest, KnowsWhenItIsInAKernel) {
  bool inside = false;
  Launch([](void* out) { *static_cast<bool*>(out) = InEmulatedKernel(); },
         &inside);
  ASSERT_OK(stream_->Synchronize());
  EXPECT_TRUE(inside);
  EXPECT_FALSE(InEmulatedKernel());
}

TEST_F(EmulatedTest, AVariableHasAValueOnEachSide) {
  declared[0] = 1;
  const Image image = {.variables = {{{HostAddress(declared), 16}},
                                     {{HostAddress(kConstant), 8}}}};
  const std::unique_ptr<Module> module = Must(device_->Load(image));
  const DeviceAddress variable = Must(module->GetVariable(0));
  EXPECT_EQ(variable.pointer(), declared);

  declared[0] = 100;
  Launch([](void*) { declared[1] = declared[0] + kConstant[0]; });
  const Piece piece = {variable + 8, variable + 4, 4};
  const DeviceAddress table = Must(device_->Allocate(sizeof(piece)));
  ASSERT_OK(stream_->Upload(table, HostAddress(&piece), sizeof(piece)));
  ASSERT_OK(stream_->CopyPieces(table, 1));
  ASSERT_OK(stream_->CopyBox({.to = {(variable + 12).value(), 4},
                              .from = {HostAddress(declared).value(), 4},
                              .row_bytes = 4}));
  EXPECT_THAT((Read<std::array<int, 4>>(variable)), ElementsAre(1, 6, 6, 100));
  EXPECT_THAT(declared, ElementsAre(100, 0, 0, 0));
}

TEST_F(EmulatedTest, ALinkVariableIsANullPointerWhileItsModuleLasts) {
  const Image image = {
      .variables = {{.host = {HostAddress(declared), 16}, .is_link = true}}};
  std::unique_ptr<Module> module = Must(device_->Load(image));
  const DeviceAddress cell = Must(module->GetVariable(0));
  EXPECT_NE(cell.pointer(), declared);
  EXPECT_EQ(Read<uintptr_t>(cell), 0u);
  module.reset();
  EXPECT_TRUE(absl::IsInvalidArgument(
      stream_->Download(HostAddress(declared), cell, 8)));
}

}  // namespace
}  // namespace libacc
