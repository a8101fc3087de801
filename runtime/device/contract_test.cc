// The promises of device.h, stream.h and module.h, against every back end. The
// nvidia back end uses whichever libcuda.so.1 the loader finds.

#include <array>
#include <cstring>
#include <memory>
#include <numeric>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/device/cuda/platform.h"
#include "runtime/device/device.h"
#include "runtime/device/emulated/platform.h"
#include "runtime/device/host/platform.h"
#include "runtime/device/testing.h"

namespace libacc {
namespace {

using ::testing::ElementsAre;
using Ints = std::vector<int>;

Ints Iota(size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

class ContractTest : public testing::TestWithParam<DeviceType> {
 protected:
  // Starting a GPU takes long, so the tests share one device of each type.
  struct BackEnd {
    std::unique_ptr<Platform> platform;
    std::unique_ptr<Device> device = Must(platform->Open(0));
  };

  static BackEnd& Get(DeviceType type) {
    if (type == DeviceType::kNvidia) {
      static auto* const nvidia = new BackEnd{CreateCudaPlatform({})};
      return *nvidia;
    }
    static BackEnd emulated{CreateEmulatedPlatform({})};
    static BackEnd host{CreateHostPlatform()};
    return type == DeviceType::kHost ? host : emulated;
  }

  void TearDown() override {
    EXPECT_OK(stream_->Synchronize());
    for (const DeviceAddress block : blocks_) EXPECT_OK(device_.Free(block));
    EXPECT_OK(device_.FreePinned(pinned_));
  }

  template <typename T = int>
  DeviceAddress Put(const std::vector<T>& values) {
    const size_t bytes = values.size() * sizeof(T);
    const DeviceAddress block = Must(device_.Allocate(bytes));
    blocks_.push_back(block);
    EXPECT_OK(stream_->Upload(block, HostAddress(values.data()), bytes));
    EXPECT_OK(stream_->Synchronize());
    return block;
  }

  static Ints Fetch(Stream& stream, DeviceAddress block, size_t count) {
    Ints values(count);
    EXPECT_OK(stream.Download(HostAddress(values.data()), block,
                              count * sizeof(int)));
    EXPECT_OK(stream.Synchronize());
    return values;
  }
  Ints Fetch(DeviceAddress block, size_t count) {
    return Fetch(*stream_, block, count);
  }

  int* pinned() { return reinterpret_cast<int*>(pinned_.host); }

  Platform& platform_ = *Get(GetParam()).platform;
  Device& device_ = *Get(GetParam()).device;
  const std::unique_ptr<Stream> stream_ = Must(device_.CreateStream());
  const PinnedMemory pinned_ = Must(device_.AllocatePinned(4096));
  std::vector<DeviceAddress> blocks_;
};

TEST_P(ContractTest, DescribesItsDevicesAndRefusesOthers) {
  const int count = Must(platform_.CountDevices());
  EXPECT_GE(count, 1);
  const DeviceProperties properties = Must(platform_.GetProperties(0));
  EXPECT_NE(properties.name, "");
  EXPECT_NE(properties.vendor, "");
  EXPECT_NE(properties.driver, "");
  EXPECT_EQ(properties.memory, Must(device_.GetMemoryInfo()).total);
  for (const int number : {-1, count}) {
    EXPECT_TRUE(absl::IsUnavailable(platform_.Open(number).status()));
    EXPECT_TRUE(absl::IsUnavailable(platform_.GetProperties(number).status()));
  }
  EXPECT_EQ(device_.shares_memory(), GetParam() == DeviceType::kHost);
}

TEST_P(ContractTest, HasNativeHandlesOnlyForCuda) {
  const bool is_cuda = GetParam() == DeviceType::kNvidia;
  EXPECT_EQ(device_.native_device() != nullptr, is_cuda);
  EXPECT_EQ(device_.native_context() != nullptr, is_cuda);
  EXPECT_EQ(stream_->native() != nullptr, is_cuda);
  EXPECT_EQ(device_.default_stream().native(), nullptr);
  EXPECT_EQ(device_.AdoptStream(stream_->native()).ok(), is_cuda);
  // The adopted stream is gone, and the one it wrapped still works.
  EXPECT_EQ(Fetch(Put({5}), 1), Ints{5});
}

TEST_P(ContractTest, AlignsAllocations) {
  for (const size_t count : {1, 3, 65, 100'001}) {
    EXPECT_EQ(Put(Iota(count)).value() % Device::kAlignment, 0u);
  }
}

TEST_P(ContractTest, RefusesAnAllocationThatIsTooLargeAndGoesOn) {
  EXPECT_TRUE(
      absl::IsResourceExhausted(device_.Allocate(size_t{1} << 63).status()));
  EXPECT_EQ(Fetch(Put({5}), 1), Ints{5});
}

TEST_P(ContractTest, CopiesExactlyTheNamedBytesInOrder) {
  const DeviceAddress a = Put({0, 0, 0, 0});
  const DeviceAddress b = Put({9, 9, 9, 9});
  const Ints source = {1, 2};
  ASSERT_OK(stream_->Upload(a + 4, HostAddress(source.data()), 8));
  ASSERT_OK(stream_->CopyWithin(b, a + 4, 12));
  EXPECT_THAT(Fetch(b, 4), ElementsAre(1, 2, 0, 9));
}

TEST_P(ContractTest, RefusesACopyOutsideAnAllocation) {
  if (device_.shares_memory()) GTEST_SKIP() << "All memory is the host's.";
  const DeviceAddress block = Put(Iota(4));
  Ints host(1 << 22);
  const size_t bytes = host.size() * sizeof(int);
  EXPECT_TRUE(absl::IsInvalidArgument(
      stream_->Upload(block, HostAddress(host.data()), bytes)));
  EXPECT_TRUE(absl::IsInvalidArgument(
      stream_->Download(HostAddress(host.data()), block, bytes)));
  EXPECT_EQ(Fetch(block, 4), Iota(4));
}

TEST_P(ContractTest, CopiesBoxesInEachDirection) {
  // Planes of 3 rows of 128 ints, so that the pitch suits any direction.
  const Ints host = Iota(2 * 3 * 128);
  const DeviceAddress first = Put(Ints(host.size(), -1));
  const DeviceAddress second = Put(Ints(host.size(), -1));
  BoxCopy box = {.direction = Direction::kToDevice,
                 .to = {first.value(), 512, 3},
                 .from = {HostAddress(&host[1]).value(), 512, 3},
                 .row_bytes = 8,
                 .rows = 2,
                 .planes = 2};
  ASSERT_OK(stream_->CopyBox(box));
  box.direction = Direction::kWithinDevice;
  box.from = std::exchange(box.to, {second.value(), 512, 2});
  ASSERT_OK(stream_->CopyBox(box));

  std::array<int, 12> out = {};
  ASSERT_OK(stream_->CopyBox({.direction = Direction::kToHost,
                              .to = {HostAddress(out.data()).value(), 12},
                              .from = {second.value(), 512},
                              .row_bytes = 8,
                              .rows = 4}));
  ASSERT_OK(stream_->Synchronize());
  EXPECT_THAT(out, ElementsAre(1, 2, 0, 129, 130, 0, 385, 386, 0, 513, 514, 0));
  EXPECT_THAT(Fetch(first, 3), ElementsAre(1, 2, -1));
}

TEST_P(ContractTest, RefusesAPitchBelowTheRow) {
  const DeviceAddress block = Put(Iota(64));
  EXPECT_TRUE(absl::IsInvalidArgument(
      stream_->CopyBox({.direction = Direction::kToHost,
                        .to = {HostAddress(pinned()).value(), 16},
                        .from = {block.value(), 8},
                        .row_bytes = 16,
                        .rows = 2})));
}

TEST_P(ContractTest, CopiesNegativeStridesIntoPinnedMemory) {
  KernelCopy copy = {.to = pinned_.device,
                     .from = Put(Iota(12)) + 44,
                     .row_bytes = 4,
                     .rank = 2};
  copy.dimensions[0] = {.count = 2, .to_stride = 4, .from_stride = -8};
  copy.dimensions[1] = {.count = 3, .to_stride = 8, .from_stride = -16};
  ASSERT_OK(stream_->CopyByKernel(copy));
  ASSERT_OK(stream_->Synchronize());
  EXPECT_THAT(Ints(pinned(), pinned() + 6), ElementsAre(11, 9, 7, 5, 3, 1));
}

TEST_P(ContractTest, CopiesPieces) {
  const DeviceAddress from = Put(Iota(8));
  const DeviceAddress to = Put(Ints(5, -1));
  const Piece pieces[] = {{to, from + 28, 4}, {to + 8, from + 4, 8}};
  std::memcpy(pinned_.host, pieces, sizeof(pieces));
  ASSERT_OK(stream_->CopyPieces(pinned_.device, 2));
  EXPECT_THAT(Fetch(to, 5), ElementsAre(7, -1, 1, 2, -1));
}

TEST_P(ContractTest, KnowsPinnedMemory) {
  const Ints ordinary(4);
  EXPECT_FALSE(device_.IsPinned({HostAddress(ordinary.data()), 16}));
  if (device_.shares_memory()) GTEST_SKIP() << "The host pins nothing.";
  EXPECT_TRUE(device_.IsPinned({HostAddress(pinned() + 1), 16}));
  EXPECT_FALSE(device_.IsPinned({HostAddress(pinned()), size_t{1} << 30}));
}

TEST_P(ContractTest, PollingMakesProgress) {
  const DeviceAddress block = Put({3, 4});
  const std::unique_ptr<Marker> marker = Must(device_.CreateMarker());
  ASSERT_OK(stream_->Download(HostAddress(pinned()), block, 4));
  ASSERT_OK(stream_->Record(*marker));
  while (!Must(marker->Passed())) std::this_thread::yield();
  EXPECT_EQ(*pinned(), 3);

  ASSERT_OK(stream_->Download(HostAddress(pinned()), block + 4, 4));
  while (!Must(stream_->IsIdle())) std::this_thread::yield();
  EXPECT_EQ(*pinned(), 4);
}

TEST_P(ContractTest, WaitsForAMarkerAsItWasRecordedThen) {
  const DeviceAddress from = Put({7});
  const DeviceAddress to = Put({0});
  const std::unique_ptr<Stream> other = Must(device_.CreateStream());
  const std::unique_ptr<Marker> marker = Must(device_.CreateMarker());
  ASSERT_OK(stream_->CopyWithin(to, from, 4));
  ASSERT_OK(stream_->Record(*marker));
  ASSERT_OK(other->WaitFor(*marker));
  ASSERT_OK(other->Record(*marker));
  EXPECT_EQ(Fetch(*other, to, 1), Ints{7});
}

TEST_P(ContractTest, OrdersTheDefaultStreamWithTheOthers) {
  const DeviceAddress cells = Put({7, 0, 0, 0});
  const std::unique_ptr<Stream> other = Must(device_.CreateStream());
  ASSERT_OK(stream_->CopyWithin(cells + 4, cells, 4));
  ASSERT_OK(device_.default_stream().CopyWithin(cells + 8, cells + 4, 4));
  ASSERT_OK(other->CopyWithin(cells + 12, cells + 8, 4));
  EXPECT_THAT(Fetch(*other, cells, 4), ElementsAre(7, 7, 7, 7));
}

TEST_P(ContractTest, WorksFromAnyThread) {
  const DeviceAddress block = Put(Iota(4));
  std::thread([&] {
    EXPECT_EQ(Fetch(device_.default_stream(), block, 4), Iota(4));
  }).join();
}

// One kernel in both forms: it stores twice `declared` through its first slot.
int declared = 1;
void Double(void* block) { **static_cast<int**>(block) = 2 * declared; }
constexpr char kPtx[] = R"(
.version 3.1
.target sm_30
.address_size 64
.visible .global .align 4 .u32 declared[1] = { 1 };
.visible .entry twice (.param .u64 %in_ar0)
{
  .reg .u64 %r1;
  .reg .u64 %r2;
  .reg .u32 %r3;
  ld.param.u64 %r1, [%in_ar0];
  ld.u64 %r2, [%r1];
  ld.global.u32 %r3, [declared];
  add.u32 %r3, %r3, %r3;
  st.u32 [%r2], %r3;
  ret;
}
)";

TEST_P(ContractTest, RunsAKernelThatReadsAVariable) {
  const Image image = {
      .ptx = {kPtx},
      .functions = {{Double, "twice", {1, 1, 32}}},
      .variables = {{{HostAddress(&declared), 4}, "declared"}}};
  declared = 1;
  const std::unique_ptr<Module> module = Must(device_.Load(image));
  const DeviceAddress variable = Must(module->GetVariable(0));
  EXPECT_EQ(Fetch(variable, 1), Ints{1});
  ASSERT_OK(stream_->CopyWithin(variable, Put({21}), 4));

  const DeviceAddress result = Put({0});
  const std::vector<DeviceAddress> slots = {result};
  const Arguments arguments = {
      .bytes = {reinterpret_cast<const std::byte*>(slots.data()), 8},
      .slot_count = 1};
  Kernel& kernel = *Must(module->GetKernel(0));
  EXPECT_TRUE(kernel.MayWriteThrough(0));
  const Geometry geometry = Must(kernel.ChooseGeometry({1, 1, 32}, arguments));
  ASSERT_OK(kernel.Launch(*stream_, geometry, {}, Put(slots)));
  EXPECT_EQ(Fetch(result, 1), Ints{42});
  EXPECT_EQ(declared, device_.shares_memory() ? 21 : 1);
}

INSTANTIATE_TEST_SUITE_P(BackEnds, ContractTest,
                         testing::Values(DeviceType::kHost,
                                         DeviceType::kEmulated,
                                         DeviceType::kNvidia),
                         [](const auto& info) { return Name(info.param); });

}  // namespace
}  // namespace libacc
