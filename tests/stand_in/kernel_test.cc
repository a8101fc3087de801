#include <cuda.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gtest/gtest.h"
#include "tests/stand_in/control.h"
#include "tests/stand_in/fixture.h"

namespace libacc {
namespace {

using Words = std::vector<uint64_t>;
using Size = std::array<unsigned, 3>;

std::string Object(std::string_view items,
                   std::string_view header = ".version 7.7 .target sm_70") {
  return std::string(header) + " .address_size 64\n" + std::string(items);
}

// A kernel whose threads each store what `body` leaves in %d0, at the index
// %id. %out is that array, and %d0 starts at zero.
std::string KernelText(std::string_view body) {
  return R"(
    .entry k(.param .u64 out) {
      .reg .pred %p<3>; .reg .u32 %r<4>, %id; .reg .u64 %d<4>, %out, %slot;
      .reg .f32 %f; .reg .f64 %g;
      ld.param.u64 %out, [out];
      mad.lo.u32 %id, %ctaid.x, %ntid.x, %tid.x;
      mad.wide.u32 %slot, %id, 8, %out;
      mov.u64 %d0, 0;)" +
         std::string(body) + "st.global.u64 [%slot], %d0; }";
}

class KernelTest : public StandInTest {
 protected:
  // Links and loads `objects`, and finds their kernel "k".
  CUresult Load(std::vector<std::string> objects) {
    std::array options = {CU_JIT_ERROR_LOG_BUFFER,
                          CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values = {log_.data(),
                                   reinterpret_cast<void*>(log_.size())};
    CUlinkState link = nullptr;
    EXPECT_OK(cuLinkCreate(2, options.data(), values.data(), &link));
    for (std::string& text : objects) {
      const CUresult added =
          cuLinkAddData(link, CU_JIT_INPUT_PTX, text.data(), text.size(), "", 0,
                        nullptr, nullptr);
      if (added != CUDA_SUCCESS) return added;
    }
    void* image = nullptr;
    const CUresult linked = cuLinkComplete(link, &image, nullptr);
    if (linked != CUDA_SUCCESS) return linked;
    EXPECT_OK(cuModuleLoadData(&module_, image));
    EXPECT_OK(cuLinkDestroy(link));
    return cuModuleGetFunction(&kernel_, module_, "k");
  }

  CUresult Launch(Size grid, Size block) {
    void* parameters[] = {&out_};
    const CUresult launched =
        cuLaunchKernel(kernel_, grid[0], grid[1], grid[2], block[0], block[1],
                       block[2], 0, nullptr, parameters, nullptr);
    return launched == CUDA_SUCCESS ? cuCtxSynchronize() : launched;
  }

  Words Run(std::string_view body, unsigned blocks = 1, unsigned threads = 1,
            const std::string& declarations = "") {
    EXPECT_OK(Load({Object(declarations + KernelText(body))})) << log_.data();
    EXPECT_OK(Launch({blocks, 1, 1}, {threads, 1, 1}));
    return Download<uint64_t>(out_, blocks * threads);
  }

  void ExpectFault(const std::string& object, CUresult code,
                   std::string_view message, unsigned threads = 1) {
    ASSERT_EQ(Load({object}), CUDA_SUCCESS) << log_.data();
    testing::internal::CaptureStderr();
    EXPECT_EQ(Launch({1, 1, 1}, {threads, 1, 1}), code);
    const std::string said = testing::internal::GetCapturedStderr();
    EXPECT_NE(said.find(message), std::string::npos) << said;
    EXPECT_EQ(cuMemFree(out_), code);
  }

  CUdeviceptr out_ = Allocate(4096);
  CUmodule module_ = nullptr;
  CUfunction kernel_ = nullptr;
  std::array<char, 200> log_ = {};
};

TEST_F(KernelTest, ArithmeticAtItsEdges) {
  // Each leaves its result in %r0.
  constexpr std::pair<std::string_view, int32_t> kCases[] = {
      {"add.u32 %r1, 0xffffffff, 3; shr.u32 %r0, %r1, 1;", 1},
      {"shr.s32 %r0, -8, 40;", -1},
      {"shl.b32 %r0, 1, 32;", 0},
      {"div.s32 %r0, -7, 2;", -3},
      {"div.s32 %r0, 0x80000000, -1;", INT32_MIN},
      {"rem.s32 %r0, -7, 2;", -1},
      {"mul.hi.s32 %r0, -2, 3;", -1},
      {"mul.hi.u64 %d1, -1, 6; cvt.u32.u64 %r0, %d1;", 5},
      {"mul.wide.s32 %d1, -2, 3; mov.b64 {_, %r0}, %d1;", -1},
      {"min.u32 %r0, -1, 5;", 5},
      {"clz.b32 %r0, 0;", 32},
      {"brev.b32 %r0, 1;", INT32_MIN},
      {"shf.l.wrap.b32 %r0, 0x80000001, 0x80000001, 1;", 3},
      {"cvt.s32.s8 %r0, 0x180;", -128},
      {"cvt.rni.s32.f64 %r0, 2.5;", 2},
      {"cvt.rmi.s32.f32 %r0, -0.5;", -1},
      {"cvt.rzi.s32.f64 %r0, 1.0e20;", INT32_MAX},
      {"fma.rn.f32 %f, 2.0, 3.0, 0f3f800000; cvt.rzi.s32.f32 %r0, %f;", 7},
      {"copysign.f64 %g, -1.0, 4.0; cvt.rzi.s32.f64 %r0, %g;", -4},
      {"div.rn.f64 %g, 0.0, 0.0; set.u32.neu.f64 %r0, %g, %g;", -1},
      {"div.rn.f64 %g, 0.0, 0.0; set.u32.ne.f64 %r0, %g, %g;", 0},
      {"setp.lt.s32 %p0, -1, 0; setp.eq.and.u32 %p1, 1, 1, !%p0;"
       "selp.u32 %r0, 8, 9, %p1;",
       9},
      {"st.v2.u32 [%out+8], {1, 0xfffe}; ld.s16 %r0, [%out+12];", -2},
      {"st.u32 [%out+8], 4; atom.inc.u32 %r1, [%out+8], 4;"
       "ld.u32 %r0, [%out+8];",
       0},
  };
  for (const auto& [body, expected] : kCases) {
    EXPECT_EQ(Run(std::string(body) + "cvt.s64.s32 %d0, %r0;"),
              Words{static_cast<uint64_t>(expected)})
        << body;
  }
}

TEST_F(KernelTest, ShufflesAndVotes) {
  const Words sums = Run(R"(
      mov.u32 %r0, %id; mov.u32 %r1, 16;
    again:
      shfl.sync.bfly.b32 %r2, %r0, %r1, 31, -1;
      add.u32 %r0, %r0, %r2; shr.u32 %r1, %r1, 1;
      setp.ne.u32 %p0, %r1, 0;
      @%p0 bra again;
      setp.lt.u32 %p1, %laneid, 3;
      vote.sync.ballot.b32 %r3, %p1, -1;
      mov.b64 %d0, {%r0, %r3};)",
                         1, 64);
  EXPECT_EQ(sums[5], 0x7'0000'0000U + 496);
  EXPECT_EQ(sums[63], 0x7'0000'0000U + 496 + 1024);
}

TEST_F(KernelTest, ABarrierOrdersSharedMemory) {
  const Words reversed = Run(R"(
      mad.lo.u32 %r0, %tid.x, 4, cells; st.shared.u32 [%r0], %id;
      barrier.sync 1, 64;
      mad.lo.u32 %r0, %tid.x, -4, cells+252; ld.shared.u32 %d0, [%r0];)",
                             3, 64, ".shared .u32 cells[64];");
  EXPECT_EQ(reversed[0], 63U);
  EXPECT_EQ(reversed[191], 128U);
}

TEST_F(KernelTest, ABlockMayWaitForAnother) {
  // Each block waits for the one after it, so all must be resident at once.
  EXPECT_EQ(Run(R"(
    wait:
      ld.acquire.gpu.global.u32 %r0, [turn];
      setp.ne.u32 %p0, %r0, %id;
      @%p0 nanosleep.u32 10;
      @%p0 bra wait;
      atom.add.u64 %d0, [ticket], 1;
      red.release.gpu.add.u32 [turn], -1;)",
                4, 1, ".global .u32 turn = 3; .global .u64 ticket;"),
            (Words{3, 2, 1, 0}));
}

TEST_F(KernelTest, CountsThreadsInThreeDimensions) {
  EXPECT_OK(Load({Object(".global .u64 sum;" + KernelText(R"(
      mad.lo.u32 %r0, %ctaid.z, 1000, %tid.z;
      mad.lo.u32 %r0, %ctaid.y, %tid.y, %r0;
      cvt.u64.u32 %d1, %r0; red.add.u64 [sum], %d1;)"))}));
  EXPECT_OK(Launch({1, 2, 3}, {1, 4, 5}));
  CUdeviceptr sum = 0;
  EXPECT_OK(cuModuleGetGlobal(&sum, nullptr, module_, "sum"));
  EXPECT_EQ(ReadInt(sum), 40 * 3000 + 24 * 10 + 3 * 5 * 6);
}

TEST_F(KernelTest, CallsAcrossObjectsAndThroughPointers) {
  EXPECT_OK(Load({Object(R"(
      .extern .func (.param .u64 r) factorial(.param .u64 n);
      .const .u64 numbers[2] = {0, 5};
      .global .u64 table[2] = {factorial, generic(numbers) + 8};)" +
                         KernelText(R"(
      .param .u64 in; .param .u64 result;
      ld.global.v2.u64 {%d1, %d2}, [table]; ld.u64 %d2, [%d2];
      st.param.u64 [in], %d2;
      type: .callprototype (.param .u64 _) _ (.param .u64 _);
      call (result), %d1, (in), type;
      ld.param.u64 %d0, [result];)")),
                  Object(R"(
      .visible .func (.reg .u64 %r) factorial(.reg .u64 %n) {
        .reg .pred %last; .reg .u64 %less; .local .u64 saved;
        mov.u64 %r, 1; setp.eq.u64 %last, %n, 0; @%last ret;
        st.local.u64 [saved], %n; sub.u64 %less, %n, 1;
        call (%r), factorial, (%less);
        ld.local.u64 %less, [saved]; mul.lo.u64 %r, %r, %less;
      })")}));
  EXPECT_OK(Launch({1, 1, 1}, {1, 1, 1}));
  EXPECT_EQ(ReadInt(out_), 120);
}

TEST_F(KernelTest, PrintsAndAllocates) {
  testing::internal::CaptureStdout();
  Run(R"(
      mov.u64 %d1, 16; call (%d2), malloc, (%d1);
      st.u32 [%d2], -7; st.f64 [%d2+8], 2.5;
      cvta.const.u64 %d3, format; call vprintf, (%d3, %d2);
      call free, (%d2);)",
      1, 1, R"(
      .const .u8 format[] = {37, 100, 32, 37, 103, 0};
      .extern .func (.param .u64 p) malloc(.param .u64 n);
      .extern .func free(.param .u64 p);
      .extern .func (.param .u32 r) vprintf(.param .u64 f, .param .u64 a);)");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "-7 2.5");
}

TEST_F(KernelTest, CapturesAParameterBufferAndWritesPinnedMemoryLate) {
  EXPECT_OK(Load({Object(R"(
      .entry k(.param .align 8 .b8 packet[16]) {
        .reg .u64 %packet, %flag; .reg .u32 %value;
        cvta.param.u64 %packet, packet;
        ld.u64 %flag, [%packet]; ld.u32 %value, [%packet+8];
        fence.sc.sys; st.volatile.u32 [%flag], %value;
      })")}));
  int* flag = PinnedInt(0);
  std::array<uint64_t, 2> packet = {reinterpret_cast<uint64_t>(flag), 9};
  size_t size = sizeof(packet);
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, packet.data(),
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  EXPECT_OK(
      cuLaunchKernel(kernel_, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  packet = {};
  EXPECT_EQ(*flag, 0);
  EXPECT_OK(cuCtxSynchronize());
  EXPECT_EQ(*flag, 9);
}

TEST_F(KernelTest, RefusesBadGeometry) {
  EXPECT_OK(Load({Object(KernelText(""))}));
  EXPECT_EQ(Launch({0, 1, 1}, {1, 1, 1}), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(Launch({1, 65536, 1}, {1, 1, 1}), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(Launch({1, 1, 1}, {32, 33, 1}), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(KernelTest, RefusesWhatDoesNotLink) {
  EXPECT_EQ(Load({Object(".extern .func f;" + KernelText("call f;"))}),
            CUDA_ERROR_INVALID_PTX);
  EXPECT_STREQ(log_.data(), "error: undefined reference to 'f' in 'k'");
  const std::string defines = Object(".visible .global .u32 x;");
  EXPECT_EQ(Load({defines, defines}), CUDA_ERROR_INVALID_PTX);
  EXPECT_EQ(Load({Object(".entry k() {")}), CUDA_ERROR_INVALID_PTX);
}

TEST_F(KernelTest, RefusesPtxThatIsTooNew) {
  Configure([](StandInSettings& s) { s.compute_capability = 60; });
  EXPECT_EQ(Load({Object("")}), CUDA_ERROR_INVALID_PTX);
  Configure([](StandInSettings& s) { s.driver_version = 11040; });
  EXPECT_EQ(Load({Object("")}), CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
}

TEST_F(KernelTest, AnOverrunPoisonsTheContext) {
  ExpectFault(Object(KernelText("st.u8 [%out+4096], 0;")),
              CUDA_ERROR_ILLEGAL_ADDRESS, "illegal access to 1 bytes");
}

TEST_F(KernelTest, PageableMemoryIsOutOfReach) {
  const std::string address = std::to_string(reinterpret_cast<uint64_t>(this));
  ExpectFault(Object(KernelText("ld.u8 %r0, [" + address + "];")),
              CUDA_ERROR_ILLEGAL_ADDRESS, "illegal access");
}

TEST_F(KernelTest, AVectorMustBeAligned) {
  ExpectFault(Object(KernelText("ld.v2.u64 {%d0, %d1}, [%out+8];")),
              CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned");
}

TEST_F(KernelTest, ParametersAreReadOnly) {
  ExpectFault(Object(KernelText("cvta.param.u64 %d1, out; st.u8 [%d1], 0;")),
              CUDA_ERROR_ILLEGAL_ADDRESS, "wrong space");
}

TEST_F(KernelTest, ADeadlockIsReported) {
  ExpectFault(Object(KernelText("barrier.sync %warpid;")),
              CUDA_ERROR_LAUNCH_FAILED, "deadlock", 64);
}

TEST_F(KernelTest, AnUnsupportedInstructionIsNamed) {
  ExpectFault(Object(KernelText("add.rz.f64 %g, %g, %g;")),
              CUDA_ERROR_ILLEGAL_INSTRUCTION, "instruction 'add.rz.f64'");
}

TEST_F(KernelTest, AnInstructionNeedsItsTarget) {
  ExpectFault(Object(KernelText("red.add.f64 [%out], %g;"),
                     ".version 6.0 .target sm_30"),
              CUDA_ERROR_ILLEGAL_INSTRUCTION, "sm_60");
}

}  // namespace
}  // namespace libacc
