// Loads and launches on the stand-in driver, and counts what that takes.

#include "runtime/device/cuda/module.h"

#include <array>
#include <bit>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/device/cuda/launcher.h"
#include "runtime/device/cuda/platform.h"
#include "tests/stand_in/control.h"

namespace libacc {
namespace {

using ::testing::HasSubstr;
using Completion = Kernel::Completion;

class CudaModuleTest : public testing::Test {
 protected:
  CudaModuleTest() {
    stand_in_reset();
    std::stringstream text;
    text << std::ifstream("runtime/ptx/testdata/sum.ptx").rdbuf();
    text_ = text.str();
  }

  absl::Status Load() {
    platform_ = CreateCudaPlatform(settings_);
    device_ = platform_->Open(0).value();
    image_.ptx = {text_};
    absl::StatusOr<std::unique_ptr<Module>> module = device_->Load(image_);
    if (!module.ok()) return module.status();
    module_ = *std::move(module);
    kernel_ = module_->GetKernel(0).value();
    stand_in_reset_counts();
    return absl::OkStatus();
  }

  // The arguments for adding `count` to `sum_`.
  Arguments Add(uint64_t count) {
    words_ = {16, 24, std::bit_cast<uint64_t>(sum_), count};
    return {{reinterpret_cast<const std::byte*>(words_.data()), sizeof words_},
            2,
            temporaries_,
            relocations_,
            targets_};
  }

  absl::Status AddDirectly(uint64_t count) {
    const Arguments arguments = Add(count);
    return kernel_->LaunchDirectly(device_->default_stream(),
                                   *kernel_->ChooseGeometry({}, arguments),
                                   arguments, Completion::kAwaited);
  }

  // Requires that the general way works, and that the direct way is refused.
  void ExpectOnlyTheGeneralWay() {
    EXPECT_FALSE(kernel_->CanLaunchDirectly(Add(100), Completion::kAwaited));
    ExpectTheGeneralWay();
  }

  void ExpectTheGeneralWay() {
    Stream& stream = device_->default_stream();
    const DeviceAddress block = *device_->Allocate(sizeof words_);
    const Geometry geometry = *kernel_->ChooseGeometry({}, Add(1000));
    words_[0] += block.value();
    words_[1] += block.value();
    double sum = 0;
    ASSERT_TRUE(stream.Upload(block, HostAddress(&words_), sizeof words_).ok());
    ASSERT_TRUE(kernel_->Launch(stream, geometry, {}, block).ok());
    ASSERT_TRUE(stream.Download(HostAddress(&sum), block + 16, 8).ok());
    ASSERT_TRUE(stream.Synchronize().ok());
    EXPECT_EQ(sum, sum_ + 1000);
  }

  uint32_t Variable() {
    uint32_t value = 0;
    Stream& stream = device_->default_stream();
    EXPECT_TRUE(
        stream.Download(HostAddress(&value), *module_->GetVariable(0), 4).ok());
    EXPECT_TRUE(stream.Synchronize().ok());
    return value;
  }

  std::string text_;
  Settings settings_;
  Image image_ = {.functions = {{nullptr, "sum", {0, 1, 32}}}};
  std::unique_ptr<Platform> platform_;
  std::unique_ptr<Device> device_;
  std::unique_ptr<Module> module_;
  Kernel* kernel_ = nullptr;

  double sum_ = 0;
  std::array<uint64_t, 4> words_;
  const std::array<Arguments::Temporary, 2> temporaries_ = {
      {{16, 8, HostAddress(&sum_)}, {24, 4}}};
  const std::array<uint32_t, 2> relocations_ = {0, 8};
  const std::array<uint32_t, 2> targets_ = {16, 24};
};

TEST_F(CudaModuleTest, AReductionIsOneLaunchAndNoCopy) {
  ASSERT_TRUE(Load().ok());
  for (const double start : {0, 0, 5, 5, 0}) {
    for (const int count : {10, 100000}) {
      sum_ = start;
      ASSERT_TRUE(AddDirectly(count).ok());
      EXPECT_EQ(sum_, start + count);
    }
  }
  const StandInUsage usage = stand_in_usage();
  EXPECT_EQ(usage.launches, 10);
  EXPECT_EQ(usage.uploads + usage.downloads, 0);
  EXPECT_TRUE(kernel_->MayWriteThrough(0));
  EXPECT_FALSE(kernel_->MayWriteThrough(1));
  EXPECT_FALSE(kernel_->CanLaunchDirectly(Add(1), Completion::kQueued));
  ExpectTheGeneralWay();
}

TEST_F(CudaModuleTest, AFailedLaunchLeavesNothingBehind) {
  ASSERT_TRUE(Load().ok());
  sum_ = 3;
  stand_in_inject({"cuLaunchKernel", 1, 1, CUDA_ERROR_UNKNOWN});
  EXPECT_FALSE(AddDirectly(10).ok());
  ASSERT_TRUE(AddDirectly(10).ok());
  EXPECT_EQ(sum_, 13);
}

TEST_F(CudaModuleTest, AFaultEndsTheWait) {
  text_ = absl::StrReplaceAll(text_, {{"ret;", "trap; ret;"}});
  ASSERT_TRUE(Load().ok());
  EXPECT_TRUE(absl::IsAborted(AddDirectly(10)));
}

TEST_F(CudaModuleTest, SizesComeFromTheImageThenTheRequestThenTheSettings) {
  settings_.default_gangs = 7;
  settings_.default_workers = 3;
  ASSERT_TRUE(Load().ok());
  EXPECT_EQ(*kernel_->ChooseGeometry({5, 2, 64}, Add(1)), (Geometry{5, 1, 32}));
  EXPECT_EQ(*kernel_->ChooseGeometry({}, Add(1)), (Geometry{7, 1, 32}));
}

TEST_F(CudaModuleTest, TakesMoreGangsThanLibgompOnlyFarFromOverflow) {
  text_ =
      absl::StrReplaceAll(text_, {{"atom.cas.b64", "selp.u64"},
                                  {"[%address],%expected,%desired", "0,1,%p"}});
  ASSERT_TRUE(Load().ok());
  EXPECT_GT(kernel_->ChooseGeometry({}, Add(1 << 29))->gangs, 256);
  EXPECT_EQ(kernel_->ChooseGeometry({}, Add(1 << 30))->gangs, 256);
}

TEST_F(CudaModuleTest, WithoutFastPathsTheGangsAreLibgomps) {
  settings_.fast_paths = false;
  ASSERT_TRUE(Load().ok());
  EXPECT_EQ(kernel_->ChooseGeometry({}, Add(1))->gangs, 256);
  ExpectOnlyTheGeneralWay();
}

TEST_F(CudaModuleTest, FallsBackOnAnOldGpu) {
  StandInSettings machine = stand_in_settings();
  machine.compute_capability = 52;
  stand_in_configure(machine);
  ASSERT_TRUE(Load().ok());
  ExpectOnlyTheGeneralWay();
}

TEST_F(CudaModuleTest, FallsBackIfTheNewCodeDoesNotCompile) {
  stand_in_inject({"cuLinkAddData", 1, 1, CUDA_ERROR_INVALID_PTX});
  ASSERT_TRUE(Load().ok());
  ExpectOnlyTheGeneralWay();
}

TEST_F(CudaModuleTest, FallsBackWithoutPinnedMemory) {
  stand_in_inject({"cuMemHostAlloc", 1, 0, CUDA_ERROR_OUT_OF_MEMORY});
  ASSERT_TRUE(Load().ok());
  ExpectOnlyTheGeneralWay();
}

TEST_F(CudaModuleTest, FallsBackIfAThreadMayExit) {
  text_ = absl::StrReplaceAll(text_, {{"ret;", "exit;"}});
  ASSERT_TRUE(Load().ok());
  ExpectOnlyTheGeneralWay();
}

TEST_F(CudaModuleTest, ABadImageIsReportedWithTheCompilersLog) {
  text_ = absl::StrReplaceAll(
      text_, {{".entry sum", ".extern .func frobnicate; .entry sum"},
              {"ret;", "call frobnicate; ret;"}});
  EXPECT_THAT(std::string(Load().message()), HasSubstr("frobnicate"));
}

TEST_F(CudaModuleTest, RunsStaticConstructorsAndDestructors) {
  text_ += R"(
    .visible .global .align 4 .u32 v[1];
    .visible .entry __do_global_ctors__entry () { st.global.u32 [v],42; ret; }
    .visible .entry __do_global_dtors__entry () { ret; })";
  image_.variables = {{{HostAddress(this), 4}, "v"},
                      {{HostAddress(this), 8}, "v"},
                      {{HostAddress(this), 4}, "absent"}};
  ASSERT_TRUE(Load().ok());
  EXPECT_EQ(Variable(), 42);
  EXPECT_TRUE(absl::IsInvalidArgument(module_->GetVariable(1).status()));
  EXPECT_THAT(std::string(module_->GetVariable(2).status().message()),
              HasSubstr("variable absent"));
  module_.reset();
  EXPECT_EQ(stand_in_usage().launches, 1);
  EXPECT_EQ(stand_in_usage().pinned_allocations, 0);
}

class GraphTest : public CudaModuleTest {
 protected:
  void AddAndCheck(double start, int count) {
    sum_ = start;
    ASSERT_TRUE(AddDirectly(count).ok());
    EXPECT_EQ(sum_, start + count);
  }

  // Leaves the kernel one launch short of its graph.
  void WarmUp() {
    for (int i = 0; i < Launcher::kLaunchesBeforeGraph; ++i) AddAndCheck(0, 10);
    stand_in_reset_counts();
  }

  void LaunchOn(Stream& stream) {
    ASSERT_TRUE(
        kernel_
            ->LaunchDirectly(stream, {1, 1, 32}, Add(1), Completion::kAwaited)
            .ok());
  }

  // The last launch is the first that may come from a graph.
  void LaunchOften(Stream& stream) {
    for (int i = 0; i <= Launcher::kLaunchesBeforeGraph; ++i) LaunchOn(stream);
  }

  void ExpectOnlyPlainLaunches() {
    ASSERT_TRUE(Load().ok());
    WarmUp();
    AddAndCheck(0, 10);
    EXPECT_EQ(stand_in_calls("cuLaunchKernel"), 1);
  }
};

TEST_F(GraphTest, IsSetAgainOnlyWhenTheLaunchChanges) {
  ASSERT_TRUE(Load().ok());
  WarmUp();
  for (int i = 0; i < 3; ++i) AddAndCheck(0, 10);
  EXPECT_EQ(stand_in_calls("cuGraphExecKernelNodeSetParams"), 0);
  AddAndCheck(0, 11);
  AddAndCheck(5, 11);
  AddAndCheck(5, 100000);
  EXPECT_EQ(stand_in_calls("cuGraphExecKernelNodeSetParams"), 3);
  EXPECT_EQ(stand_in_calls("cuGraphLaunch"), 6);
  EXPECT_EQ(stand_in_calls("cuGraphInstantiateWithFlags"), 1);
  ExpectTheGeneralWay();
}

TEST_F(GraphTest, EachStreamGetsItsOwn) {
  ASSERT_TRUE(Load().ok());
  const std::unique_ptr<Stream> other = *device_->CreateStream();
  LaunchOften(device_->default_stream());
  LaunchOften(*other);
  EXPECT_EQ(stand_in_calls("cuGraphInstantiateWithFlags"), 2);
  EXPECT_EQ(stand_in_calls("cuGraphLaunch"), 2);
  module_.reset();
  EXPECT_EQ(stand_in_calls("cuGraphExecDestroy"), 2);
  EXPECT_EQ(stand_in_calls("cuGraphDestroy"), 2);
}

TEST_F(GraphTest, OneKernelLeavesSomeForTheOthers) {
  ASSERT_TRUE(Load().ok());
  std::array<std::unique_ptr<Stream>, 10> streams;
  for (std::unique_ptr<Stream>& stream : streams) {
    stream = *device_->CreateStream();
    LaunchOften(*stream);
  }
  EXPECT_EQ(stand_in_calls("cuGraphInstantiateWithFlags"), 8);
}

TEST_F(GraphTest, IsNotLaunchedWhereTheProgramMayBeCapturing) {
  ASSERT_TRUE(Load().ok());
  const std::unique_ptr<Stream> stream = *device_->CreateStream();
  LaunchOften(*stream);
  stand_in_reset_counts();
  stand_in_inject(
      {"cuStreamIsCapturing", 1, 1, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT});
  LaunchOn(*stream);
  EXPECT_EQ(stand_in_calls("cuLaunchKernel"), 1);
  LaunchOn(*stream);
  EXPECT_EQ(stand_in_calls("cuGraphLaunch"), 1);
}

TEST_F(GraphTest, IsNotLaunchedBehindACopy) {
  ASSERT_TRUE(Load().ok());
  WarmUp();
  const DeviceAddress block = *device_->Allocate(16);
  ASSERT_TRUE(device_->default_stream().CopyWithin(block, block + 8, 8).ok());
  AddAndCheck(0, 10);
  EXPECT_EQ(stand_in_calls("cuGraphLaunch"), 0);
  AddAndCheck(0, 10);
  EXPECT_EQ(stand_in_calls("cuGraphLaunch"), 1);
}

TEST_F(GraphTest, ARefusalOnlyCostsTime) {
  for (const char* function :
       {"cuGraphCreate", "cuGraphAddKernelNode", "cuGraphInstantiateWithFlags",
        "cuGraphExecKernelNodeSetParams"}) {
    SCOPED_TRACE(function);
    module_.reset();
    ASSERT_TRUE(Load().ok());
    WarmUp();
    stand_in_inject({function, 1, 1, CUDA_ERROR_OUT_OF_MEMORY});
    for (const int count : {10, 11, 11, 10}) AddAndCheck(0, count);
    EXPECT_EQ(stand_in_usage().injected_faults, 1);
  }
}

TEST_F(GraphTest, AFailedLaunchIsReported) {
  ASSERT_TRUE(Load().ok());
  WarmUp();
  for (const CUresult code : {CUDA_ERROR_UNKNOWN, CUDA_ERROR_DEINITIALIZED}) {
    stand_in_inject({"cuGraphLaunch", 1, 1, code});
    EXPECT_FALSE(AddDirectly(10).ok());
    AddAndCheck(3, 10);
  }
}

TEST_F(GraphTest, AnOldDriverGetsNone) {
  StandInSettings machine = stand_in_settings();
  machine.driver_version = 11080;
  stand_in_configure(machine);
  ExpectOnlyPlainLaunches();
}

TEST_F(GraphTest, AProfilerGetsNone) {
  setenv("CUDA_INJECTION64_PATH", "profiler.so", 1);
  ExpectOnlyPlainLaunches();
  unsetenv("CUDA_INJECTION64_PATH");
}

TEST(GraphQuotaTest, RunsOutUntilAGraphIsReturned) {
  GraphQuota quota;
  for (int i = 0; i < GraphQuota::kMaxGraphs; ++i) ASSERT_TRUE(quota.Take());
  EXPECT_FALSE(quota.Take());
  quota.Return();
  EXPECT_TRUE(quota.Take());
}

}  // namespace
}  // namespace libacc
